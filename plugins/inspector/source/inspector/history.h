/// The steps that can be undone and redone. Taking a step turns it into its own opposite.
#pragma once

#include <keel/core/string.h>

/// Replaces `length` bytes of a text from `offset`.
typedef struct Splice {
    size_t offset, length;
    KeelString text;
} Splice;

typedef struct Step {
    KeelString label, gesture;
    KeelString subject; ///< A target, or the name of a file.
    bool is_content;
    KeelStrings edits; ///< For a target: JSON objects, to be applied from the last to the first.
    Splice splice;     ///< For a file.
} Step;

typedef struct History {
    KEEL_ARRAY(Step) steps;
    size_t done; ///< The steps from here on have been undone.
} History;

/// Records the edits that take a live edit back, and takes them over. `gesture` may be null.
void history_add_live(History *history, const char *label, const char *gesture, const char *target,
                      KeelStrings *inverses);

/// Records the change of a draft from `before` to `after`.
void history_add_content(History *history, const char *label, const char *gesture, const char *file,
                         const KeelString *before, const KeelString *after);

/// Applies the splice, and turns it into the one that takes that back.
void splice_apply(Splice *splice, KeelString *text);

/// Drops one step.
void history_drop(History *history, size_t index);

/// Drops the steps of a file; or the live ones if `file` is null.
void history_forget(History *history, const char *file);

void history_free(History *history);
