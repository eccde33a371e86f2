#include "schedule_view.h"

static void append_entries(KeelString *text, Block block, const char *indent) {
    for (const KeelScheduled *entry = block.begin; entry != block.end; entry++) {
        KeelString details = schedule_describe_entry(entry);
        keel_string_append_format(text, "%s%s%s%s\n", indent, entry->name.chars,
                                  details.length > 0 ? ": " : "", keel_string_chars(&details));
        keel_string_free(&details);
    }
}

static void append_pass(KeelString *text, Block pass) {
    KeelString how = block_describe_pass(pass);
    keel_string_append_format(text, "    pass %u, %s", pass.begin->pass + 1, how.chars);
    keel_string_free(&how);
    if (pass.begin->why_new_pass.length > 0) {
        keel_string_append_format(text, "; not fused with pass %u, as %s", pass.begin->pass,
                                  pass.begin->why_new_pass.chars);
    }
    keel_string_append_char(text, '\n');
    append_entries(text, pass, "      ");
}

static void append_stage(KeelString *text, Block stage) {
    keel_string_append_format(text, "  stage %u%s", stage.begin->stage + 1,
                              block_is_side_by_side(stage) ? ", its passes side by side" : "");
    if (stage.begin->why_new_stage.length > 0) {
        keel_string_append_format(text, "; waits, as %s", stage.begin->why_new_stage.chars);
    }
    keel_string_append_char(text, '\n');
    for (Block pass = {0}; block_next(&pass, BLOCK_PASS, stage);) {
        append_pass(text, pass);
    }
}

KeelString schedule_text(const KeelSchedule *schedule) {
    if (schedule->count == 0) {
        return keel_string("no processor or observer runs\n");
    }
    KeelString text = {0};
    Block all = {schedule->items, schedule->items + schedule->count};
    for (Block phase = {0}; block_next(&phase, BLOCK_PHASE, all);) {
        keel_string_append_format(&text, "%s%s\n", text.length > 0 ? "\n" : "",
                                  block_phase_name(phase));
        if (phase.begin->is_observer) {
            append_entries(&text, phase, "  ");
            continue;
        }
        for (Block stage = {0}; block_next(&stage, BLOCK_STAGE, phase);) {
            append_stage(&text, stage);
        }
    }
    return text;
}
