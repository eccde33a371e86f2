#include "base.h"

int32_t base_version(void) {
    return VERSION;
}
