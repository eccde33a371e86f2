/// Bytes as text.
#pragma once

#include <keel/core/string.h>

void base64_append(KeelString *text, const void *bytes, size_t size);
