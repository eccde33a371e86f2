// Numbers are read from their digits, so none is rounded on its way to a field.
#include "serial/reader.h"

#include "core/ascii.h"

#include <keel/core/number.h>
#include <keel/reflect/property.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Whole {
    uint64_t magnitude;
    bool negative, too_large, has_fraction;
} Whole;

static void push_digit(Whole *whole, char digit) {
    whole->too_large |= __builtin_mul_overflow(whole->magnitude, 10, &whole->magnitude);
    whole->too_large |= __builtin_add_overflow(whole->magnitude, digit - '0', &whole->magnitude);
}

// The exponent, limited to what no text of a legal size can make up for.
static int64_t parse_exponent(const char *text) {
    const char *mark = strpbrk(text, "eE");
    long long exponent = mark ? strtoll(mark + 1, NULL, 10) : 0;
    return exponent > INT32_MAX ? INT32_MAX : exponent < INT32_MIN ? INT32_MIN : exponent;
}

// Reads `300`, and also `300.0` and `3e2`, which spreadsheets and scripts write.
static Whole parse_whole(const char *text) {
    Whole whole = {.negative = *text == '-'};
    const char *digits = text + (*text == '-' || *text == '+');
    int64_t before_point = 0;
    while (keel_ascii_is_digit(digits[before_point])) {
        before_point++;
    }
    if (digits[before_point]) {
        before_point += parse_exponent(digits);
    }
    for (; keel_ascii_is_digit(*digits) || *digits == '.'; digits++) {
        if (*digits == '.') {
            continue;
        }
        if (before_point-- > 0) {
            push_digit(&whole, *digits);
        } else {
            whole.has_fraction |= *digits != '0';
        }
    }
    while (before_point-- > 0 && whole.magnitude > 0 && !whole.too_large) {
        push_digit(&whole, '0');
    }
    return whole;
}

static bool read_integer(KeelReader *reader, const KeelNode *node, KeelValueSlot slot) {
    Whole whole = node->kind == KEEL_NODE_NUMBER ? parse_whole(node->text) : (Whole){0};
    if (node->kind != KEEL_NODE_NUMBER || whole.has_fraction) {
        return keel_report_mismatch(&reader->report, node, "a whole number");
    }
    bool is_signed = slot.type->kind <= KEEL_KIND_INT64;
    uint64_t highest = UINT64_MAX >> (64 - 8 * slot.type->size + is_signed);
    uint64_t lowest_magnitude = is_signed ? highest + 1 : 0;
    if (whole.too_large || whole.magnitude > (whole.negative ? lowest_magnitude : highest)) {
        return keel_report(&reader->report, KEEL_ERROR_RANGE, keel_node_place(node),
                           "%s does not fit %s, which holds %s%" PRIu64 " to %" PRIu64, node->text,
                           slot.type->name, is_signed ? "-" : "", lowest_magnitude, highest);
    }
    uint64_t bits = whole.negative ? 0 - whole.magnitude : whole.magnitude;
    if (slot.type->size == sizeof bits) {
        memcpy(slot.data, &bits, sizeof bits);
        return true;
    }
    return keel_value_write_integer(slot.type, slot.data, (int64_t)bits);
}

// JSON has no such numbers, so they are strings.
static bool parse_not_finite(const char *text, double *value) {
    static const struct {
        const char *text;
        double value;
    } words[] = {{"nan", NAN}, {"inf", INFINITY},      {"-inf", -INFINITY},
                 {"NaN", NAN}, {"Infinity", INFINITY}, {"-Infinity", -INFINITY}};
    for (size_t i = 0; text && i < KEEL_COUNT(words); i++) {
        if (strcmp(text, words[i].text) == 0) {
            *value = words[i].value;
            return true;
        }
    }
    return false;
}

static bool read_real(KeelReader *reader, const KeelNode *node, KeelValueSlot slot) {
    bool single = slot.type->kind == KEEL_KIND_FLOAT;
    if (node->kind == KEEL_NODE_NUMBER) {
        bool fits = single ? keel_parse_float(node->text, node->count, slot.data)
                           : keel_parse_double(node->text, node->count, slot.data);
        return fits || keel_report(&reader->report, KEEL_ERROR_RANGE, keel_node_place(node),
                                   "%s is too large for a %s", node->text, slot.type->name);
    }
    double value;
    if (!parse_not_finite(keel_node_string(node), &value)) {
        return keel_report_mismatch(&reader->report, node, "a number");
    }
    if (single) {
        *(float *)slot.data = (float)value;
    } else {
        *(double *)slot.data = value;
    }
    return true;
}

static bool check_bounds(KeelReader *reader, const KeelNode *node, KeelValueSlot slot) {
    if (!slot.property || (!slot.property->minimum && !slot.property->maximum)) {
        return true;
    }
    KeelError error;
    return keel_property_check_bounds(slot.property, (KeelValue){slot.type, slot.data}, &error) ||
           keel_report_error(&reader->report, &error, keel_node_place(node));
}

bool keel_read_number(KeelReader *reader, const KeelNode *node, KeelValueSlot slot) {
    bool is_real = slot.type->kind == KEEL_KIND_FLOAT || slot.type->kind == KEEL_KIND_DOUBLE;
    bool ok = is_real ? read_real(reader, node, slot) : read_integer(reader, node, slot);
    return ok && check_bounds(reader, node, slot);
}
