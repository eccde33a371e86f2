#include "scene.h"

Scene scene_start(uint32_t threads, size_t count) {
    KeelError error;
    KeelEngine *engine =
        keel_engine_create(&(KeelEngineDesc){.tasks.threads = threads, .headless = true}, &error);
    KEEL_REQUIRE(engine, "%s", error.cause);
    return (Scene){engine, keel_engine_world(engine), KEEL_NEW_ARRAY(KeelEntity, count), count};
}

void scene_add_processor(const Scene *scene, const char *name) {
    KeelError error;
    KEEL_REQUIRE(keel_world_add_processor(scene->world, name, &error), "%s", error.cause);
}

void scene_populate(const Scene *scene, KeelValues values) {
    keel_entity_spawn_many(scene->world, NULL, values, scene->count, scene->entities);
    for (size_t i = 0; i < scene->count; i++) {
        *keel_entity_get(scene->world, scene->entities[i], Velocity) = first_velocity(i);
    }
}

void scene_step(const Scene *scene, int frames) {
    for (int i = 0; i < frames; i++) {
        keel_engine_step(scene->engine);
    }
}

uint64_t scene_checksum(const Scene *scene) {
    const KeelWorld *world = scene->world;
    uint64_t sum = 0;
    for (size_t i = 0; i < scene->count; i++) {
        const Position *position = keel_entity_get(world, scene->entities[i], Position);
        const Health *health = keel_entity_get(world, scene->entities[i], Health);
        sum += (position ? position_bits(position) : 0) + (health ? bits_of(health->value) : 0);
    }
    return sum;
}
