/// A JSON Schema of content files, from the registered types.
#pragma once

#include <keel/core/string.h>

/// The schema's text, in draft 7, for the caller to free.
KeelString schema_write(void);
