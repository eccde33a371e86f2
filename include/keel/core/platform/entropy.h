/// Bytes that nobody can predict, for secrets. Nothing that affects a simulation may use them.
#pragma once

#include <keel/core/error.h>

KEEL_BEGIN_DECLARATIONS

/// Fills `size` bytes, at most 256, from the system's generator. Any thread. If the system refuses
/// it returns false and fills `error`, which may be null.
KEEL_API bool keel_entropy_fill(void *bytes, size_t size, KeelError *error);

KEEL_END_DECLARATIONS
