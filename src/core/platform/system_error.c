#include "core/platform/system_error.h"

#include <errno.h>
#include <locale.h>
#include <string.h>

bool keel_fail_system(KeelError *error, int number, const char *path, const char *action) {
    KeelErrorCode code = number == ENOENT ? KEEL_ERROR_NOT_FOUND : KEEL_ERROR_IO;
    KeelPlace place = {.file = path};
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        return keel_fail_at(error, code, place, "%s: system error %d", action, number);
    }
    keel_fail_at(error, code, place, "%s: %s", action, strerror_l(number, plain));
    freelocale(plain);
    return false;
}
