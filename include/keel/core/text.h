/// Text that is shown to a player. Like a string, it has one owner and no lock.
#pragma once

#include <keel/core/string.h>

KEEL_BEGIN_DECLARATIONS

/// Something for a player to read. Show it with `keel_text_chars`.
typedef struct KeelText {
    KeelString source; ///< As its author wrote it.
} KeelText;

/// A new text with a copy of `source`, which may be null. Free it with `keel_text_free`.
KEEL_API KeelText keel_text(const char *source);
/// A new text equal to `text`, which shares nothing with it.
KEEL_API KeelText keel_text_copy(const KeelText *text);
/// Frees the text and leaves it empty.
KEEL_API void keel_text_free(KeelText *text);
/// What to show, never null. It lasts until the text is changed or freed.
KEEL_API const char *keel_text_chars(const KeelText *text);
/// Whether both are the same text. Case matters.
KEEL_API bool keel_text_equal(const KeelText *a, const KeelText *b);

KEEL_END_DECLARATIONS
