/// Finds what a misspelt word was meant to be, for "did you mean" in messages.
///
///     KeelSuggestion suggestion = {.wanted = "efects"};
///     keel_suggestion_consider(&suggestion, "effects"); // and each other candidate
///     keel_fail(error, code, "no field \"efects\"%s", keel_suggestion_text(&suggestion));
#pragma once

#include <keel/core/base.h>

KEEL_BEGIN_DECLARATIONS

/// A search for the nearest word, on one thread. Set `wanted` and zero the rest.
typedef struct KeelSuggestion {
    const char *wanted; ///< The word that was not found. Borrowed.
    const char *best;   ///< The nearest candidate so far, or null if none is near. Borrowed.
    size_t distance;    ///< The number of edits from `wanted` to `best`.
    char text[160];     ///< Where `keel_suggestion_text` writes.
} KeelSuggestion;

/// Keeps `candidate` if it is the nearest yet. Near means at most one edit for every three bytes;
/// case is ignored, and swapping two neighbours is one edit. The order of the calls does not
/// matter. Words of more than 128 bytes are never near.
KEEL_API void keel_suggestion_consider(KeelSuggestion *suggestion, const char *candidate);

/// `; did you mean "effects"?`, or "" if nothing was near. It lasts as long as `suggestion`.
KEEL_API const char *keel_suggestion_text(KeelSuggestion *suggestion);

KEEL_END_DECLARATIONS
