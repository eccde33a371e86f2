/// Reproducible random numbers (SplitMix64), the same on every platform. Not for secrets.
///
/// A generator is a plain value with no lock. A copy repeats the original's numbers.
#pragma once

#include <keel/core/error.h>
#include <keel/core/hash.h>

KEEL_BEGIN_DECLARATIONS

/// A generator. A zeroed one is valid.
typedef struct KeelRandom {
    uint64_t state;
} KeelRandom;

/// A generator whose numbers depend only on `seed`.
KEEL_ALWAYS_INLINE KeelRandom keel_random_seed(uint64_t seed) {
    KeelRandom generator = {keel_hash_scramble(seed)};
    return generator;
}

/// One of many unrelated generators under one `key`, such as one for each entity.
KEEL_ALWAYS_INLINE KeelRandom keel_random_stream(uint64_t key, uint64_t id) {
    KeelRandom generator = {keel_hash_mix(key, id)};
    return generator;
}

/// 64 random bits.
KEEL_ALWAYS_INLINE uint64_t keel_random_uint64(KeelRandom *generator) {
    generator->state += KEEL_HASH_STEP;
    return keel_hash_scramble(generator->state);
}

/// 32 random bits.
KEEL_ALWAYS_INLINE uint32_t keel_random_uint32(KeelRandom *generator) {
    return (uint32_t)(keel_random_uint64(generator) >> 32);
}

/// A number from 0 to `bound - 1`, each equally likely. A bound of 0 panics.
KEEL_INLINE uint32_t keel_random_below(KeelRandom *generator, uint32_t bound) {
    KEEL_REQUIRE(bound > 0, "keel_random_below: no number is below 0");
    for (;;) {
        // The high half is the answer. The low half shows the few draws that would bias it.
        uint64_t scaled = (uint64_t)keel_random_uint32(generator) * bound;
        if (KEEL_LIKELY((uint32_t)scaled >= bound) || (uint32_t)scaled >= (0U - bound) % bound) {
            return (uint32_t)(scaled >> 32);
        }
    }
}

/// A number from `low` to `high`, both included. It panics if `low` is above `high`.
KEEL_INLINE int32_t keel_random_int(KeelRandom *generator, int32_t low, int32_t high) {
    KEEL_REQUIRE(low <= high, "keel_random_int: low (%d) is above high (%d)", low, high);
    uint32_t choices = (uint32_t)high - (uint32_t)low + 1; // 0 stands for all 2^32.
    uint32_t offset =
        choices ? keel_random_below(generator, choices) : keel_random_uint32(generator);
    return (int32_t)((int64_t)low + offset);
}

/// A float that is at least 0 and below 1.
KEEL_ALWAYS_INLINE float keel_random_float(KeelRandom *generator) {
    return (float)(int32_t)(keel_random_uint64(generator) >> 40) * 0x1p-24F;
}

/// A double that is at least 0 and below 1.
KEEL_ALWAYS_INLINE double keel_random_double(KeelRandom *generator) {
    return (double)(int64_t)(keel_random_uint64(generator) >> 11) * 0x1p-53;
}

/// A float from `low` to `high`. Rounding can give `high` itself.
KEEL_ALWAYS_INLINE float keel_random_range(KeelRandom *generator, float low, float high) {
    return low + (high - low) * keel_random_float(generator);
}

/// True with the given probability: never for 0, always for 1.
KEEL_ALWAYS_INLINE bool keel_random_chance(KeelRandom *generator, double probability) {
    return keel_random_double(generator) < probability;
}

KEEL_END_DECLARATIONS
