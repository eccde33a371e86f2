// A cell has no type of its own, so the field that it fills says how to read it.
#include "serial/table.h"

#include "serial/spelling.h"

#include <keel/core/number.h>
#include <keel/serial/json.h>

#include <string.h>

#define DIGITS "0123456789"

static void add_text(KeelDocumentBuilder *builder, KeelNode node, KeelNodeKind kind,
                     KeelString text) {
    node.kind = kind;
    node.text = keel_builder_copy_text(builder, keel_string_chars(&text), text.length);
    node.count = (uint32_t)text.length;
    keel_array_add(&builder->nodes, node);
}

// Whether the text is one to three digits, then groups of three after `mark`, up to `end`.
static bool is_grouped(const char *text, char mark, const char *end) {
    text += *text == '-' || *text == '+';
    size_t first = strspn(text, DIGITS);
    const char *rest = text + first;
    while (*rest == mark && strspn(rest + 1, DIGITS) == 3) {
        rest += 4;
    }
    return first >= 1 && first <= 3 && *text != '0' && rest > text + first && rest == end;
}

char keel_table_decimal_mark(const KeelString *cell) {
    const char *text = keel_string_chars(cell);
    const char *last = NULL;
    for (const char *mark = strpbrk(text, ".,"); mark; mark = strpbrk(mark + 1, ".,")) {
        last = mark;
    }
    if (!last) {
        return 0;
    }
    if (!is_grouped(text, *last, text + cell->length)) {
        return *last;
    }
    const char *other = *last == '.' ? "," : ".";
    return *(strchr(text, *last) == last ? "" : other);
}

static void remove_grouping(KeelString *number, char decimal_mark) {
    static const char *const wide_spaces[] = {"\xc2\xa0", "\xe2\x80\xaf"};
    for (size_t i = 0; i < KEEL_COUNT(wide_spaces); i++) {
        keel_string_replace(number, wide_spaces[i], " ");
    }
    const char *marks = decimal_mark == ',' ? ". '" : ", '";
    for (; *marks; marks++) {
        const char *end = strchr(number->chars, decimal_mark);
        if (is_grouped(number->chars, *marks, end ? end : number->chars + number->length)) {
            keel_string_replace(number, (char[]){*marks, 0}, "");
        }
    }
}

// What is no number stays a string, for the reader to refuse by name.
static bool add_number(KeelDocumentBuilder *builder, KeelNode node, const KeelString *cell,
                       char decimal_mark, KeelError *error) {
    char own_mark = keel_table_decimal_mark(cell);
    if (own_mark) {
        decimal_mark = own_mark;
    } else if (!decimal_mark && strpbrk(cell->chars, ".,")) {
        return keel_fail_at(error, KEEL_ERROR_INVALID, keel_node_place(&node),
                            "%s is ambiguous: its mark may separate thousands or decimals; leave "
                            "the mark out, or add a fourth decimal",
                            cell->chars);
    }
    KeelString number = keel_string_copy(cell);
    keel_string_replace(&number, "\xe2\x88\x92", "-"); // The minus sign of typesetters.
    remove_grouping(&number, decimal_mark);
    keel_string_replace(&number, ",", ".");
    double value;
    bool is_number = keel_parse_double(number.chars, number.length, &value);
    add_text(builder, node, is_number ? KEEL_NODE_NUMBER : KEEL_NODE_STRING,
             is_number ? number : *cell);
    keel_string_free(&number);
    return true;
}

static void add_bool(KeelDocumentBuilder *builder, KeelNode node, const KeelString *cell) {
    static const char *const yes[] = {"true", "yes", "1", "wahr", "vrai", "verdadero", NULL};
    static const char *const no[] = {"false", "no", "0", "falsch", "faux", "falso", NULL};
    KeelString word = keel_table_key(cell);
    if (keel_table_is_among(word.chars, yes) || keel_table_is_among(word.chars, no)) {
        add_text(builder, node, KEEL_NODE_BOOL,
                 keel_string_borrow(keel_table_is_among(word.chars, yes) ? "true" : "false"));
    } else {
        add_text(builder, node, KEEL_NODE_STRING, *cell);
    }
    keel_string_free(&word);
}

// Copies `source`, with the key and the place of `node`.
static bool add_copy(KeelDocumentBuilder *builder, KeelNode node, const KeelNode *source,
                     KeelError *error) {
    if (source->kind != KEEL_NODE_ARRAY && source->kind != KEEL_NODE_OBJECT) {
        add_text(builder, node, source->kind, (KeelString){(char *)source->text, source->count, 0});
        return true;
    }
    node.kind = source->kind;
    keel_array_add(&builder->nodes, node);
    bool ok = keel_builder_open(builder, error);
    for (uint32_t i = 0; ok && i < source->count; i++) {
        const char *key = source->items[i].key;
        node.key = key ? keel_builder_copy_text(builder, key, strlen(key)) : NULL;
        ok = add_copy(builder, node, &source->items[i], error);
    }
    return ok && keel_builder_close(builder, error);
}

bool keel_table_is_text_in_parts(const KeelType *type, const char *cell) {
    return type->kind == KEEL_KIND_TEXT && cell[0] == '{' && cell[1 + strspn(cell + 1, " ")] == '"';
}

static bool add_json(KeelDocumentBuilder *builder, KeelNode node, const KeelString *cell,
                     KeelError *error) {
    KeelError fault;
    KeelDocument *document = keel_json_parse(cell->chars, cell->length, NULL, &fault);
    bool ok = document ? add_copy(builder, node, keel_document_root(document), error)
                       : keel_fail_at(error, fault.code, keel_node_place(&node),
                                      "in the JSON of this cell: %s", fault.cause);
    keel_document_free(document);
    return ok;
}

// A comma separates only where it cannot be part of an element.
static bool add_list(KeelDocumentBuilder *builder, KeelNode node, const KeelString *cell,
                     const KeelType *element, char decimal_mark, KeelError *error) {
    bool is_word = element->kind == KEEL_KIND_GAMEPLAY_TAG || element->kind == KEEL_KIND_ENUM;
    node.kind = KEEL_NODE_ARRAY;
    keel_array_add(&builder->nodes, node);
    node.key = NULL;
    bool ok = keel_builder_open(builder, error);
    for (const char *next = cell->chars; ok && *next; next += *next != '\0') {
        KeelString part = keel_string_from(next, strcspn(next, is_word ? "|;\n, " : "|;\n"));
        next += part.length;
        keel_string_trim(&part);
        if (part.length > 0) {
            ok = keel_table_add_cell(builder, node, &part, is_word ? KEEL_TYPE(KeelName) : element,
                                     decimal_mark, error);
        }
        keel_string_free(&part);
    }
    return ok && keel_builder_close(builder, error);
}

static bool add_trimmed(KeelDocumentBuilder *builder, KeelNode node, const KeelString *cell,
                        const KeelType *type, char decimal_mark, KeelError *error) {
    if (keel_type_is_number(type)) {
        return add_number(builder, node, cell, decimal_mark, error);
    }
    bool is_json = keel_is_spelt_as_string(type) ? keel_table_is_text_in_parts(type, cell->chars)
                                                 : cell->chars[0] == '[' || cell->chars[0] == '{';
    if (is_json) {
        return add_json(builder, node, cell, error);
    }
    if (type->kind == KEEL_KIND_ARRAY || type->kind == KEEL_KIND_FIXED_ARRAY) {
        return add_list(builder, node, cell, type->element, decimal_mark, error);
    }
    if (type->kind == KEEL_KIND_SET || (type->flags & KEEL_TYPE_FLAG_ENUM)) {
        return add_list(builder, node, cell, type->key ? type->key : type, decimal_mark, error);
    }
    if (type->kind == KEEL_KIND_BOOL) {
        add_bool(builder, node, cell);
    } else {
        add_text(builder, node, KEEL_NODE_STRING, *cell);
    }
    return true;
}

// Undoes the two ways to tell a spreadsheet that a cell is text: '=1+1 and ="007".
static KeelString without_guard(const KeelString *cell) {
    if (cell->chars[0] == '\'' && keel_table_needs_guard(cell->chars)) {
        return keel_string(cell->chars + 1);
    }
    bool is_quoted = keel_string_starts_with(cell, "=\"") &&
                     strchr(cell->chars + 2, '"') == cell->chars + cell->length - 1;
    return is_quoted ? keel_string_substring(cell, 2, cell->length - 3) : keel_string_copy(cell);
}

bool keel_table_add_cell(KeelDocumentBuilder *builder, KeelNode node, const KeelString *cell,
                         const KeelType *type, char decimal_mark, KeelError *error) {
    static const char *const failures[] = {"#N/A",    "#REF!", "#NAME?", "#VALUE!",
                                           "#DIV/0!", "#NUM!", "#NULL!", NULL};
    if (keel_table_is_among(cell->chars, failures)) {
        return keel_fail_at(error, KEEL_ERROR_INVALID, keel_node_place(&node),
                            "%s is a spreadsheet's error; mend the formula of this cell",
                            cell->chars);
    }
    KeelString text = without_guard(cell);
    if (type->kind != KEEL_KIND_STRING && type->kind != KEEL_KIND_TEXT) {
        keel_string_replace(&text, "\xc2\xa0", " ");
        keel_string_trim(&text);
    }
    bool ok = true;
    if (text.length == 0) {
        add_text(builder, node, KEEL_NODE_STRING, text);
    } else {
        ok = add_trimmed(builder, node, &text, type, decimal_mark, error);
    }
    keel_string_free(&text);
    return ok;
}
