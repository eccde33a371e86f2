/// Applies a delta to an encoding, and reads the outcome like any other value.
#include "serial/packet_delta.h"

typedef struct Patch {
    KeelPacketDecoder earlier, delta;
    KeelString later;
} Patch;

static void apply(Patch *patch, const KeelType *type);

static bool has_failed(const Patch *patch) {
    return patch->earlier.cursor.failed || patch->delta.cursor.failed;
}

static void copy_value(Patch *patch, KeelPacketDecoder *source, const KeelType *type) {
    const char *start = source->cursor.next;
    keel_scan_value(source, type);
    keel_delta_copy_since(&patch->later, source, start);
}

static void copy_items(Patch *patch, KeelPacketDecoder *source, const KeelType *type,
                       size_t count) {
    const char *start = source->cursor.next;
    keel_delta_scan_items(source, type, count);
    keel_delta_copy_since(&patch->later, source, start);
}

static void apply_if(Patch *patch, bool changed, const KeelType *type) {
    if (changed) {
        apply(patch, type);
    } else {
        copy_value(patch, &patch->earlier, type);
    }
}

static void replace(Patch *patch, const KeelType *type) {
    keel_scan_value(&patch->earlier, type);
    copy_value(patch, &patch->delta, type);
}

static void apply_to_fields(Patch *patch, const KeelType *type) {
    size_t count = type ? keel_delta_sent_fields(type) : 0, bit = 0;
    const uint8_t *mask = (const uint8_t *)keel_decode_bytes(&patch->delta, (count + 7) / 8);
    if (!mask || count == 0 || mask[(count - 1) / 8] >> ((count - 1) % 8) > 1) {
        keel_decoder_refuse(&patch->delta, KEEL_ERROR_SYNTAX, "changes a field that is not there");
        return;
    }
    const KeelProperty *outer_field = patch->delta.field;
    keel_decoder_descend(&patch->delta);
    for (size_t i = 0; i < type->property_count && !has_failed(patch); i++) {
        const KeelProperty *field = &type->properties[i];
        if (keel_packet_sends(field)) {
            patch->earlier.field = patch->delta.field = field;
            apply_if(patch, mask[bit / 8] >> bit % 8 & 1, field->type);
            bit++;
        }
    }
    patch->delta.depth--;
    patch->earlier.field = patch->delta.field = outer_field;
}

static void apply_to_item(Patch *patch, const KeelType *type) {
    if (type->kind != KEEL_KIND_MAP) {
        apply(patch, type->key ? type->key : type->element);
        return;
    }
    uint64_t mask = keel_decode_number(&patch->delta, KEEL_DELTA_KEY | KEEL_DELTA_VALUE);
    apply_if(patch, mask & KEEL_DELTA_KEY, type->key);
    apply_if(patch, mask & KEEL_DELTA_VALUE, type->element);
}

static void apply_to_items(Patch *patch, const KeelType *type) {
    size_t count_before = keel_delta_item_count(&patch->earlier, type), count = count_before;
    if (type->kind != KEEL_KIND_FIXED_ARRAY) {
        count = keel_decode_number(&patch->delta, KEEL_PACKET_MAX_SIZE);
        keel_put_number(&patch->later, count);
    }
    size_t common = count < count_before ? count : count_before, left = common;
    keel_decoder_descend(&patch->delta);
    for (size_t step; !has_failed(patch) && (step = keel_decode_number(&patch->delta, left));) {
        copy_items(patch, &patch->earlier, type, step - 1);
        apply_to_item(patch, type);
        left -= step;
    }
    copy_items(patch, &patch->earlier, type, left);
    keel_delta_scan_items(&patch->earlier, type, count_before - common);
    copy_items(patch, &patch->delta, type, count - common);
    patch->delta.depth--;
}

static void apply_to_held(Patch *patch, const KeelType *holder) {
    bool keeps_type = keel_decode_number(&patch->delta, 1);
    if (!keeps_type) {
        replace(patch, holder);
        return;
    }
    const char *start = patch->earlier.cursor.next;
    const KeelType *held = keel_decode_held_type(&patch->earlier, holder).sent;
    keel_delta_copy_since(&patch->later, &patch->earlier, start);
    apply_to_fields(patch, held);
}

static void apply(Patch *patch, const KeelType *type) {
    if (keel_decoder_holds_inline(&patch->delta, type)) {
        apply_to_held(patch, type);
    } else if (type->kind == KEEL_KIND_STRUCT) {
        apply_to_fields(patch, type);
    } else if (type->kind >= KEEL_KIND_FIXED_ARRAY) {
        apply_to_items(patch, type);
    } else {
        replace(patch, type);
    }
}

static KeelPacketReader reader_over(const KeelPacketReader *settings, const KeelString *bytes) {
    KeelPacketReader reader = *settings;
    reader.bytes = bytes->chars;
    reader.size = bytes->length;
    reader.position = 0;
    return reader;
}

static void apply_to_baseline(Patch *patch, const KeelType *type, const KeelBaseline *earlier,
                              bool changed) {
    const char *check = keel_decode_bytes(&patch->delta, KEEL_DELTA_CHECK_SIZE);
    uint32_t expected = earlier ? keel_baseline_check(earlier) : 0;
    bool suits = check && earlier && memcmp(check, &expected, sizeof expected) == 0;
    if (suits) {
        KeelPacketReader reader = reader_over(patch->delta.reader, &earlier->bytes);
        keel_decoder_open(&patch->earlier, &reader, NULL);
        patch->earlier.checks_form_only = true;
        apply_if(patch, changed, type);
        suits = keel_decoder_close(&patch->earlier, &reader) && keel_packet_read_end(&reader, NULL);
        patch->earlier.reader = NULL;
    }
    if (!suits) {
        keel_decoder_refuse(&patch->delta, KEEL_ERROR_INVALID,
                            "is a delta against another value than this baseline");
    }
}

bool keel_packet_read_delta(KeelPacketReader *reader, KeelResult result,
                            const KeelBaseline *earlier, KeelBaseline *kept, KeelError *error) {
    keel_packet_require_value(result.type, __func__);
    Patch patch = {0};
    keel_decoder_open(&patch.delta, reader, error);
    patch.delta.checks_form_only = true;
    const KeelType *sent = keel_decoder_sent_type(&patch.delta, result.type);
    uint64_t form = keel_decode_number(&patch.delta, KEEL_DELTA_CHANGED);
    if (form != KEEL_DELTA_WHOLE) {
        apply_to_baseline(&patch, sent, earlier, form == KEEL_DELTA_CHANGED);
    } else if (!has_failed(&patch)) {
        copy_value(&patch, &patch.delta, sent);
    }
    KeelPacketReader later = reader_over(reader, &patch.later);
    bool ok = !has_failed(&patch) && keel_packet_read(&later, result, error);
    keel_decoder_close(&patch.delta, ok ? reader : NULL);
    keel_baseline_keep(ok ? kept : NULL, &patch.later);
    return ok;
}
