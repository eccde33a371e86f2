/// The limits that a container sets on this process. `SIZE_MAX` means none.
#pragma once

#include <keel/core/base.h>

/// In bytes.
size_t keel_control_group_memory(void);

/// The quota of processor time, rounded up to whole processors.
size_t keel_control_group_processors(void);
