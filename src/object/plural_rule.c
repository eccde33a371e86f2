// A rule is so short that it is worked out from its text each time, and has no state to keep.
#include "object/plural_rule.h"

#include <keel/core/number.h>

#include <string.h>

enum {
    LONGEST_RULE = 1000,
    DEEPEST_NESTING = 128
};

typedef struct Reading {
    const char *cursor;
    uint64_t count;
    unsigned depth;
    const char *fault;
} Reading;

/// A division by zero is a fault only if its result is used, as in C.
typedef struct Value {
    uint64_t number;
    bool is_undefined;
} Value;

typedef enum Operation {
    OR,
    AND,
    EQUAL,
    UNEQUAL,
    AT_MOST,
    AT_LEAST,
    LESS,
    GREATER,
    PLUS,
    MINUS,
    TIMES,
    OVER,
    MODULO,
    OPERATION_COUNT
} Operation;

static const struct {
    const char *spelling;
    unsigned binding;
} operators[OPERATION_COUNT] = {
    [OR] = {"||", 1},      [AND] = {"&&", 2},      [EQUAL] = {"==", 3}, [UNEQUAL] = {"!=", 3},
    [AT_MOST] = {"<=", 4}, [AT_LEAST] = {">=", 4}, [LESS] = {"<", 4},   [GREATER] = {">", 4},
    [PLUS] = {"+", 5},     [MINUS] = {"-", 5},     [TIMES] = {"*", 6},  [OVER] = {"/", 6},
    [MODULO] = {"%", 6},
};

static bool take(Reading *reading, const char *spelling) {
    reading->cursor += strspn(reading->cursor, " \t");
    size_t length = strlen(spelling);
    bool is_there = !reading->fault && strncmp(reading->cursor, spelling, length) == 0;
    reading->cursor += is_there ? length : 0;
    return is_there;
}

static void require(Reading *reading, bool condition, const char *fault) {
    reading->fault = condition || reading->fault ? reading->fault : fault;
}

static uint64_t calculate(Operation operation, uint64_t a, uint64_t b) {
    const uint64_t results[OPERATION_COUNT] = {
        [OR] = a || b,
        [AND] = a && b,
        [EQUAL] = a == b,
        [UNEQUAL] = a != b,
        [AT_MOST] = a <= b,
        [AT_LEAST] = a >= b,
        [LESS] = a<b, [GREATER] = a> b,
        [PLUS] = a + b,
        [MINUS] = a - b,
        [TIMES] = a * b,
        [OVER] = b ? a / b : 0,
        [MODULO] = b ? a % b : 0,
    };
    return results[operation];
}

static Value combine(Operation operation, Value left, Value right) {
    bool skips_right = (operation == OR && left.number) || (operation == AND && !left.number);
    bool divides_by_zero = (operation == OVER || operation == MODULO) && right.number == 0;
    return (Value){calculate(operation, left.number, right.number),
                   left.is_undefined || (right.is_undefined && !skips_right) || divides_by_zero};
}

static Value read_choice(Reading *reading);

static Value read_operand(Reading *reading) {
    Value value = {0};
    require(reading, ++reading->depth <= DEEPEST_NESTING, "it is nested too deeply");
    if (take(reading, "!")) {
        value = read_operand(reading);
        value.number = !value.number;
    } else if (take(reading, "(")) {
        value = read_choice(reading);
        require(reading, take(reading, ")"), "a ) is missing");
    } else if (take(reading, "n")) {
        value.number = reading->count;
    } else {
        size_t digits = strspn(reading->cursor, "0123456789");
        require(reading, keel_parse_uint64(reading->cursor, digits, &value.number),
                "a number or n is missing");
        reading->cursor += digits;
    }
    reading->depth--;
    return value;
}

/// Reads operands and the operators between them that bind more tightly than `binding`.
static Value read_operations(Reading *reading, unsigned binding) {
    Value value = read_operand(reading);
    for (Operation operation = 0; operation < OPERATION_COUNT;) {
        if (operators[operation].binding > binding &&
            take(reading, operators[operation].spelling)) {
            value =
                combine(operation, value, read_operations(reading, operators[operation].binding));
            operation = 0;
        } else {
            operation++;
        }
    }
    return value;
}

static Value read_choice(Reading *reading) {
    Value condition = read_operations(reading, 0);
    if (!take(reading, "?")) {
        return condition;
    }
    Value if_true = read_choice(reading);
    require(reading, take(reading, ":"), "a ? lacks its :");
    Value if_false = read_choice(reading);
    return condition.is_undefined ? condition : condition.number ? if_true : if_false;
}

const char *keel_plural_rule_apply(const char *rule, uint64_t count, uint64_t *form) {
    if (strlen(rule) > LONGEST_RULE) {
        return "it is past the limit of 1000 characters";
    }
    Reading reading = {.cursor = rule, .count = count};
    Value value = read_choice(&reading);
    require(&reading, !*reading.cursor, "something that is no operator follows a value");
    require(&reading, !value.is_undefined, "it divides by zero");
    *form = value.number;
    return reading.fault;
}
