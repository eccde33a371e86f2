/// The sections of a save, in their order. Every later Keel reads these names and types.
///
///     game                      KeelSavedGame; absent from the save of a lone world
///     <owner>/<Class>           a subsystem or a processor; `player<N>` is a local player itself
///     world                     KeelImageWorld
///     shared                    shared values, numbered across all such sections
///
/// and then for each archetype:
///
///     chunks                    KeelSavedChunk
///     entities                  KeelEntity, chunk after chunk
///     fragment, chunk_fragment  their values, likewise
///     shared_fragment, tag      only the type
#pragma once

#include <keel/mass/world.h>

#define SECTION_HEADER "header"
#define SECTION_GAME "game"
#define SECTION_WORLD "world"
#define SECTION_SHARED "shared"
#define SECTION_CHUNKS "chunks"
#define SECTION_ENTITIES "entities"

/// What a save holds of the engine.
KEEL_STRUCT()
typedef struct KeelSavedGame {
    /// Empty for a world with no level.
    KeelName level;
    /// That of later worlds.
    uint64_t seed;
    uint32_t players;
    /// A collection clears weak handles, so it must come in the same frame.
    uint32_t frames_since_collection;
} KeelSavedGame;

/// One chunk of an archetype.
KEEL_STRUCT()
typedef struct KeelSavedChunk {
    uint32_t rows;
    /// Its place among the chunks that may have room, from 1; or 0.
    uint32_t open_rank;
    /// The clock when a row last came.
    uint64_t arrived;
    /// For each type: the clock at its last change, or the number of its shared value.
    KEEL_ARRAY(uint64_t) members;
} KeelSavedChunk;

/// The section of one kind of member.
typedef struct MemberSection {
    uint32_t kind;
    const char *name;
} MemberSection;

#define MEMBER_SECTIONS                                                                            \
    {                                                                                              \
        {KEEL_TYPE_FRAGMENT, "fragment"}, {KEEL_TYPE_CHUNK_FRAGMENT, "chunk_fragment"},            \
            {KEEL_TYPE_SHARED_FRAGMENT, "shared_fragment"}, {                                      \
            KEEL_TYPE_TAG, "tag"                                                                   \
        }                                                                                          \
    }

#include "engine/save_format.gen.h"
