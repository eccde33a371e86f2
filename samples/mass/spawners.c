/// A spawner makes entities where its generator says. A level lists spawners as content; these are
/// filled in from code.

#include <keel/keel.h>

#include <stdio.h>

KEEL_STRUCT(fragment)
typedef struct Position {
    float x, y;
} Position;

KEEL_CLASS()
typedef struct Staircase {
    KeelGenerator base;
    KEEL_PROPERTY(default = 2)
    float rise;
} Staircase;

KEEL_FUNCTION(override = keel_generator_generate)
static void staircase_generate(const Staircase *staircase, const KeelGeneration *generation) {
    for (size_t i = 0; i < generation->count; i++) {
        generation->points[i] = (KeelPoint){.x = (float)i, .y = (float)i * staircase->rise};
    }
}

KEEL_OBSERVER(add = Position)
static void announce(const Position *position) {
    printf(" (%g, %g)", position->x, position->y);
}

static void spawn(KeelWorld *world, const char *name, KeelGenerator *generator) {
    KeelSpawner spawner = {.name = keel_name(name),
                           .config = keel_object_new(world, KeelEntityConfig),
                           .count = 4,
                           .generator = generator};
    KeelError error;
    printf("%s:", name);
    if (!keel_spawner_run(world, &spawner, &error)) {
        keel_error_log(&error);
    }
    putchar('\n');
}

int main(void) {
    KeelError error;
    KeelEngine *engine =
        keel_engine_create(&(KeelEngineDesc){.position = KEEL_TYPE(Position)}, &error);
    if (!engine) {
        keel_error_log(&error);
        return 1;
    }
    KeelWorld *world = keel_engine_world(engine);

    KeelGridGenerator *grid = keel_object_new(world, KeelGridGenerator);
    grid->spacing = 10;
    spawn(world, "trees", &grid->base);
    spawn(world, "steps", &keel_object_new(world, Staircase)->base);

    printf("%zu trees felled\n", keel_spawner_despawn(world, "trees"));
    printf("%zu steps left\n", keel_entity_count(world));

    keel_engine_destroy(engine);
    return 0;
}
