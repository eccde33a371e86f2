/// Reads any bytes as each kind of part. What is accepted must be written and read back unchanged.
///
/// The input's first byte chooses the part, and whether a peer's schema comes first. Its second
/// may choose a well-formed packet; the rest then flips bits of that, so no corpus is needed.
#include "serial/packet_types.h"

typedef enum Part {
    PART_VALUE,
    PART_DELTA,
    PART_FLAT_RUN,
    PART_RUN,
    PART_CALL,
    PART_COUNT
} Part;

typedef struct Input {
    Part part;
    bool has_schema;
    KeelPacket packet;
    KeelBaseline baseline;
} Input;

static void write_part(void *root, Input *input, uint8_t seed) {
    KeelRandom random = keel_random_seed(seed);
    Everything value = random_everything(root, &random);
    KeelValue whole = KEEL_VALUE_AT(Everything, &value);
    KeelPacket *packet = &input->packet;
    keel_packet_write(packet, whole, NULL);
    input->baseline.bytes = packet->bytes;
    packet->bytes = (KeelString){0};
    for (int i = 0; i < 4; i++) {
        mutate_everything(root, &value, &random);
    }
    if (input->has_schema) {
        keel_packet_write_schema(packet, test_protocol(), NULL);
    }
    if (input->part == PART_VALUE) {
        keel_packet_write(packet, whole, NULL);
    } else if (input->part == PART_DELTA) {
        keel_packet_write_delta(packet, whole, &input->baseline, NULL, NULL);
    } else if (input->part == PART_FLAT_RUN) {
        keel_packet_write_run(packet, KEEL_TYPE(Unit), value.units.items, value.units.count, NULL);
    } else if (input->part == PART_RUN) {
        keel_packet_write_run(packet, whole.type, &value, 1, NULL);
    } else {
        keel_packet_write_call(packet, "bard_sing",
                               KEEL_VALUES(keel_object_value(keel_asset_at(root, 0)),
                                           KEEL_VALUE(int32_t, seed),
                                           KEEL_VALUE_AT(KeelString, &value.string)),
                               NULL);
    }
    keel_value_destroy(whole.type, &value);
}

/// Each three bytes are a position and the bits to flip there.
static void flip_bits(KeelString *bytes, const uint8_t *flips, size_t size) {
    for (; size >= 3; flips += 3, size -= 3) {
        ((uint8_t *)bytes->chars)[(flips[0] * 256U + flips[1]) % bytes->length] ^= flips[2];
    }
}

static void check_and_destroy(void *root, const KeelType *type, void *value) {
    KeelPacket first = {0}, second = {0};
    KeelError error;
    if (keel_packet_write(&first, (KeelValue){type, value}, &error)) {
        keel_value_destroy(type, value);
        KeelPacketReader reader = {first.bytes.chars, first.bytes.length, .outer = root};
        KEEL_REQUIRE(keel_packet_read(&reader, (KeelResult){type, value}, &error) &&
                         keel_packet_write(&second, (KeelValue){type, value}, &error),
                     "%s", error.cause);
        KEEL_REQUIRE(keel_string_equal(&first.bytes, &second.bytes), "the value has changed");
    } else {
        KEEL_REQUIRE(error.code == KEEL_ERROR_LIMIT, "%s", error.cause);
    }
    keel_value_destroy(type, value);
    keel_string_free(&first.bytes);
    keel_string_free(&second.bytes);
}

static void read_run(KeelPacketReader *reader, const KeelType *type) {
    KeelArray values = {0};
    KeelError error;
    bool ok = keel_packet_read_run(reader, type, &values, &error);
    KEEL_REQUIRE(ok || values.count == 0, "a run was half read");
    for (size_t i = 0; i < values.count; i++) {
        check_and_destroy(reader->outer, type, (char *)values.items + i * type->size);
    }
    keel_array_free_raw(&values);
}

static void read_call(KeelPacketReader *reader) {
    KeelRemoteCall call;
    KeelError error;
    if (keel_packet_read_call(reader, &call, &error)) {
        KEEL_REQUIRE(call.function->flags & KEEL_FUNCTION_REMOTE, "it is not remote");
        KEEL_REQUIRE(keel_remote_call_run(&call, keel_object_new(reader->outer, Bard), &error),
                     "%s", error.cause);
        keel_remote_call_free(&call);
    }
}

static void read_part(KeelPacketReader *reader, const Input *input) {
    Everything value;
    KeelResult result = KEEL_RESULT(Everything, &value);
    KeelError error;
    if (input->part == PART_CALL) {
        read_call(reader);
    } else if (input->part >= PART_FLAT_RUN) {
        read_run(reader, input->part == PART_RUN ? result.type : KEEL_TYPE(Unit));
    } else if (input->part == PART_VALUE
                   ? keel_packet_read(reader, result, &error)
                   : keel_packet_read_delta(reader, result, &input->baseline, NULL, &error)) {
        check_and_destroy(reader->outer, result.type, &value);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2) {
        return 0;
    }
    void *root = keel_heap_create(KEEL_TYPE(KeelObject));
    add_song(root);
    Input input = {.part = (Part)(data[0] / 2 % PART_COUNT), .has_schema = data[0] % 2};
    KeelPacketReader reader = {data + 2, size - 2, .outer = root, .budget = 64 << 20};
    if (data[1] > 0) {
        write_part(root, &input, data[1]);
        flip_bits(&input.packet.bytes, data + 2, size - 2);
        reader.bytes = input.packet.bytes.chars;
        reader.size = input.packet.bytes.length;
    }
    KeelError error;
    if (input.has_schema) {
        reader.peer = keel_packet_read_schema(&reader, test_protocol(), &error);
    }
    if (reader.peer || !input.has_schema) {
        read_part(&reader, &input);
    }
    keel_peer_free(reader.peer);
    keel_string_free(&input.packet.bytes);
    keel_string_free(&input.baseline.bytes);
    keel_heap_destroy(root);
    return 0;
}
