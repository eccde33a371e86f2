/// Typed hash sets: `KEEL_SET(KeelEntity) seen = {0}; if (keel_set_add(&seen, entity)) …`.
///
/// A set is a map without values, and all that `map.h` says holds for it. Its elements are `keys`.
#pragma once

#include <keel/core/map_raw.h>

/// The type of a set of `T`. To pass one around, name it with `typedef`.
#define KEEL_SET(T)                                                                                \
    struct {                                                                                       \
        T *keys;                                                                                   \
        void *no_values;                                                                           \
        size_t count;                                                                              \
        KeelMapIndex index;                                                                        \
    }

/// The `KeelMapLayout` of a typed set. Naming `no_values` refuses a map.
#define KEEL_SET_LAYOUT(set)                                                                       \
    KEEL_LITERAL(KeelMapLayout, KEEL_LAYOUT(KEEL_TYPEOF(*(set)->keys)),                            \
                 {0 * sizeof((set)->no_values), 1}, KEEL_MAP_HAS_STRING_KEYS(set))

/// The number of elements.
#define keel_set_length(set) ((size_t)(set)->count)

/// Adds an element. Returns false, and changes nothing, if the set already has it.
#define keel_set_add(set, ...)                                                                     \
    keel_set_add_raw(KEEL_MAP_RAW(set), KEEL_MAP_KEY(set, __VA_ARGS__), KEEL_SET_LAYOUT(set))

/// Whether the set has an element.
#define keel_set_contains(set, ...)                                                                \
    (keel_map_find_raw(KEEL_MAP_RAW_CONST(set), KEEL_MAP_KEY(set, __VA_ARGS__),                    \
                       KEEL_SET_LAYOUT(set)) != KEEL_NOT_FOUND)

/// Removes an element. Returns false, and changes nothing, if it is absent.
#define keel_set_remove(set, ...)                                                                  \
    keel_map_remove_raw(KEEL_MAP_RAW(set), KEEL_MAP_KEY(set, __VA_ARGS__), KEEL_SET_LAYOUT(set))

/// Makes room for `capacity` elements in all.
#define keel_set_reserve(set, capacity)                                                            \
    keel_map_reserve_raw(KEEL_MAP_RAW(set), (capacity), KEEL_SET_LAYOUT(set))

/// Empties the set and keeps its memory.
#define keel_set_clear(set) keel_map_clear_raw(KEEL_MAP_RAW(set), KEEL_SET_LAYOUT(set))

/// Frees the set's memory and leaves it empty, ready for use.
#define keel_set_free(set) keel_map_free_raw(KEEL_MAP_RAW(set), KEEL_SET_LAYOUT(set))
