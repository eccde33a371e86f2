#include "module/version.h"

#include <keel/core/number.h>

#include <string.h>

enum {
    PART_COUNT = 3
};

typedef struct Version {
    uint64_t parts[PART_COUNT];
    size_t written;
} Version;

/// Which versions a sign admits.
typedef struct Relation {
    const char *sign;
    bool earlier, same, later;
    bool only_compatible;
} Relation;

typedef struct Term {
    const Relation *relation;
    Version version;
} Term;

/// The last matches any text.
static const Relation relations[] = {
    {">=", .same = true, .later = true},
    {"<=", .earlier = true, .same = true},
    {">", .later = true},
    {"<", .earlier = true},
    {"=", .same = true},
    {"^", .same = true, .later = true, .only_compatible = true},
    {"", .same = true, .later = true, .only_compatible = true},
};

static bool read_version(const char **cursor, Version *version) {
    *version = (Version){0};
    for (;; ++*cursor) {
        size_t length = strspn(*cursor, "0123456789");
        if (!keel_parse_uint64(*cursor, length, &version->parts[version->written++])) {
            return false;
        }
        *cursor += length;
        if (**cursor != '.' || version->written == PART_COUNT) {
            return true;
        }
    }
}

static bool read_term(const char **cursor, Term *term) {
    term->relation = relations;
    while (strncmp(*cursor, term->relation->sign, strlen(term->relation->sign)) != 0) {
        term->relation++;
    }
    *cursor += strlen(term->relation->sign);
    *cursor += strspn(*cursor, " ");
    if (!read_version(cursor, &term->version)) {
        return false;
    }
    // Without the space, "1,5" would pass for two terms.
    *cursor += strncmp(*cursor, ", ", 2) == 0;
    size_t gap = strspn(*cursor, " ");
    *cursor += gap;
    return gap > 0 || **cursor == '\0';
}

static bool meets_term(const Version *version, const Term *term) {
    const Version *wanted = &term->version;
    size_t differing = 0;
    while (differing < PART_COUNT && version->parts[differing] == wanted->parts[differing]) {
        differing++;
    }
    if (differing == PART_COUNT) {
        return term->relation->same;
    }
    if (version->parts[differing] < wanted->parts[differing]) {
        return term->relation->earlier;
    }
    size_t breaking = 0;
    while (breaking + 1 < wanted->written && wanted->parts[breaking] == 0) {
        breaking++;
    }
    return term->relation->later && (!term->relation->only_compatible || differing > breaking);
}

bool keel_version_is_valid(const char *text) {
    Version version;
    return read_version(&text, &version) && *text == '\0';
}

bool keel_requirement_is_valid(const char *text) {
    Term term;
    while (read_term(&text, &term)) {
        if (*text == '\0') {
            return true;
        }
    }
    return false;
}

bool keel_version_meets(const char *version, const char *requirement) {
    Version actual;
    bool meets = read_version(&version, &actual);
    for (Term term; meets && *requirement;) {
        meets = read_term(&requirement, &term) && meets_term(&actual, &term);
    }
    return meets;
}
