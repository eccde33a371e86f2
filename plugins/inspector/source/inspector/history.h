/// The steps that can be undone and redone. Taking a step turns it into its own opposite.
#pragma once

#include <keel/core/string.h>

/// Replaces `length` bytes of a text from `offset`.
typedef struct Splice {
    size_t offset, length;
    KeelString text;
} Splice;

/// What a step changes. The values combine as bits.
typedef enum StepKind {
    STEP_OF_GAME = 1 << 0,
    STEP_OF_ASSET = 1 << 1, ///< A live one, which a reload of content overwrites.
    STEP_OF_FILE = 1 << 2,
} StepKind;

typedef struct Step {
    KeelString label, gesture;
    KeelString subject; ///< A target, or the name of a file.
    StepKind kind;
    KeelStrings edits; ///< For a target: JSON objects, to be applied from the last to the first.
    Splice splice;     ///< For a file.
} Step;

typedef struct History {
    KEEL_ARRAY(Step) steps;
    size_t done; ///< The steps from here on have been undone.
} History;

/// Records the edits that take a live edit back, and takes them over. `gesture` may be null.
void history_add_live(History *history, StepKind kind, const char *label, const char *gesture,
                      const char *target, KeelStrings *inverses);

/// Records the change of a draft from `before` to `after`.
void history_add_content(History *history, const char *label, const char *gesture, const char *file,
                         const KeelString *before, const KeelString *after);

/// Applies the splice, and turns it into the one that takes that back.
void splice_apply(Splice *splice, KeelString *text);

/// Drops one step.
void history_drop(History *history, size_t index);

/// Drops the steps of those kinds; unless `subject` is null, only those with that subject.
void history_forget(History *history, unsigned kinds, const char *subject);

void history_free(History *history);
