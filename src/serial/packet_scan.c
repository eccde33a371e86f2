/// Checks encoded values, and counts the memory that they will take, without making them.
#include "serial/packet_codec.h"

/// What a map's index may take for each key.
#define INDEX_BYTES_A_KEY 16

void keel_scan_fields(KeelPacketDecoder *decoder, const KeelType *type) {
    const KeelProperty *outer_field = decoder->field;
    const char *start = decoder->cursor.next;
    keel_decoder_descend(decoder);
    for (size_t i = 0; i < type->property_count && !decoder->cursor.failed; i++) {
        if (keel_packet_sends(&type->properties[i])) {
            decoder->field = &type->properties[i];
            keel_scan_value(decoder, decoder->field->type);
        }
    }
    if (decoder->cursor.next == start) {
        keel_decode_number(decoder, 0);
    }
    decoder->field = outer_field;
    decoder->depth--;
}

void keel_scan_values(KeelPacketDecoder *decoder, const KeelType *type, size_t count) {
    if (keel_packet_is_raw(type)) {
        keel_decode_bytes(decoder, count * type->size);
        return;
    }
    for (size_t i = 0; i < count && !decoder->cursor.failed; i++) {
        keel_scan_value(decoder, type);
    }
}

static void scan_array(KeelPacketDecoder *decoder, const KeelType *type) {
    size_t count = type->length;
    if (type->kind == KEEL_KIND_ARRAY) {
        count = keel_decode_count(decoder);
        keel_decoder_spend(decoder, count, type->element->size);
    }
    if (keel_decoder_descend(decoder)) {
        keel_scan_values(decoder, type->element, count);
    }
    decoder->depth--;
}

static void scan_map(KeelPacketDecoder *decoder, const KeelType *type) {
    size_t count = keel_decode_count(decoder);
    size_t value_size = type->element ? type->element->size : 0;
    keel_decoder_spend(decoder, count, type->key->size + value_size + INDEX_BYTES_A_KEY);
    keel_decoder_spend(decoder, count > 0, sizeof(KeelMapBucket));
    keel_decoder_descend(decoder);
    for (size_t i = 0; i < count && !decoder->cursor.failed; i++) {
        keel_scan_value(decoder, type->key);
        if (type->element) {
            keel_scan_value(decoder, type->element);
        }
    }
    decoder->depth--;
}

static void scan_held(KeelPacketDecoder *decoder, const KeelType *holder) {
    KeelTypePair held = keel_decode_held_type(decoder, holder);
    if (held.sent && held.sent->size > 0 && keel_decoder_spend(decoder, 1, held.sent->size)) {
        keel_scan_fields(decoder, held.sent);
    }
}

static void scan_name(KeelPacketDecoder *decoder, const KeelType *type) {
    const char *word = keel_decode_word(decoder);
    if (!*word || decoder->checks_form_only) {
        return;
    }
    if (type->kind == KEEL_KIND_GAMEPLAY_TAG) {
        if (!keel_gameplay_tag_is_valid(keel_gameplay_tag_find(word))) {
            keel_decoder_refuse(decoder, KEEL_ERROR_NOT_FOUND,
                                "has the gameplay tag \"%s\", which is not registered here", word);
        }
    } else if (decoder->reader->refuses_new_names && keel_name_is_none(keel_name_find(word))) {
        keel_decoder_refuse(decoder, KEEL_ERROR_NOT_FOUND, "has the new name \"%s\"", word);
    }
}

static void scan_scalar(KeelPacketDecoder *decoder, const KeelType *type) {
    if (keel_packet_is_raw(type)) {
        keel_decode_bytes(decoder, type->size);
    } else {
        uint64_t unused;
        keel_decode_integer(decoder, type, &unused);
    }
}

void keel_scan_value(KeelPacketDecoder *decoder, const KeelType *type) {
    switch (type->kind) {
    case KEEL_KIND_STRING:
    case KEEL_KIND_TEXT:
        keel_decoder_spend(decoder, 1, keel_decode_words(decoder).length);
        break;
    case KEEL_KIND_NAME:
    case KEEL_KIND_GAMEPLAY_TAG:
        scan_name(decoder, type);
        break;
    case KEEL_KIND_ENTITY:
        keel_decode_number(decoder, UINT32_MAX);
        keel_decode_number(decoder, UINT32_MAX);
        break;
    case KEEL_KIND_WEAK_OBJECT:
    case KEEL_KIND_OBJECT_POINTER:
    case KEEL_KIND_ANY:
        if (keel_decoder_holds_inline(decoder, type)) {
            scan_held(decoder, type);
        } else {
            keel_decode_reference(decoder, type);
        }
        break;
    case KEEL_KIND_TYPE_POINTER:
        keel_decode_type_pointer(decoder, type);
        break;
    case KEEL_KIND_STRUCT:
        keel_scan_fields(decoder, type);
        break;
    case KEEL_KIND_FIXED_ARRAY:
    case KEEL_KIND_ARRAY:
        scan_array(decoder, type);
        break;
    case KEEL_KIND_SET:
    case KEEL_KIND_MAP:
        scan_map(decoder, type);
        break;
    default:
        scan_scalar(decoder, type);
    }
}
