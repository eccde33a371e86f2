// Makes, changes, looks up and destroys entities. It goes straight to the storages, which spares
// the registry's search for each one.
#include "rows/entities.h"

#include <entt/entity/registry.hpp>

#include <vector>

#define TIMED __attribute__((flatten))

namespace {

struct Stunned {};

struct Scene {
    entt::registry registry;
    std::vector<entt::entity> entities = std::vector<entt::entity>(MILLION);
    entt::storage_for_t<Position> &positions = registry.storage<Position>();
    entt::storage_for_t<Velocity> &velocities = registry.storage<Velocity>();
};

Scene *scene;
// Only the rows that use these make them, since `destroy` visits every storage.
entt::storage_for_t<Shield> *shields;
entt::storage_for_t<Stunned> *stunned;
std::vector<entt::entity> shuffled;
uint64_t witnessed;

void start() {
    scene = new Scene;
}

size_t entity_count() {
    return scene->registry.storage<entt::entity>().free_list();
}

uint64_t sum_of_movers() {
    uint64_t sum = 0;
    for (size_t i = 0; i < MILLION; i++) {
        const entt::entity entity = scene->entities[i];
        if (scene->registry.valid(entity)) {
            sum += mover_bits(i, &scene->positions.get(entity), &scene->velocities.get(entity));
        }
    }
    return sum;
}

TIMED void spawn_one_by_one() {
    auto &[registry, entities, positions, velocities] = *scene;
    for (entt::entity &entity : entities) {
        entity = registry.create();
        positions.emplace(entity, spawn_position);
        velocities.emplace(entity, spawn_velocity);
    }
}

TIMED void spawn_at_once() {
    auto &[registry, entities, positions, velocities] = *scene;
    registry.create(entities.begin(), entities.end());
    positions.insert(entities.begin(), entities.end(), spawn_position);
    velocities.insert(entities.begin(), entities.end(), spawn_velocity);
}

TIMED void destroy_one_by_one() {
    entt::registry &registry = scene->registry;
    for (const entt::entity entity : scene->entities) {
        registry.destroy(entity);
    }
}

TIMED void destroy_at_once() {
    scene->registry.clear();
}

void start_full() {
    start();
    spawn_at_once();
}

void refill() {
    spawn_at_once();
    witnessed = entity_count();
}

uint64_t lifetime_checksum() {
    return witnessed + 3 * entity_count() + 5 * scene->positions.size() + sum_of_movers();
}

void start_movers() {
    start_full();
    for (size_t i = 0; i < MILLION; i++) {
        scene->positions.get(scene->entities[i]) = {};
        scene->velocities.get(scene->entities[i]) = first_velocity(i);
    }
    shields = &scene->registry.storage<Shield>();
    stunned = &scene->registry.storage<Stunned>();
}

TIMED void witness_new_shield(entt::registry &, entt::entity entity) {
    witnessed += bits_of(shields->get(entity).value);
}

void start_observed() {
    start_movers();
    shields->on_construct().connect<&witness_new_shield>();
}

void witness_shields() {
    witnessed += shields->size();
    for (size_t i = 0; i < MILLION; i += WITNESS_STRIDE) {
        witnessed += bits_of(shields->get(scene->entities[i]).value);
    }
}

TIMED void change_one_by_one() {
    auto &storage = *shields;
    for (const entt::entity entity : scene->entities) {
        storage.emplace(entity, Shield{FULL_SHIELD});
    }
    witness_shields();
    for (const entt::entity entity : scene->entities) {
        storage.erase(entity);
    }
}

TIMED void add_at_once() {
    shields->insert(scene->entities.begin(), scene->entities.end(), Shield{FULL_SHIELD});
}

TIMED void remove_at_once() {
    shields->clear();
}

TIMED void change_at_once() {
    add_at_once();
    witness_shields();
    remove_at_once();
}

TIMED void tag_at_once() {
    stunned->insert(scene->entities.begin(), scene->entities.end());
    witnessed += stunned->size();
    for (size_t i = 0; i < MILLION; i += WITNESS_STRIDE) {
        witnessed += stunned->contains(scene->entities[i]);
    }
    stunned->clear();
}

uint64_t change_checksum() {
    return witnessed + 3 * shields->size() + 5 * stunned->size() + sum_of_movers();
}

void start_shuffled() {
    start_movers();
    uint32_t *indices = shuffled_indices();
    for (size_t i = 0; i < MILLION; i++) {
        shuffled.push_back(scene->entities[indices[i]]);
    }
    keel_free(indices);
}

TIMED void look_up() {
    const auto &velocities = scene->velocities;
    uint64_t sum = 0;
    for (size_t i = 0; i < MILLION; i++) {
        sum += i * bits_of(velocities.get(shuffled[i]).x);
    }
    witnessed = sum;
}

uint64_t look_up_checksum() {
    return witnessed;
}

} // namespace

BENCH_PEER(spawn_single, .setup = start_full, .prepare = destroy_at_once, .run = spawn_one_by_one,
           .checksum = lifetime_checksum);
BENCH_PEER(spawn_batch, .setup = start_full, .prepare = destroy_at_once, .run = spawn_at_once,
           .checksum = lifetime_checksum);
BENCH_PEER(destroy_single, .setup = start, .prepare = refill, .run = destroy_one_by_one,
           .checksum = lifetime_checksum);
BENCH_PEER(destroy_batch, .setup = start, .prepare = refill, .run = destroy_at_once,
           .checksum = lifetime_checksum);
BENCH_PEER(bytes_per_entity, .setup = start, .prepare = bench_note_resident, .run = spawn_at_once,
           .checksum = lifetime_checksum, .figure = bench_resident_growth);

BENCH_PEER(add_remove, .setup = start_movers, .run = change_one_by_one,
           .checksum = change_checksum);
BENCH_PEER(add_remove_deferred, .setup = start_movers, .run = change_one_by_one,
           .checksum = change_checksum);
BENCH_PEER(add_remove_batch, .setup = start_movers, .run = change_at_once,
           .checksum = change_checksum);
BENCH_PEER(tag_batch, .setup = start_movers, .run = tag_at_once, .checksum = change_checksum);
BENCH_PEER(observed_add_batch, .setup = start_observed, .prepare = remove_at_once,
           .run = add_at_once, .checksum = change_checksum);

BENCH_PEER(random_get_1m, .setup = start_shuffled, .run = look_up, .checksum = look_up_checksum);
