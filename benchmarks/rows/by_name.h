/// The work of `property_by_name` and `call_by_name`: a character with eight properties and four
/// functions, which are used in turn through names that the compiler cannot see.
#pragma once

#include "bench.h"

#include <keel/core/hash.h>

enum {
    BY_NAME_PROPERTIES = 8,
    BY_NAME_FUNCTIONS = 4,
    BY_NAME_STEPS = 1 << 18,
};

static const char *const volatile by_name_properties[BY_NAME_PROPERTIES] = {
    "health", "max_health", "armor", "speed", "jump_height", "stamina", "mana", "sight_radius"};

static const char *const volatile by_name_functions[BY_NAME_FUNCTIONS] = {"heal", "take_damage",
                                                                          "rest", "cast_spell"};

KEEL_ALWAYS_INLINE const char *by_name_property(uint32_t step) {
    return by_name_properties[step % BY_NAME_PROPERTIES];
}

KEEL_ALWAYS_INLINE const char *by_name_function(uint32_t step) {
    return by_name_functions[step % BY_NAME_FUNCTIONS];
}

/// Of a character's properties, in the order above, and of the sum of what the calls returned.
KEEL_INLINE uint64_t by_name_checksum(const void *properties, int64_t total) {
    return keel_hash_bytes(properties, BY_NAME_PROPERTIES * sizeof(float), (uint64_t)total);
}
