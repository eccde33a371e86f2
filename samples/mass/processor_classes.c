/// A processor with settings and state is a class. A composite runs several as one block.

#include <keel/keel.h>

#include <stdio.h>

KEEL_STRUCT(fragment)
typedef struct Health {
    int32_t points;
} Health;

KEEL_CLASS(default.manual = true)
typedef struct Poison {
    KeelProcessor base;
    KEEL_PROPERTY(default = 3)
    int32_t damage;
    int32_t dealt;
    KEEL_PROPERTY(ignore)
    KeelQuery *victims;
} Poison;

KEEL_FUNCTION(override = keel_processor_configure)
static void poison_configure(Poison *poison) {
    poison->victims = keel_processor_query(poison, KEEL_WRITE(Health));
}

KEEL_FUNCTION(override = keel_processor_execute)
static void poison_execute(Poison *poison, const KeelExecution *execution) {
    (void)execution;
    for (KeelView view = keel_query_view(poison->victims); keel_view_next(&view);) {
        Health *healths = keel_view_write(&view, Health);
        for (size_t i = 0; i < view.count; i++) {
            healths[i].points -= poison->damage;
            poison->dealt += poison->damage;
        }
    }
}

KEEL_PROCESSOR(after = Poison, manual)
static void plague(Health *health) {
    health->points /= 2;
}

/// Its children are manual, so they run only as part of it.
KEEL_CLASS(default.children = "plague Poison", default.phase = KEEL_PHASE_POST_PHYSICS)
typedef struct Ailments {
    KeelCompositeProcessor base;
} Ailments;

int main(void) {
    KeelError error;
    KeelEngine *engine = keel_engine_create(NULL, &error);
    if (!engine) {
        keel_error_log(&error);
        return 1;
    }
    KeelWorld *world = keel_engine_world(engine);

    KeelEntity hero = keel_entity_create(world, KEEL_VALUE(Health, 103));
    keel_engine_step(engine);
    printf("health %d\n", keel_entity_get(world, hero, Health)->points);

    Poison *poison = keel_world_processor(world, Poison);
    poison->damage = 10;
    keel_engine_step(engine);
    printf("health %d\n", keel_entity_get(world, hero, Health)->points);
    printf("poison dealt %d\n", poison->dealt);

    keel_engine_destroy(engine);
    return 0;
}
