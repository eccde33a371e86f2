#include "schedule_view.h"

static bool lie_together(const KeelScheduled *a, const KeelScheduled *b, BlockKind kind) {
    return a->is_observer == b->is_observer && a->phase == b->phase &&
           (kind < BLOCK_STAGE || a->stage == b->stage) &&
           (kind < BLOCK_PASS || a->pass == b->pass);
}

bool block_next(Block *block, BlockKind kind, Block outer) {
    block->begin = block->end = block->end ? block->end : outer.begin;
    while (block->end != outer.end && lie_together(block->begin, block->end, kind)) {
        block->end++;
    }
    return block->begin != block->end;
}

const char *block_phase_name(Block phase) {
    return phase.begin->is_observer ? "observers" : keel_phase_name(phase.begin->phase);
}

bool block_is_side_by_side(Block stage) {
    return stage.begin->pass != stage.end[-1].pass;
}

KeelString block_describe_pass(Block pass) {
    static const char *const places[] = {
        [KEEL_THREADING_SPREAD] = "spread over the threads",
        [KEEL_THREADING_ONE_THREAD] = "on one thread",
        [KEEL_THREADING_ENGINE] = "on the engine's thread",
    };
    const KeelScheduled *first = pass.begin;
    KeelString text =
        keel_string_format("%s%s", pass.end - first > 1 ? "fused, " : "", places[first->threading]);
    if (first->why_threading.length > 0) {
        keel_string_append_format(&text, " (%s)", first->why_threading.chars);
    }
    return text;
}

static void append_list(KeelString *text, const char *verb, const KeelString *names, size_t count) {
    for (size_t index = 0; index < count; index++) {
        if (index == 0) {
            keel_string_append_format(text, "%s%s ", text->length > 0 ? "; " : "", verb);
        }
        keel_string_append_format(text, "%s%s", index > 0 ? ", " : "", names[index].chars);
    }
}

KeelString schedule_describe_entry(const KeelScheduled *entry) {
    KeelString text = keel_string(entry->awaits_trait ? "once a trait starts it" : "");
    append_list(&text, "in", &entry->group, entry->group.length > 0);
    append_list(&text, "on", entry->triggers.items, entry->triggers.count);
    append_list(&text, "reads", entry->reads.items, entry->reads.count);
    append_list(&text, "writes", entry->writes.items, entry->writes.count);
    append_list(&text, "after", entry->after.items, entry->after.count);
    return text;
}
