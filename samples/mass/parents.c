/// Parents and children: a position that follows from the parent's, within one frame.

#include <keel/keel.h>

#include <stdio.h>

KEEL_STRUCT(fragment)
typedef struct Place {
    int32_t offset, absolute;
} Place;

KEEL_PROCESSOR(parents_first, optional = KeelParent, reads = Place)
static void follow_parent(Place *place, const KeelParent *parent, const KeelWorld *world) {
    const Place *base = parent ? keel_entity_get(world, parent->entity, Place) : NULL;
    place->absolute = place->offset + (base ? base->absolute : 0);
}

int main(void) {
    KeelError error;
    KeelEngine *engine = keel_engine_create(NULL, &error);
    if (!engine) {
        keel_error_log(&error);
        return 1;
    }
    KeelWorld *world = keel_engine_world(engine);

    // The order in which they are made does not matter.
    KeelEntity sword = keel_entity_create(world, KEEL_VALUE(Place, .offset = 1));
    KeelEntity horse = keel_entity_create(world, KEEL_VALUE(Place, .offset = 100));
    KeelEntity rider =
        keel_entity_create(world, KEEL_VALUE(Place, .offset = 20), KEEL_VALUE(KeelParent, horse));
    keel_entity_set(world, sword, KeelParent, rider);

    keel_engine_step(engine);
    printf("the sword is at %d\n", keel_entity_get(world, sword, Place)->absolute);
    printf("the horse carries %zu\n", keel_entity_children(world, horse).count);

    keel_entity_destroy(world, rider); // The sword goes with it.
    printf("%zu left\n", keel_entity_count(world));

    keel_engine_destroy(engine);
    return 0;
}
