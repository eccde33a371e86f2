/// Runs of values of one type. Those of a flat type are sent at full width, and copied in bulk.
#include "serial/packet_codec.h"

#include "reflect/scratch.h"

/// The most bytes that a flat value sends. Every fragment is within it.
#define MAX_FLAT_WIDTH 65536

/// Neighbouring bytes of a value that are all sent.
typedef struct Stretch {
    size_t offset, size;
} Stretch;

typedef struct FlatLayout {
    size_t width; ///< The bytes that one value sends.
    KEEL_ARRAY(Stretch) stretches;
    KEEL_ARRAY(size_t) bools; ///< Their positions among the bytes that are sent.
} FlatLayout;

static bool flatten(FlatLayout *flat, const KeelType *type, size_t offset);

static bool flatten_scalar(FlatLayout *flat, const KeelType *type, size_t offset) {
    if (type->kind == KEEL_KIND_BOOL) {
        keel_array_append(&flat->bools, &flat->width, 1);
    }
    Stretch *last = flat->stretches.count > 0 ? &keel_array_last(&flat->stretches) : NULL;
    if (last && last->offset + last->size == offset) {
        last->size += type->size;
    } else {
        keel_array_add(&flat->stretches, (Stretch){offset, type->size});
    }
    flat->width += type->size;
    return flat->width <= MAX_FLAT_WIDTH;
}

static bool flatten_fields(FlatLayout *flat, const KeelType *type, size_t offset) {
    size_t start = flat->width;
    for (size_t i = 0; i < type->property_count; i++) {
        const KeelProperty *field = &type->properties[i];
        if (keel_packet_sends(field) && !flatten(flat, field->type, offset + field->offset)) {
            return false;
        }
    }
    return flat->width > start;
}

/// Adds a part of a value to the layout. False if the part is not flat.
static bool flatten(FlatLayout *flat, const KeelType *type, size_t offset) {
    if (type->kind == KEEL_KIND_STRUCT) {
        return flatten_fields(flat, type, offset);
    }
    if (type->kind == KEEL_KIND_FIXED_ARRAY) {
        bool is_flat = true;
        for (size_t i = 0; is_flat && i < type->length; i++) {
            is_flat = flatten(flat, type->element, offset + i * type->element->size);
        }
        return is_flat;
    }
    bool is_scalar = type->kind <= KEEL_KIND_DOUBLE || type->kind == KEEL_KIND_ENUM ||
                     type->kind == KEEL_KIND_ENTITY;
    return is_scalar && flatten_scalar(flat, type, offset);
}

static void free_layout(FlatLayout *flat) {
    keel_array_free(&flat->stretches);
    keel_array_free(&flat->bools);
}

static bool is_dense(const FlatLayout *flat, const KeelType *type) {
    return flat->stretches.count == 1 && flat->width == type->size;
}

/// The same stretch of many values, on its way into a packet or out of one.
typedef struct Column {
    char *to;
    const char *from;
    size_t to_stride, from_stride, count;
} Column;

KEEL_ALWAYS_INLINE void copy_piece(Column *column, size_t size) {
    for (size_t i = 0; i < column->count; i++) {
        memcpy(column->to + i * column->to_stride, column->from + i * column->from_stride, size);
    }
    column->to += size;
    column->from += size;
}

/// Pieces of constant size make each copy one load and one store.
static void copy_column(Column column, size_t size) {
    for (; size >= 16; size -= 16) {
        copy_piece(&column, 16);
    }
    if (size & 8) {
        copy_piece(&column, 8);
    }
    if (size & 4) {
        copy_piece(&column, 4);
    }
    if (size & 2) {
        copy_piece(&column, 2);
    }
    if (size & 1) {
        copy_piece(&column, 1);
    }
}

/// How many values are taken through all their columns while they stay in the nearest cache.
static size_t block_size(const KeelType *type, size_t left) {
    size_t most = 8192 / type->size + 1;
    return left < most ? left : most;
}

static void pack(const FlatLayout *flat, const KeelType *type, char *bytes, const char *values,
                 size_t count) {
    if (is_dense(flat, type)) {
        memcpy(bytes, values, count * type->size);
        return;
    }
    for (size_t first = 0, block; first < count; first += block) {
        block = block_size(type, count - first);
        char *to = bytes + first * flat->width;
        for (size_t i = 0; i < flat->stretches.count; i++) {
            Stretch stretch = flat->stretches.items[i];
            const char *from = values + first * type->size + stretch.offset;
            copy_column((Column){to, from, flat->width, type->size, block}, stretch.size);
            to += stretch.size;
        }
    }
}

/// Gives bytes that are not sent the type's defaults; a schema's type has none, and needs none.
static void start_values(const KeelType *type, char *values, size_t count) {
    if (type->flags & KEEL_TYPE_OWNS_MEMORY) {
        for (size_t i = 0; i < count; i++) {
            keel_value_init(type, values + i * type->size);
        }
    } else if (type->defaults) {
        copy_column((Column){values, type->defaults, type->size, 0, count}, type->size);
    } else {
        memset(values, 0, count * type->size);
    }
}

static void unpack(const FlatLayout *flat, const KeelType *type, char *values, const char *bytes,
                   size_t count) {
    if (is_dense(flat, type)) {
        memcpy(values, bytes, count * type->size);
        return;
    }
    for (size_t first = 0, block; first < count; first += block) {
        block = block_size(type, count - first);
        start_values(type, values + first * type->size, block);
        const char *from = bytes + first * flat->width;
        for (size_t i = 0; i < flat->stretches.count; i++) {
            Stretch stretch = flat->stretches.items[i];
            char *to = values + first * type->size + stretch.offset;
            copy_column((Column){to, from, type->size, flat->width, block}, stretch.size);
            from += stretch.size;
        }
    }
}

static void put_flat(KeelPacketEncoder *encoder, const FlatLayout *flat, KeelValue first,
                     size_t count) {
    KeelString *bytes = &encoder->packet->bytes;
    if (keel_encoder_has_room(encoder, count * flat->width)) {
        keel_string_reserve(bytes, bytes->length + count * flat->width);
        pack(flat, first.type, bytes->chars + bytes->length, first.data, count);
        bytes->length += count * flat->width;
        bytes->chars[bytes->length] = '\0';
    }
}

bool keel_packet_write_run(KeelPacket *packet, const KeelType *type, const void *values,
                           size_t count, KeelError *error) {
    keel_packet_require_value(type, __func__);
    KeelPacketEncoder encoder = keel_encoder_open(packet, error);
    keel_put_number(&packet->bytes, count);
    FlatLayout flat = {0};
    if (count > 0 && flatten(&flat, type, 0)) {
        put_flat(&encoder, &flat, (KeelValue){type, values}, count);
    } else {
        for (size_t i = 0; i < count && keel_encoder_has_room(&encoder, 0); i++) {
            char *value = (char *)values + i * type->size;
            keel_encode_value(&encoder, (KeelValueSlot){type, value, NULL});
        }
    }
    free_layout(&flat);
    return keel_encoder_close(&encoder);
}

static bool has_only_bools(const FlatLayout *flat, const char *bytes, size_t count) {
    uint8_t bits = 0;
    for (size_t i = 0; i < flat->bools.count; i++) {
        const char *first = bytes + flat->bools.items[i];
        for (size_t row = 0; row < count; row++) {
            bits |= (uint8_t)first[row * flat->width];
        }
    }
    return bits <= 1;
}

static char *end_of(const KeelArray *values, const KeelType *type) {
    return (char *)values->items + values->count * type->size;
}

static bool make_room(KeelPacketDecoder *decoder, const KeelType *type, KeelArray *values,
                      size_t count) {
    if (keel_decoder_spend(decoder, count, type->size) &&
        values->capacity - values->count < count) {
        keel_array_grow_raw(values, count, keel_layout_of(type));
    }
    return !decoder->cursor.failed;
}

static void migrate_flat(KeelPacketDecoder *decoder, const FlatLayout *flat, KeelTypePair types,
                         KeelArray *values, const char *bytes, size_t count) {
    KeelScratch scratch;
    void *sent = keel_scratch_open(&scratch, types.sent);
    for (size_t i = 0; i < count && !decoder->cursor.failed; i++) {
        unpack(flat, types.sent, sent, bytes + i * flat->width, 1);
        values->count += keel_decoder_migrate(decoder, types, end_of(values, types.current), sent);
    }
    keel_scratch_close(&scratch);
}

static void take_flat(KeelPacketDecoder *decoder, const FlatLayout *flat, KeelTypePair types,
                      KeelArray *values, size_t count) {
    const char *bytes = keel_decode_bytes(decoder, count * flat->width);
    if (bytes && !has_only_bools(flat, bytes, count)) {
        keel_decoder_refuse(decoder, KEEL_ERROR_RANGE, "has a bool that is neither 0 nor 1");
    }
    if (!bytes || !make_room(decoder, types.current, values, count)) {
        return;
    }
    if (decoder->migrates) {
        migrate_flat(decoder, flat, types, values, bytes, count);
    } else {
        unpack(flat, types.sent, end_of(values, types.current), bytes, count);
        values->count += count;
    }
}

static void take_each(KeelPacketDecoder *decoder, KeelTypePair types, KeelArray *values,
                      size_t count) {
    const char *start = decoder->cursor.next;
    keel_scan_values(decoder, types.sent, count);
    if (!make_room(decoder, types.current, values, count)) {
        return;
    }
    decoder->cursor.next = start;
    for (size_t i = 0; i < count && !decoder->cursor.failed; i++) {
        values->count += keel_build_value(decoder, types, end_of(values, types.current));
    }
}

bool keel_packet_read_run(KeelPacketReader *reader, const KeelType *type, KeelArray *values,
                          KeelError *error) {
    keel_packet_require_value(type, __func__);
    KeelPacketDecoder decoder;
    keel_decoder_open(&decoder, reader, error);
    KeelTypePair types = {keel_decoder_sent_type(&decoder, type), type};
    size_t count = keel_decode_count(&decoder), count_before = values->count;
    FlatLayout flat = {0};
    if (count > 0 && flatten(&flat, types.sent, 0)) {
        take_flat(&decoder, &flat, types, values, count);
    } else if (count > 0) {
        take_each(&decoder, types, values, count);
    }
    free_layout(&flat);
    while (decoder.cursor.failed && values->count > count_before) {
        values->count--;
        keel_value_destroy(type, end_of(values, type));
    }
    return keel_decoder_close(&decoder, reader);
}
