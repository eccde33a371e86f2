/// Fast hashes that are the same on every platform. They are not cryptographic. Any thread.
#pragma once

#include <keel/core/base.h>

KEEL_BEGIN_DECLARATIONS

/// The 64-bit XXH3 hash of `size` bytes. `bytes` may be null if `size` is 0.
KEEL_API uint64_t keel_hash_bytes(const void *bytes, size_t size, uint64_t seed);

/// 2^64 divided by the golden ratio: an odd step that spreads a counter evenly.
#define KEEL_HASH_STEP UINT64_C(0x9e3779b97f4a7c15)

/// Makes each bit of the result depend on every bit of `value`. No two values give the same result.
KEEL_ALWAYS_INLINE uint64_t keel_hash_scramble(uint64_t value) {
    // The constants are those of the SplitMix64 generator.
    value = (value ^ (value >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ (value >> 27)) * UINT64_C(0x94d049bb133111eb);
    return value ^ (value >> 31);
}

/// Adds `value` to a running hash. The order of the values matters, and zeros count.
KEEL_ALWAYS_INLINE uint64_t keel_hash_mix(uint64_t state, uint64_t value) {
    return keel_hash_scramble(state + keel_hash_scramble(value + KEEL_HASH_STEP));
}

KEEL_END_DECLARATIONS
