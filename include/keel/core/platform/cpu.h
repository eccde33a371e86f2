/// What the processors offer.
///
/// Every function here may be called from any thread.
#pragma once

#include <keel/core/base.h>

KEEL_BEGIN_DECLARATIONS

/// The instruction sets that loops are compiled for.
typedef enum KeelSimd {
    KEEL_SIMD_BASELINE,
    KEEL_SIMD_AVX2,
} KeelSimd;

/// How many processors this thread may run on, or its container's quota if lower: at least 1.
KEEL_API uint32_t keel_cpu_count(void);

/// The best set that can be used. `KEEL_SIMD=baseline` in the environment forces the baseline;
/// it is read on every call.
KEEL_API KeelSimd keel_cpu_simd(void);

KEEL_END_DECLARATIONS
