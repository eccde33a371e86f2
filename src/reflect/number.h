/// Numbers whose type is known only at run time.
#pragma once

#include <keel/core/string.h>
#include <keel/reflect/value.h>

/// Whether `a <= b`, which is false if either is NaN.
bool keel_number_is_at_most(const KeelType *type, const void *a, const void *b);

/// The number as a new string, for a message.
KeelString keel_number_describe(const KeelType *type, const void *value);
