#include "core/platform/descriptor.h"

#include <errno.h>
#include <unistd.h>

int keel_descriptor_read_all(int descriptor, KeelString *bytes, size_t limit) {
    while (bytes->length <= limit) {
        if (bytes->length + 1 >= bytes->capacity) {
            keel_string_reserve(bytes, bytes->length + bytes->length / 2 + 4096);
        }
        ssize_t count =
            read(descriptor, bytes->chars + bytes->length, bytes->capacity - bytes->length - 1);
        if (count == 0) {
            break;
        }
        if (count > 0) {
            bytes->length += (size_t)count;
            bytes->chars[bytes->length] = '\0';
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

int keel_descriptor_write_all(int descriptor, const void *data, size_t size) {
    for (size_t written = 0; written < size;) {
        ssize_t count = write(descriptor, (const char *)data + written, size - written);
        if (count >= 0) {
            written += (size_t)count;
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}
