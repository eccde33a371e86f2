#include "schedule_view.h"

/// A box is known by the place of its first entry in the schedule.
typedef struct Graph {
    KeelString text;
    const KeelScheduled *first;
} Graph;

/// For a label between `<` and `>`, which Graphviz reads as HTML.
static void append_escaped(Graph *graph, const KeelString *words) {
    KeelString escaped = keel_string_copy(words);
    keel_string_replace(&escaped, "&", "&amp;");
    keel_string_replace(&escaped, "<", "&lt;");
    keel_string_replace(&escaped, ">", "&gt;");
    keel_string_replace(&escaped, "\\", "\\\\");
    keel_string_append(&graph->text, keel_string_chars(&escaped));
    keel_string_free(&escaped);
}

/// Adds a line in smaller type, unless it is empty, and frees it.
static void append_note(Graph *graph, KeelString note) {
    if (note.length > 0) {
        keel_string_append(&graph->text, "<font point-size=\"10\" color=\"#444444\">");
        append_escaped(graph, &note);
        keel_string_append(&graph->text, "</font><br align=\"left\"/>");
    }
    keel_string_free(&note);
}

static void append_box(Graph *graph, Block pass) {
    static const char *const colors[] = {
        [KEEL_THREADING_SPREAD] = "#d9f0d3",
        [KEEL_THREADING_ONE_THREAD] = "#fff2c4",
        [KEEL_THREADING_ENGINE] = "#dde6f5",
    };
    keel_string_append_format(&graph->text, "      pass_%td [fillcolor=\"%s\", label=<",
                              pass.begin - graph->first, colors[pass.begin->threading]);
    if (!pass.begin->is_observer) {
        append_note(graph, block_describe_pass(pass));
    }
    if (pass.begin->why_new_pass.length > 0) {
        append_note(graph, keel_string_format("a new pass, as %s", pass.begin->why_new_pass.chars));
    }
    for (const KeelScheduled *entry = pass.begin; entry != pass.end; entry++) {
        keel_string_append(&graph->text, "<b>");
        append_escaped(graph, &entry->name);
        keel_string_append(&graph->text, "</b><br align=\"left\"/>");
        append_note(graph, schedule_describe_entry(entry));
    }
    keel_string_append(&graph->text, ">];\n");
}

static void append_phase(Graph *graph, Block phase) {
    const char *name = block_phase_name(phase);
    keel_string_append_format(&graph->text, "  subgraph cluster_%s {\n    label=\"%s\";\n", name,
                              name);
    for (Block stage = {0}; block_next(&stage, BLOCK_STAGE, phase);) {
        keel_string_append(&graph->text, "    {\n      rank=same;\n");
        for (Block pass = {0}; block_next(&pass, BLOCK_PASS, stage);) {
            append_box(graph, pass);
        }
        keel_string_append(&graph->text, "    }\n");
    }
    keel_string_append(&graph->text, "  }\n");
}

/// Each pass of a stage waits for all those of the stage before. The first arrow says why.
static void append_arrows(Graph *graph, Block before, Block stage) {
    for (Block from = {0}; block_next(&from, BLOCK_PASS, before);) {
        for (Block to = {0}; block_next(&to, BLOCK_PASS, stage);) {
            keel_string_append_format(&graph->text, "  pass_%td -> pass_%td",
                                      from.begin - graph->first, to.begin - graph->first);
            if (from.begin == before.begin && to.begin->why_new_stage.length > 0) {
                keel_string_append(&graph->text, " [label=<  ");
                append_escaped(graph, &to.begin->why_new_stage);
                keel_string_append(&graph->text, "  >]");
            }
            keel_string_append(&graph->text, ";\n");
        }
    }
}

KeelString schedule_dot(const KeelSchedule *schedule) {
    Graph graph = {
        keel_string("digraph schedule {\n"
                    "  graph [fontname=Helvetica, labeljust=l, color=gray];\n"
                    "  node [fontname=Helvetica, fontsize=12, shape=box, style=filled];\n"
                    "  edge [fontname=Helvetica, fontsize=10];\n"),
        schedule->items};
    Block all = {0};
    if (schedule->count > 0) {
        all = (Block){schedule->items, schedule->items + schedule->count};
    }
    for (Block phase = {0}; block_next(&phase, BLOCK_PHASE, all);) {
        append_phase(&graph, phase);
    }
    Block before = {0};
    for (Block stage = {0}; block_next(&stage, BLOCK_STAGE, all) && !stage.begin->is_observer;) {
        append_arrows(&graph, before, stage);
        before = stage;
    }
    keel_string_append(&graph.text, "}\n");
    return graph.text;
}
