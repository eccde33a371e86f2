#include <keel/core/platform/entropy.h>

#include <errno.h>
#include <unistd.h>

bool keel_entropy_fill(void *bytes, size_t size, KeelError *error) {
    return getentropy(bytes, size) == 0 ||
           keel_fail(error, KEEL_ERROR_IO, "the system gave no %zu random bytes (error %d)", size,
                     errno);
}
