/// Generators: classes that say where a spawner's entities go.
#pragma once

#include <keel/core/random.h>
#include <keel/mass/position.h>
#include <keel/mass/world.h>
#include <keel/object/asset.h>

KEEL_BEGIN_DECLARATIONS

/// The base of generators. A derived class's fields are its settings.
KEEL_CLASS(abstract)
typedef struct KeelGenerator {
    KeelObject base;
} KeelGenerator;

/// What a generator is asked for. It is good only during the call.
typedef struct KeelGeneration {
    KeelPoint *points; ///< Zeroed.
    size_t count;
    KeelRandom *random;     ///< It follows the world's seed, and differs between a spawner's runs.
    const KeelWorld *world; ///< For a look at its subsystems and entities.
} KeelGeneration;

/// Override it to refuse settings that cannot give `count` points, with paths that lead from the
/// generator. It is called when content loads and before each run.
KEEL_FUNCTION(virtual, hidden)
KEEL_API void keel_generator_validate(const KeelGenerator *generator, size_t count,
                                      KeelAssetProblems *problems);

/// Fills in every point, with finite numbers. It runs on the engine's thread.
KEEL_FUNCTION(virtual, hidden)
KEEL_API void keel_generator_generate(const KeelGenerator *generator,
                                      const KeelGeneration *generation);

/// Puts them in rows along x, each row further along y.
KEEL_CLASS()
typedef struct KeelGridGenerator {
    KeelGenerator base;
    /// The first point.
    KeelPoint origin;
    KEEL_PROPERTY(default = 1)
    float spacing;
    /// Points in a row; 0 makes the grid as square as it can be.
    uint32_t columns;
} KeelGridGenerator;

/// Puts each at random, evenly over the box between two opposite corners.
KEEL_CLASS()
typedef struct KeelAreaGenerator {
    KeelGenerator base;
    KeelPoint from, to;
} KeelAreaGenerator;

KEEL_END_DECLARATIONS

#include <keel/engine/generator.gen.h>
