#include "serial/archive/reference.h"

#include "core/ascii.h"

#include <keel/core/number.h>
#include <keel/core/set.h>

#include <string.h>

static bool parse_digits(const char *start, const char *end, uint64_t *number) {
    return keel_ascii_is_digit(*start) && keel_parse_uint64(start, (size_t)(end - start), number);
}

static KeelReference parse_asset(char *text) {
    const char *colon = strchr(text, ':');
    KeelReference reference = {.asset_class = {text, strcspn(text, "/:"), 0}};
    if (!colon || reference.asset_class.length == 0) {
        return reference;
    }
    char *slash = text + reference.asset_class.length;
    if (slash != colon) {
        reference.part_class = (KeelString){slash + 1, strcspn(slash + 1, ".:"), 0};
        const char *dot = slash + 1 + reference.part_class.length;
        if (dot == slash + 1 || dot == colon || !parse_digits(dot + 1, colon, &reference.number)) {
            return reference;
        }
    }
    reference.kind = KEEL_REFERENCE_ASSET;
    reference.rest = colon + 1;
    return reference;
}

KeelReference keel_reference_parse(KeelString spelling) {
    char *text = spelling.chars;
    KeelReference reference = {.kind = KEEL_REFERENCE_MALFORMED};
    if (spelling.length == 0) {
        return (KeelReference){.kind = KEEL_REFERENCE_NULL};
    }
    if (strlen(text) != spelling.length) {
        return reference;
    }
    switch (text[0]) {
    case '#':
        if (parse_digits(text + 1, text + spelling.length, &reference.number)) {
            reference.kind = KEEL_REFERENCE_SAVED;
        }
        return reference;
    case '@':
        return (KeelReference){.kind = KEEL_REFERENCE_BOUND, .rest = text + 1};
    case '/':
        return (KeelReference){.kind = KEEL_REFERENCE_PATH, .rest = text};
    default:
        return parse_asset(text);
    }
}

typedef KEEL_SET(void *) ObjectSet;

static void add_if_instanced(void *context, void *reference, const KeelType *type,
                             const KeelProperty *property) {
    (void)type;
    void *object = *(void **)reference;
    if (object && property && (property->flags & KEEL_PROPERTY_INSTANCED)) {
        keel_set_add((ObjectSet *)context, object);
    }
}

KeelObjects keel_list_parts(const void *owner) {
    ObjectSet found = {0};
    keel_set_add(&found, (void *)owner);
    for (size_t i = 0; i < found.count; i++) {
        void *object = found.keys[i];
        keel_value_visit(keel_object_type(object), object, KEEL_TYPE_HOLDS_OBJECTS,
                         add_if_instanced, &found);
    }
    KeelObjects parts = {0};
    keel_array_append(&parts, found.keys + 1, found.count - 1);
    keel_set_free(&found);
    return parts;
}
