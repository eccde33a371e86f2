#include "option_rules.h"

#include "report.h"

#include <keel/core/suggest.h>

#include <string.h>

typedef enum OptionForm {
    FORM_SWITCH,     ///< Takes no value.
    FORM_EXPRESSION, ///< Takes anything, once.
    FORM_NAME,       ///< Takes a name, once.
    FORM_NAMES,      ///< Takes a name, and may repeat.
} OptionForm;

typedef struct OptionRule {
    const char *key; ///< One that ends in a dot is a prefix.
    unsigned marked;
    OptionForm form;
    const char *flag;
} OptionRule;

enum {
    STRUCTS = MARKED_STRUCT | MARKED_FOREIGN_STRUCT,
    RENAMEABLE = STRUCTS | MARKED_CLASS | MARKED_ENUM | MARKED_FIELD | MARKED_ENUM_VALUE,
    LOOPS = MARKED_PROCESSOR | MARKED_OBSERVER,
};

static const OptionRule rules[] = {
    {"fragment", STRUCTS, FORM_SWITCH, "KEEL_TYPE_FRAGMENT"},
    {"tag", STRUCTS, FORM_SWITCH, "KEEL_TYPE_TAG"},
    {"chunk_fragment", STRUCTS, FORM_SWITCH, "KEEL_TYPE_CHUNK_FRAGMENT"},
    {"shared_fragment", STRUCTS, FORM_SWITCH, "KEEL_TYPE_SHARED_FRAGMENT"},
    {"ignore", MARKED_FOREIGN_STRUCT, FORM_NAMES, NULL},
    {"abstract", MARKED_CLASS, FORM_SWITCH, "KEEL_TYPE_ABSTRACT"},
    {"default.", MARKED_CLASS, FORM_EXPRESSION, NULL},
    {"flags", MARKED_ENUM, FORM_SWITCH, "KEEL_TYPE_FLAG_ENUM"},
    {"default", MARKED_FIELD, FORM_EXPRESSION, NULL},
    {"min", MARKED_FIELD, FORM_EXPRESSION, NULL},
    {"max", MARKED_FIELD, FORM_EXPRESSION, NULL},
    {"transient", MARKED_FIELD, FORM_SWITCH, "KEEL_PROPERTY_TRANSIENT"},
    {"readonly", MARKED_FIELD, FORM_SWITCH, "KEEL_PROPERTY_READONLY"},
    {"hidden", MARKED_FIELD, FORM_SWITCH, "KEEL_PROPERTY_HIDDEN"},
    {"instanced", MARKED_FIELD, FORM_SWITCH, "KEEL_PROPERTY_INSTANCED"},
    {"ignore", MARKED_FIELD, FORM_SWITCH, NULL},
    {"was", RENAMEABLE, FORM_NAMES, NULL},
    {"virtual", MARKED_FUNCTION, FORM_SWITCH, NULL},
    {"override", MARKED_FUNCTION, FORM_NAME, NULL},
    {"hidden", MARKED_FUNCTION, FORM_SWITCH, "KEEL_FUNCTION_HIDDEN"},
    {"remote", MARKED_FUNCTION, FORM_SWITCH, "KEEL_FUNCTION_REMOTE"},
    {"add", MARKED_OBSERVER, FORM_NAMES, NULL},
    {"remove", MARKED_OBSERVER, FORM_NAMES, NULL},
    {"load", MARKED_OBSERVER, FORM_NAMES, NULL},
    {"event", MARKED_OBSERVER, FORM_NAMES, NULL},
    {"phase", MARKED_PROCESSOR, FORM_NAME, NULL},
    {"group", LOOPS, FORM_NAME, NULL},
    {"before", LOOPS, FORM_NAMES, NULL},
    {"after", LOOPS, FORM_NAMES, NULL},
    {"with", LOOPS, FORM_NAMES, NULL},
    {"without", LOOPS, FORM_NAMES, NULL},
    {"any", LOOPS, FORM_NAMES, NULL},
    {"optional", LOOPS, FORM_NAMES, NULL},
    {"changed", MARKED_PROCESSOR, FORM_NAMES, NULL},
    {"reads", LOOPS, FORM_NAMES, NULL},
    {"writes", LOOPS, FORM_NAMES, NULL},
    {"serial", MARKED_PROCESSOR, FORM_SWITCH, NULL},
    {"manual", MARKED_PROCESSOR | MARKED_OBSERVER, FORM_SWITCH, NULL},
    {"signal", MARKED_PROCESSOR, FORM_NAMES, NULL},
    {"parents_first", MARKED_PROCESSOR, FORM_SWITCH, NULL},
    {"runs_on", LOOPS, FORM_NAMES, NULL},
    {"meta.", ~0U, FORM_EXPRESSION, NULL},
};

/// Whether the text is identifiers joined by dots.
static bool is_name(const char *text) {
    KeelString whole = keel_string_borrow(text);
    KeelStrings parts = keel_string_split(&whole, ".");
    for (size_t i = 0; i < parts.count; i++) {
        if (!text_is_identifier(keel_string_chars(&parts.items[i]))) {
            return false;
        }
    }
    return parts.count > 0;
}

static const OptionRule *find_rule(const char *key, Marked marked) {
    for (size_t i = 0; i < KEEL_COUNT(rules); i++) {
        const OptionRule *rule = &rules[i];
        bool matches = text_ends_with(rule->key, ".") ? text_starts_with(key, rule->key)
                                                      : text_equal(key, rule->key);
        if (matches && (rule->marked & marked)) {
            return rule;
        }
    }
    return NULL;
}

static bool report_unknown(const Marker *marker, const Option *option, Marked marked) {
    KeelSuggestion suggestion = {.wanted = option->key};
    KeelString known = {0};
    for (size_t i = 0; i < KEEL_COUNT(rules); i++) {
        if (rules[i].marked & marked) {
            keel_suggestion_consider(&suggestion, rules[i].key);
            keel_string_append_format(&known, "%s%s%s", known.length ? ", " : "; here it takes ",
                                      rules[i].key, text_ends_with(rules[i].key, ".") ? "*" : "");
        }
    }
    return report_error(option->place, "%s has no option '%s'%s", marker_name(marker->kind),
                        option->key,
                        suggestion.best ? keel_suggestion_text(&suggestion) : known.chars);
}

static bool check_option(const Marker *marker, const Option *option, Marked marked) {
    const char *key = option->key;
    if (!is_name(key)) {
        return report_error(option->place,
                            "'%s' is not an option; write 'name' or 'name = value', with commas "
                            "between options",
                            *key ? key : "=");
    }
    const OptionRule *rule = find_rule(key, marked);
    if (!rule) {
        return report_unknown(marker, option, marked);
    }
    if (rule->form == FORM_SWITCH) {
        return !option->value ||
               report_error(option->place, "'%s' takes no value; write it alone", key);
    }
    if (!option->value || !*option->value) {
        return report_error(option->place, "'%s' needs a value; write '%s = ...'", key, key);
    }
    if (rule->form != FORM_EXPRESSION && !is_name(option->value)) {
        return report_error(option->value_place, "'%s' takes one name, without quotes, not %s%s",
                            key, option->value,
                            rule->form == FORM_NAMES ? "; repeat the option for more" : "");
    }
    if (rule->form != FORM_NAMES && marker_option(marker, key) != option) {
        return report_error(option->place, "'%s' is given twice; remove one", key);
    }
    return true;
}

bool options_check(const Marker *marker, Marked marked) {
    bool valid = true;
    for (size_t i = 0; marker && i < marker->options.count; i++) {
        valid &= check_option(marker, &marker->options.items[i], marked);
    }
    return valid;
}

const char *options_flags(const Marker *marker, Marked marked) {
    KeelString flags = {0};
    for (size_t i = 0; i < KEEL_COUNT(rules); i++) {
        if (rules[i].flag && (rules[i].marked & marked) && marker_option(marker, rules[i].key)) {
            keel_string_append_format(&flags, "%s%s", flags.length ? " | " : "", rules[i].flag);
        }
    }
    return flags.chars;
}
