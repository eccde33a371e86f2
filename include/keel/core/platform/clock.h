/// A clock that never runs backwards, with an arbitrary start.
///
/// Every function here may be called from any thread.
#pragma once

#include <keel/core/base.h>

KEEL_BEGIN_DECLARATIONS

/// The time in nanoseconds.
KEEL_API uint64_t keel_clock_nanoseconds(void);

/// The time in seconds.
KEEL_API double keel_clock_seconds(void);

/// Pauses the calling thread for at least `seconds`. It returns at once unless they are positive.
KEEL_API void keel_sleep(double seconds);

KEEL_END_DECLARATIONS
