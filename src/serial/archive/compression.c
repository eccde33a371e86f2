// The only file that knows zstd.
#include "serial/archive/state.h"

#include <zstd.h>

void keel_compress(KeelString *to, const char *bytes, size_t size) {
    size_t room = ZSTD_compressBound(size);
    keel_string_reserve(to, to->length + room);
    size_t written = ZSTD_compress(to->chars + to->length, room, bytes, size, ZSTD_CLEVEL_DEFAULT);
    KEEL_REQUIRE(!ZSTD_isError(written), "cannot compress an archive: %s",
                 ZSTD_getErrorName(written));
    to->length += written;
    to->chars[to->length] = '\0';
}

bool keel_decompress(char *to, size_t size, const char *frame, size_t frame_size) {
    return ZSTD_findFrameCompressedSize(frame, frame_size) == frame_size &&
           ZSTD_decompress(to, size, frame, frame_size) == size;
}
