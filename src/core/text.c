#include <keel/core/text.h>

KeelText keel_text(const char *source) {
    return (KeelText){keel_string(source)};
}

KeelText keel_text_copy(const KeelText *text) {
    return (KeelText){keel_string_copy(&text->source)};
}

void keel_text_free(KeelText *text) {
    keel_string_free(&text->source);
}

const char *keel_text_chars(const KeelText *text) {
    return keel_string_chars(&text->source);
}

bool keel_text_equal(const KeelText *a, const KeelText *b) {
    return keel_string_equal(&a->source, &b->source);
}
