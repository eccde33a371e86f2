#include "rows/by_name.h"

#include <entt/core/hashed_string.hpp>
#include <entt/meta/factory.hpp>
#include <entt/meta/meta.hpp>
#include <entt/meta/resolve.hpp>

namespace {

struct Character {
    float health, max_health, armor, speed, jump_height, stamina, mana, sight_radius;

    float heal(float amount) {
        return health += amount;
    }
    float take_damage(float amount) {
        return health -= amount;
    }
    float rest(float amount) {
        return mana += amount;
    }
    float cast_spell(float amount) {
        return mana -= amount;
    }
};

Character hero;
int64_t total;

void setup() {
    using namespace entt::literals;
    entt::meta_factory<Character>{}
        .data<&Character::health>("health"_hs)
        .data<&Character::max_health>("max_health"_hs)
        .data<&Character::armor>("armor"_hs)
        .data<&Character::speed>("speed"_hs)
        .data<&Character::jump_height>("jump_height"_hs)
        .data<&Character::stamina>("stamina"_hs)
        .data<&Character::mana>("mana"_hs)
        .data<&Character::sight_radius>("sight_radius"_hs)
        .func<&Character::heal>("heal"_hs)
        .func<&Character::take_damage>("take_damage"_hs)
        .func<&Character::rest>("rest"_hs)
        .func<&Character::cast_spell>("cast_spell"_hs);
}

entt::id_type id_of(const char *name) {
    return entt::hashed_string::value(name);
}

__attribute__((flatten)) void set_properties() {
    const entt::meta_type type = entt::resolve<Character>();
    int64_t written = 0;
    for (uint32_t step = 0; step < BY_NAME_STEPS; step++) {
        written += type.data(id_of(by_name_property(step))).set(hero, static_cast<float>(step));
    }
    total = written;
}

__attribute__((flatten)) void call_functions() {
    const entt::meta_type type = entt::resolve<Character>();
    int64_t sum = 0;
    for (uint32_t step = 0; step < BY_NAME_STEPS; step++) {
        const uint32_t amount = step / 2 % 8;
        const entt::meta_func function = type.func(id_of(by_name_function(step)));
        sum +=
            static_cast<int64_t>(function.invoke(hero, static_cast<float>(amount)).cast<float>());
    }
    total = sum;
}

uint64_t checksum() {
    return by_name_checksum(&hero, total);
}

} // namespace

BENCH_PEER(property_by_name, .setup = setup, .run = set_properties, .checksum = checksum);
BENCH_PEER(call_by_name, .setup = setup, .run = call_functions, .checksum = checksum);
