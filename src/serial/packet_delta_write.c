/// Walks two encodings side by side, and writes where they differ.
#include "serial/packet_delta.h"

typedef struct Comparison {
    KeelPacketDecoder earlier, later;
    KeelString *delta;
} Comparison;

/// Appends a change, or else nothing, and tells which.
static bool compare(Comparison *comparison, const KeelType *type);

static bool has_failed(const Comparison *comparison) {
    return comparison->earlier.cursor.failed || comparison->later.cursor.failed;
}

static bool keep_if(Comparison *comparison, bool changed, size_t start) {
    if (!changed) {
        keel_string_remove(comparison->delta, start, SIZE_MAX);
    }
    return changed;
}

static bool compare_whole(Comparison *comparison, const KeelType *type) {
    const char *earlier = comparison->earlier.cursor.next, *later = comparison->later.cursor.next;
    keel_scan_value(&comparison->earlier, type);
    keel_scan_value(&comparison->later, type);
    size_t size = (size_t)(comparison->later.cursor.next - later);
    bool changed = size != (size_t)(comparison->earlier.cursor.next - earlier) ||
                   memcmp(earlier, later, size) != 0;
    if (changed) {
        keel_delta_copy_since(comparison->delta, &comparison->later, later);
    }
    return changed;
}

static bool compare_fields(Comparison *comparison, const KeelType *type) {
    KeelString *delta = comparison->delta;
    size_t mask = delta->length, count = keel_delta_sent_fields(type), bit = 0;
    if (count == 0) {
        keel_scan_fields(&comparison->earlier, type);
        keel_scan_fields(&comparison->later, type);
    }
    for (size_t i = 0; i < count; i += 8) {
        keel_string_append_char(delta, 0);
    }
    const KeelProperty *outer_field = comparison->later.field;
    bool changed = false;
    for (size_t i = 0; i < type->property_count && !has_failed(comparison); i++) {
        const KeelProperty *field = &type->properties[i];
        if (!keel_packet_sends(field)) {
            continue;
        }
        comparison->earlier.field = comparison->later.field = field;
        if (compare(comparison, field->type)) {
            ((uint8_t *)delta->chars)[mask + bit / 8] |= (uint8_t)(1U << bit % 8);
            changed = true;
        }
        bit++;
    }
    comparison->earlier.field = comparison->later.field = outer_field;
    return keep_if(comparison, changed, mask);
}

static bool compare_item(Comparison *comparison, const KeelType *type) {
    if (type->kind != KEEL_KIND_MAP) {
        return compare(comparison, type->key ? type->key : type->element);
    }
    size_t start = comparison->delta->length;
    keel_string_append_char(comparison->delta, 0);
    int mask = compare(comparison, type->key) ? KEEL_DELTA_KEY : 0;
    mask |= compare(comparison, type->element) ? KEEL_DELTA_VALUE : 0;
    comparison->delta->chars[start] = (char)mask;
    return keep_if(comparison, mask != 0, start);
}

static bool compare_items(Comparison *comparison, const KeelType *type) {
    KeelString *delta = comparison->delta;
    size_t start = delta->length;
    size_t count_before = keel_delta_item_count(&comparison->earlier, type);
    size_t count = keel_delta_item_count(&comparison->later, type);
    size_t common = count < count_before ? count : count_before, passed = 0;
    if (type->kind != KEEL_KIND_FIXED_ARRAY) {
        keel_put_number(delta, count);
    }
    for (size_t i = 0; i < common && !has_failed(comparison); i++) {
        size_t item_start = delta->length;
        keel_put_number(delta, i + 1 - passed);
        if (keep_if(comparison, compare_item(comparison, type), item_start)) {
            passed = i + 1;
        }
    }
    keel_put_number(delta, 0);
    keel_delta_scan_items(&comparison->earlier, type, count_before - common);
    const char *added = comparison->later.cursor.next;
    keel_delta_scan_items(&comparison->later, type, count - common);
    keel_delta_copy_since(delta, &comparison->later, added);
    return keep_if(comparison, passed > 0 || count != count_before, start);
}

static bool compare_held(Comparison *comparison, const KeelType *holder) {
    const char *earlier = comparison->earlier.cursor.next, *later = comparison->later.cursor.next;
    const KeelType *held = keel_decode_held_type(&comparison->later, holder).sent;
    bool keeps_type = keel_decode_held_type(&comparison->earlier, holder).sent == held;
    if (has_failed(comparison) || (keeps_type && (!held || held->size == 0))) {
        return false;
    }
    size_t start = comparison->delta->length;
    keel_put_number(comparison->delta, keeps_type);
    if (keeps_type) {
        return keep_if(comparison, compare_fields(comparison, held), start);
    }
    comparison->earlier.cursor.next = earlier;
    comparison->later.cursor.next = later;
    return compare_whole(comparison, holder);
}

static bool compare(Comparison *comparison, const KeelType *type) {
    return keel_decoder_holds_inline(&comparison->later, type) ? compare_held(comparison, type)
           : type->kind == KEEL_KIND_STRUCT                    ? compare_fields(comparison, type)
           : type->kind >= KEEL_KIND_FIXED_ARRAY               ? compare_items(comparison, type)
                                                               : compare_whole(comparison, type);
}

/// Appends the delta. False if `earlier` turns out to be no value of the type.
static bool put_difference(KeelString *delta, const KeelType *type, const KeelBaseline *earlier,
                           const KeelString *later) {
    KeelPacketReader earlier_reader = {.bytes = earlier->bytes.chars,
                                       .size = earlier->bytes.length};
    KeelPacketReader later_reader = {.bytes = later->chars, .size = later->length};
    Comparison comparison = {.delta = delta};
    keel_decoder_open(&comparison.earlier, &earlier_reader, NULL);
    keel_decoder_open(&comparison.later, &later_reader, NULL);
    comparison.earlier.checks_form_only = comparison.later.checks_form_only = true;

    size_t form = delta->length;
    keel_put_number(delta, KEEL_DELTA_SAME);
    keel_put_fixed(delta, keel_baseline_check(earlier), KEEL_DELTA_CHECK_SIZE);
    if (!keel_string_equal(&earlier->bytes, later)) {
        delta->chars[form] = KEEL_DELTA_CHANGED;
        return compare(&comparison, type) && !has_failed(&comparison) &&
               comparison.earlier.cursor.next == comparison.earlier.cursor.end;
    }
    return true;
}

bool keel_packet_write_delta(KeelPacket *packet, KeelValue value, const KeelBaseline *earlier,
                             KeelBaseline *kept, KeelError *error) {
    keel_packet_require_value(value.type, __func__);
    KeelPacket later = {.shared = packet->shared};
    KeelPacketEncoder encoder = keel_encoder_open(packet, error);
    KeelString *bytes = &packet->bytes;
    encoder.failed = !keel_packet_write(&later, value, error);
    bool is_worthwhile = !encoder.failed && earlier && earlier->bytes.length > 0 &&
                         put_difference(bytes, value.type, earlier, &later.bytes) &&
                         bytes->length - encoder.start <= later.bytes.length;
    if (!encoder.failed && !is_worthwhile) {
        keel_string_remove(bytes, encoder.start, SIZE_MAX);
        keel_put_number(bytes, KEEL_DELTA_WHOLE);
        keel_string_append_bytes(bytes, later.bytes.chars, later.bytes.length);
    }
    bool written = keel_encoder_close(&encoder);
    keel_baseline_keep(written ? kept : NULL, &later.bytes);
    return written;
}
