/// Deltas are made between encodings, and applied to one. So a baseline holds no objects, and a
/// peer of another version needs no way back from migrated values.
#pragma once

#include "serial/packet_codec.h"

/// How a delta starts.
typedef enum KeelDeltaForm {
    KEEL_DELTA_WHOLE,
    KEEL_DELTA_SAME,
    KEEL_DELTA_CHANGED,
} KeelDeltaForm;

/// The bytes that tell one baseline from another.
#define KEEL_DELTA_CHECK_SIZE 4

/// In the mask of a map's pair.
enum {
    KEEL_DELTA_KEY = 1 << 0,
    KEEL_DELTA_VALUE = 1 << 1,
};

KEEL_INLINE uint32_t keel_baseline_check(const KeelBaseline *baseline) {
    return (uint32_t)keel_hash_bytes(baseline->bytes.chars, baseline->bytes.length, 0);
}

/// Moves `bytes` into `kept`, or frees them if that is null.
KEEL_INLINE void keel_baseline_keep(KeelBaseline *kept, KeelString *bytes) {
    if (kept) {
        keel_string_free(&kept->bytes);
        kept->bytes = *bytes;
    } else {
        keel_string_free(bytes);
    }
}

KEEL_INLINE size_t keel_delta_sent_fields(const KeelType *type) {
    size_t count = 0;
    for (size_t i = 0; i < type->property_count; i++) {
        count += keel_packet_sends(&type->properties[i]);
    }
    return count;
}

/// How many items an array, a fixed array, a set or a map has.
KEEL_INLINE size_t keel_delta_item_count(KeelPacketDecoder *decoder, const KeelType *type) {
    return type->kind == KEEL_KIND_FIXED_ARRAY ? type->length : keel_decode_count(decoder);
}

/// Passes over elements, keys or pairs.
KEEL_INLINE void keel_delta_scan_items(KeelPacketDecoder *decoder, const KeelType *type,
                                       size_t count) {
    if (type->kind != KEEL_KIND_MAP) {
        keel_scan_values(decoder, type->key ? type->key : type->element, count);
        return;
    }
    for (size_t i = 0; i < count && !decoder->cursor.failed; i++) {
        keel_scan_value(decoder, type->key);
        keel_scan_value(decoder, type->element);
    }
}

/// Appends what the decoder has passed since `start`.
KEEL_INLINE void keel_delta_copy_since(KeelString *bytes, const KeelPacketDecoder *decoder,
                                       const char *start) {
    keel_string_append_bytes(bytes, start, (size_t)(decoder->cursor.next - start));
}
