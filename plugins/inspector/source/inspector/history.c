#include "history.h"

#include <string.h>

enum {
    MAX_STEPS = 1000
};

static bool has_text(const KeelString *string, const char *text) {
    return strcmp(keel_string_chars(string), text) == 0;
}

void history_drop(History *history, size_t index) {
    Step *step = &keel_array_at(&history->steps, index);
    keel_string_free(&step->label);
    keel_string_free(&step->gesture);
    keel_string_free(&step->subject);
    keel_strings_free(&step->edits);
    keel_string_free(&step->splice.text);
    keel_array_remove(&history->steps, index);
    history->done -= index < history->done;
}

// The step that the gesture has begun, or else a new one.
static Step *open_step(History *history, const char *label, const char *gesture,
                       const char *subject, StepKind kind) {
    bool follows_undo = history->done < history->steps.count;
    while (history->done < history->steps.count) {
        history_drop(history, history->steps.count - 1);
    }
    Step *last = history->done > 0 ? &keel_array_last(&history->steps) : NULL;
    if (last && gesture && !follows_undo && has_text(&last->gesture, gesture) &&
        has_text(&last->subject, subject) && last->kind == kind) {
        return last;
    }
    if (history->steps.count == MAX_STEPS) {
        history_drop(history, 0);
    }
    history->done++;
    Step *step = keel_array_add_zeroed(&history->steps);
    *step = (Step){.label = keel_string(label),
                   .gesture = keel_string(gesture),
                   .subject = keel_string(subject),
                   .kind = kind};
    return step;
}

// An edit is written as its operation, its path and then its value.
static bool set_the_same_place(const KeelString *first, const KeelString *second) {
    size_t value = keel_string_find(first, ",\"value\":", 0);
    return keel_string_starts_with(first, "{\"op\":\"set\"") && value != KEEL_NOT_FOUND &&
           strncmp(first->chars, second->chars, value + 1) == 0;
}

void history_add_live(History *history, StepKind kind, const char *label, const char *gesture,
                      const char *target, KeelStrings *inverses) {
    KeelStrings *edits = &open_step(history, label, gesture, target, kind)->edits;
    for (size_t i = 0; i < inverses->count; i++) {
        // Of a slider's many values, only the one before the drag is needed.
        if (edits->count > 0 && set_the_same_place(&keel_array_last(edits), &inverses->items[i])) {
            keel_string_free(&inverses->items[i]);
        } else {
            keel_array_add(edits, inverses->items[i]);
        }
    }
    keel_array_free(inverses);
}

static Splice splice_between(const KeelString *from, const KeelString *to) {
    size_t shorter = from->length < to->length ? from->length : to->length;
    size_t head = 0, tail = 0;
    while (head < shorter && from->chars[head] == to->chars[head]) {
        head++;
    }
    while (head + tail < shorter &&
           from->chars[from->length - 1 - tail] == to->chars[to->length - 1 - tail]) {
        tail++;
    }
    return (Splice){head, from->length - head - tail,
                    keel_string_substring(to, head, to->length - head - tail)};
}

void splice_apply(Splice *splice, KeelString *text) {
    KeelString removed = keel_string_substring(text, splice->offset, splice->length);
    keel_string_remove(text, splice->offset, splice->length);
    keel_string_insert(text, splice->offset, keel_string_chars(&splice->text));
    splice->length = splice->text.length;
    keel_string_free(&splice->text);
    splice->text = removed;
}

void history_add_content(History *history, const char *label, const char *gesture, const char *file,
                         const KeelString *before, const KeelString *after) {
    Splice *splice = &open_step(history, label, gesture, file, STEP_OF_FILE)->splice;
    KeelString before_gesture = keel_string_copy(before);
    splice_apply(splice, &before_gesture);
    keel_string_free(&splice->text);
    *splice = splice_between(after, &before_gesture);
    keel_string_free(&before_gesture);
}

void history_forget(History *history, unsigned kinds, const char *subject) {
    for (size_t i = history->steps.count; i-- > 0;) {
        const Step *step = &history->steps.items[i];
        if ((step->kind & kinds) && (!subject || has_text(&step->subject, subject))) {
            history_drop(history, i);
        }
    }
}

void history_free(History *history) {
    while (history->steps.count > 0) {
        history_drop(history, history->steps.count - 1);
    }
    keel_array_free(&history->steps);
}
