// Saves and loads with the thinnest of archives: bytes in a buffer that is already large enough.
#include "rows/entities.h"

#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>

#include <cstring>
#include <memory>
#include <vector>

#define TIMED __attribute__((flatten))

namespace {

struct Output {
    char *next;

    template <typename T> void operator()(const T &value) {
        std::memcpy(next, &value, sizeof value);
        next += sizeof value;
    }
};

struct Input {
    const char *next;

    template <typename T> void operator()(T &value) {
        std::memcpy(&value, next, sizeof value);
        next += sizeof value;
    }
};

entt::registry *source;
std::unique_ptr<entt::registry> target;
std::vector<entt::entity> entities;
std::vector<char> bytes;

void populate() {
    source = new entt::registry;
    entities.resize(MILLION);
    source->create(entities.begin(), entities.end());
    for (size_t i = 0; i < MILLION; i++) {
        source->emplace<Position>(entities[i]);
        source->emplace<Velocity>(entities[i], first_velocity(i));
    }
    bytes.resize((MILLION + 8) * (3 * sizeof(entt::entity) + sizeof(Position) + sizeof(Velocity)));
}

TIMED void save() {
    Output output{bytes.data()};
    entt::snapshot{*source}.get<entt::entity>(output).get<Position>(output).get<Velocity>(output);
}

void populate_and_save() {
    populate();
    save();
}

void renew_target() {
    target = std::make_unique<entt::registry>();
}

TIMED void load() {
    Input input{bytes.data()};
    entt::snapshot_loader{*target}.get<entt::entity>(input).get<Position>(input).get<Velocity>(
        input);
}

uint64_t sum_of_loaded() {
    uint64_t sum = 0;
    for (size_t i = 0; i < MILLION; i++) {
        sum +=
            mover_bits(i, &target->get<Position>(entities[i]), &target->get<Velocity>(entities[i]));
    }
    return sum;
}

uint64_t sum_of_saved() {
    renew_target();
    load();
    return sum_of_loaded();
}

} // namespace

BENCH_PEER(save_1m, .setup = populate, .run = save, .checksum = sum_of_saved);
BENCH_PEER(load_1m, .setup = populate_and_save, .prepare = renew_target, .run = load,
           .checksum = sum_of_loaded);
