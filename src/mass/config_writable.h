/// Which of a config's shared fragments are writable.
#pragma once

#include <keel/mass/config.h>

/// Whether the config, which may be null, lists `type` under `writable`.
KEEL_INLINE bool keel_config_is_writable(const KeelEntityConfig *config, const KeelType *type) {
    for (size_t i = 0; config && i < config->writable.count; i++) {
        if (config->writable.items[i] == type) {
            return true;
        }
    }
    return false;
}
