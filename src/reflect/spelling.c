/// Turns a type's spelling into its entry. Spaces are free; the entry has the usual ones.
#include "reflect/registry.h"

enum {
    MAX_DEPTH = 128
};

typedef struct Parser {
    const char *next;
    size_t depth;
    void *table;
    KeelEntryMaker *make;
} Parser;

static KeelTypeEntry *parse_type(Parser *parser);

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static bool is_word_character(char character) {
    return is_digit(character) || (character >= 'a' && character <= 'z') ||
           (character >= 'A' && character <= 'Z') || character == '_' || character == '$' ||
           (unsigned char)character >= 0x80;
}

static size_t identifier_length(const char *text) {
    size_t length = 0;
    while (is_word_character(text[length])) {
        length++;
    }
    return is_digit(text[0]) ? 0 : length;
}

bool keel_spelling_is_identifier(const char *text) {
    return text && text[0] && !text[identifier_length(text)];
}

static void skip_spaces(Parser *parser) {
    parser->next += strspn(parser->next, " \t");
}

static bool accept(Parser *parser, char symbol) {
    skip_spaces(parser);
    if (*parser->next != symbol) {
        return false;
    }
    parser->next++;
    return true;
}

static bool accept_word(Parser *parser, const char *word) {
    skip_spaces(parser);
    size_t length = strlen(word);
    if (identifier_length(parser->next) != length || strncmp(parser->next, word, length) != 0) {
        return false;
    }
    parser->next += length;
    return true;
}

/// Takes over `name`.
static KeelTypeEntry *entry_named(Parser *parser, KeelString name, KeelSpelling spelling) {
    KeelTypeEntry *entry = parser->make(parser->table, name.chars, spelling);
    keel_string_free(&name);
    return entry;
}

static KeelTypeEntry *parse_name(Parser *parser) {
    skip_spaces(parser);
    size_t length = identifier_length(parser->next);
    if (length == 0) {
        return NULL;
    }
    KeelString name = keel_string_from(parser->next, length);
    parser->next += length;
    return entry_named(parser, name, (KeelSpelling){0});
}

/// Reads `opening` and then a type.
static const KeelType *parse_argument(Parser *parser, char opening) {
    KeelTypeEntry *entry = accept(parser, opening) ? parse_type(parser) : NULL;
    return entry ? &entry->type : NULL;
}

static KeelTypeEntry *parse_wrapper(Parser *parser, const char *macro, KeelTypeKind kind) {
    const KeelType *inner = parse_argument(parser, '(');
    if (!inner || !accept(parser, ')')) {
        return NULL;
    }
    KeelSpelling spelling = {.kind = kind};
    *(kind == KEEL_KIND_SET ? &spelling.key : &spelling.element) = inner;
    return entry_named(parser, keel_string_format("%s(%s)", macro, inner->name), spelling);
}

static KeelTypeEntry *parse_map(Parser *parser) {
    const KeelType *key = parse_argument(parser, '(');
    const KeelType *value = key ? parse_argument(parser, ',') : NULL;
    if (!value || !accept(parser, ')')) {
        return NULL;
    }
    return entry_named(parser, keel_string_format("KEEL_MAP(%s, %s)", key->name, value->name),
                       (KeelSpelling){.kind = KEEL_KIND_MAP, .element = value, .key = key});
}

static KeelTypeEntry *parse_name_or_pointer(Parser *parser) {
    accept_word(parser, "const");
    if (accept_word(parser, "KeelType")) {
        KeelSpelling spelling = {.kind = KEEL_KIND_TYPE_POINTER};
        return accept(parser, '*') ? parser->make(parser->table, "const KeelType *", spelling)
                                   : NULL;
    }
    KeelTypeEntry *named = parse_name(parser);
    if (!named || !accept(parser, '*')) {
        return named;
    }
    return entry_named(parser, keel_string_format("%s *", named->type.name),
                       (KeelSpelling){.kind = KEEL_KIND_OBJECT_POINTER, .element = &named->type});
}

static KeelTypeEntry *parse_base(Parser *parser) {
    if (accept_word(parser, "KEEL_ARRAY")) {
        return parse_wrapper(parser, "KEEL_ARRAY", KEEL_KIND_ARRAY);
    }
    if (accept_word(parser, "KEEL_SET")) {
        return parse_wrapper(parser, "KEEL_SET", KEEL_KIND_SET);
    }
    if (accept_word(parser, "KEEL_SUBCLASS_OF")) {
        return parse_wrapper(parser, "KEEL_SUBCLASS_OF", KEEL_KIND_TYPE_POINTER);
    }
    return accept_word(parser, "KEEL_MAP") ? parse_map(parser) : parse_name_or_pointer(parser);
}

/// 0 if there is no number, or one that is too large.
static size_t parse_length(Parser *parser) {
    skip_spaces(parser);
    uint64_t length = 0;
    for (; is_digit(*parser->next); parser->next++) {
        length = length * 10 + (uint64_t)(*parser->next - '0');
        if (length > UINT32_MAX) {
            return 0;
        }
    }
    return (size_t)length;
}

static KeelTypeEntry *parse_dimensions(Parser *parser, KeelTypeEntry *base, size_t depth) {
    if (!accept(parser, '[')) {
        return base;
    }
    size_t length = parse_length(parser);
    if (length == 0 || !accept(parser, ']') || depth >= MAX_DEPTH) {
        return NULL;
    }
    const KeelTypeEntry *inner = parse_dimensions(parser, base, depth + 1);
    if (!inner) {
        return NULL;
    }
    const char *inner_dimensions = inner->type.name + strlen(base->type.name);
    return entry_named(
        parser, keel_string_format("%s[%zu]%s", base->type.name, length, inner_dimensions),
        (KeelSpelling){.kind = KEEL_KIND_FIXED_ARRAY, .element = &inner->type, .length = length});
}

static KeelTypeEntry *parse_type(Parser *parser) {
    if (parser->depth > MAX_DEPTH) {
        return NULL;
    }
    parser->depth++;
    KeelTypeEntry *base = parse_base(parser);
    parser->depth--;
    return base ? parse_dimensions(parser, base, parser->depth) : NULL;
}

KeelTypeEntry *keel_spelling_parse_in(void *table, KeelEntryMaker *make, const char *text) {
    Parser parser = {.next = text ? text : "", .table = table, .make = make};
    KeelTypeEntry *entry = parse_type(&parser);
    return accept(&parser, '\0') ? entry : NULL;
}

static KeelTypeEntry *make_in_registry(void *table, const char *name, KeelSpelling spelling) {
    (void)table;
    return keel_registry_type(name, spelling);
}

KeelTypeEntry *keel_spelling_parse(const char *text) {
    return keel_spelling_parse_in(NULL, make_in_registry, text);
}

/// Appends the name of a part and then `ending`.
static void append_part(KeelString *spelling, KeelString part, const char *ending) {
    keel_string_append_format(spelling, "%s%s", part.chars, ending);
    keel_string_free(&part);
}

KeelString keel_spelling_with_names(const KeelType *type, KeelTypeNamer *namer,
                                    const void *context) {
    if (type->kind >= KEEL_KIND_ENUM && type->kind <= KEEL_KIND_CLASS) {
        return namer(context, type);
    }
    if (!type->element && !type->key) {
        return keel_string(type->name);
    }
    const KeelType *inner = type->element ? type->element : type->key;
    KeelString spelling = {0};
    const char *ending = ")";
    if (type->kind == KEEL_KIND_FIXED_ARRAY) {
        while (inner->kind == KEEL_KIND_FIXED_ARRAY) {
            inner = inner->element;
        }
        ending = type->name + strlen(inner->name);
    } else if (type->kind == KEEL_KIND_OBJECT_POINTER) {
        ending = " *";
    } else {
        spelling = keel_string_from(type->name, strcspn(type->name, "(") + 1);
    }
    if (type->kind == KEEL_KIND_MAP) {
        append_part(&spelling, keel_spelling_with_names(type->key, namer, context), ", ");
    }
    append_part(&spelling, keel_spelling_with_names(inner, namer, context), ending);
    return spelling;
}
