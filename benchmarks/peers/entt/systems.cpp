// Runs systems over owning groups.
#include "rows/many_processors.h"

#include <entt/entity/registry.hpp>

#include <algorithm>
#include <utility>

#define SYSTEM __attribute__((flatten, noinline))

namespace {

entt::registry *registry;

/// A game learns its time step at run time.
volatile float frame_seconds = FRAME_SECONDS;

template <typename... Components> void populate(size_t count) {
    for (size_t i = 0; i < count; i++) {
        const entt::entity entity = registry->create();
        (registry->emplace<Components>(entity), ...);
        registry->get<Velocity>(entity) = first_velocity(i);
    }
}

uint64_t checksum() {
    uint64_t sum = 0;
    for (const auto [entity, position] : registry->view<Position>().each()) {
        const Health *health = registry->try_get<Health>(entity);
        sum += position_bits(&position) + (health ? bits_of(health->value) : 0);
    }
    return sum;
}

using Bodies = decltype(registry->group<Position, Velocity, Acceleration, Health, Age, Heat>());
Bodies bodies;

void start_bodies() {
    registry = new entt::registry;
    bodies = registry->group<Position, Velocity, Acceleration, Health, Age, Heat>();
    populate<Position, Velocity, Acceleration, Health, Age, Heat>(MILLION);
}

template <typename Job, typename... Components>
SYSTEM void run_over_arrays(Job job, size_t count, Components *__restrict... arrays) {
    for (size_t i = 0; i < count; i++) {
        job(&arrays[i]...);
    }
}

/// The group keeps its storages in one order, so their pages are parallel arrays. Unlike `each`,
/// a loop over those vectorises.
template <typename... Components, typename Job> void run_system(Job job) {
    constexpr size_t page_size = ENTT_PACKED_PAGE;
    const size_t count = bodies.size();
    for (size_t page = 0; page * page_size < count; page++) {
        run_over_arrays(job, std::min(page_size, count - page * page_size),
                        bodies.storage<Components>()->raw()[page]...);
    }
}

__attribute__((flatten)) void run_frames() {
    for (int i = 0; i < LARGE_FRAMES; i++) {
        const float delta = frame_seconds;
        run_system<Acceleration>([=](auto... values) { apply_wind(values..., delta); });
        run_system<Velocity, Acceleration>([=](auto... values) { accelerate(values..., delta); });
        run_system<Velocity>([](auto... values) { apply_drag(values...); });
        run_system<Position, Velocity>([=](auto... values) { advance(values..., delta); });
        run_system<Age>([=](auto... values) { grow_older(values..., delta); });
        run_system<Heat, Age>([](auto... values) { warm_up(values...); });
        run_system<Health, Heat>([=](auto... values) { scorch(values..., delta); });
    }
}

decltype(registry->group<Position, Velocity>()) movers;

void start_movers() {
    registry = new entt::registry;
    movers = registry->group<Position, Velocity>();
    populate<Position, Velocity>(NUDGED_ENTITIES);
}

template <int number> SYSTEM void nudge_system() {
    movers.each(
        [](Position &position, const Velocity &velocity) { nudge(&position, &velocity, number); });
}

template <int... offsets> void run_nudge_systems(std::integer_sequence<int, offsets...>) {
    (nudge_system<FIRST_NUDGE + offsets>(), ...);
}

void run_nudges() {
    for (int i = 0; i < SMALL_FRAMES; i++) {
        run_nudge_systems(std::make_integer_sequence<int, NUDGES>{});
    }
}

} // namespace

BENCH_PEER(frame_1m_entt, .setup = start_bodies, .run = run_frames, .checksum = checksum);
BENCH_PEER(processors_100, .setup = start_movers, .run = run_nudges, .checksum = checksum);
