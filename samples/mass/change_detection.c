/// A processor that skips the chunks in which nothing that it watches can have changed.

#include <keel/keel.h>

#include <stdio.h>

KEEL_STRUCT(fragment)
typedef struct Health {
    int32_t points;
} Health;

KEEL_STRUCT(tag)
typedef struct Boss Boss;

KEEL_PROCESSOR(changed = Health, serial)
static void redraw_health_bar(const Health *health, const KeelFrame *frame) {
    printf("frame %d: redraw %d\n", (int)frame->number, health->points);
}

int main(void) {
    KeelError error;
    KeelEngine *engine = keel_engine_create(NULL, &error);
    if (!engine) {
        keel_error_log(&error);
        return 1;
    }
    KeelWorld *world = keel_engine_world(engine);

    // Changes are tracked by chunk, and the tag puts these two in different ones.
    keel_entity_create(world, KEEL_VALUE(Health, 10));
    KeelEntity boss = keel_entity_create(world, KEEL_VALUE(Health, 500), KEEL_DEFAULT_VALUE(Boss));
    keel_engine_step(engine); // Both are new.
    keel_engine_step(engine); // Nothing has changed.

    keel_entity_get(world, boss, Health)->points -= 25;
    keel_engine_step(engine);

    // Looking through a const world marks nothing.
    const KeelWorld *read_only = world;
    printf("the boss has %d\n", keel_entity_get(read_only, boss, Health)->points);
    keel_engine_step(engine);

    keel_engine_destroy(engine);
    return 0;
}
