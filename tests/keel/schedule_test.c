#include "support/program.h"

#include <keel/core/platform/process.h>

static const char *pipeline;

#define schedule(exit_code, ...) assert_exits(exit_code, KEEL_COMMAND, "schedule", __VA_ARGS__)

static int build_pipeline(void **state) {
    (void)state;
    pipeline = test_copy_project(KEEL_SOURCE "/tests/keel/pipeline", "pipeline");
    assert_exits(0, KEEL_COMMAND, "build", pipeline);
    return 0;
}

TEST(the_outline_gives_the_order_the_threads_and_the_reasons) {
    Program outline = schedule(0, pipeline);
    assert_string_equal(
        outline.output,
        "input\n"
        "  stage 1\n"
        "    pass 1, on the engine's thread (its phase is outside the frame)\n"
        "      game.steer: writes Speed\n"
        "\n"
        "pre_physics\n"
        "  stage 1\n"
        "    pass 1, fused, spread over the threads\n"
        "      game.accelerate: in Motion; writes Speed\n"
        "      game.move: in Motion; reads Speed; writes Position; after game.accelerate\n"
        "  stage 2, its passes side by side; waits, as pursue is ordered after move\n"
        "    pass 2, spread over the threads; not fused with pass 1, as pursue reads other "
        "entities' Position, which move writes\n"
        "      game.pursue: reads Position; writes Gap; after game.move\n"
        "    pass 3, on one thread (it writes Score); not fused with pass 2, as tally is not "
        "spread over chunks\n"
        "      game.tally: reads Prize; writes Score\n"
        "\n"
        "frame_end\n"
        "  stage 1\n"
        "    pass 1, on the engine's thread (it is a class, which spreads its own queries)\n"
        "      Referee\n"
        "\n"
        "observers\n"
        "  game.count_prize: on add Prize; writes Score\n"
        "  game.forfeit: once a trait starts it; on remove Prize; writes Score\n");
    assert_string_equal(outline.errors, "");
}

TEST(a_cycle_is_printed_in_place_of_the_schedule) {
    Program cycle = schedule(1, pipeline, "--dot", "--set=Referee.phase=KEEL_PHASE_PRE_PHYSICS",
                             "--set=Referee.before=accelerate", "--set=Referee.after=pursue");
    assert_contains(cycle.errors,
                    "group Motion runs after Referee runs after pursue runs after group Motion");
    assert_string_equal(cycle.output, "");
}

TEST(an_observer_cannot_be_named_in_the_order_of_a_phase) {
    assert_contains(schedule(1, pipeline, "--set=Referee.after=count_prize").errors,
                    "runs after 'count_prize', which is an observer");
}

TEST(the_graph_has_an_arrow_from_each_pass_to_those_of_the_next_stage) {
    assert_contains(schedule(0, pipeline, "--dot").output,
                    "  pass_0 -> pass_1;\n"
                    "  pass_1 -> pass_3 [label=<  pursue is ordered after move  >];\n"
                    "  pass_1 -> pass_4;\n"
                    "  pass_3 -> pass_5;\n"
                    "  pass_4 -> pass_5;\n"
                    "}\n");
}

TEST(graphviz_draws_the_graph_and_names_stay_text) {
    KeelString dot = keel_process_find_program("dot");
    bool is_installed = dot.length > 0;
    keel_string_free(&dot);
    if (!is_installed) {
        print_message("this test needs Graphviz\n");
        skip();
    }
    const char *graph = schedule(0, pipeline, "--dot", "--set=Referee.group=<b>&\"é\\N").output;
    Program drawing = assert_finishes(0, test_start(COMMAND("dot", "-Tsvg"), graph));
    assert_string_equal(drawing.errors, "");
    assert_contains(drawing.output, ">game.accelerate<");
    assert_contains(drawing.output, ">in &lt;b&gt;&amp;&quot;é\\N<");
}

TEST(a_project_without_processors_has_an_empty_schedule) {
    const char *empty = test_folder();
    test_write(empty, "project.json", "{\"name\": \"empty\"}");
    test_write(empty, "source/game/module.json", "{\"kind\": \"primary_game\"}");
    test_write(empty, "source/game/game.c", "int nothing;\n");
    assert_string_equal(schedule(0, empty).output, "no processor or observer runs\n");
    assert_contains(schedule(0, empty, "--dot").output, "fontsize=10];\n}\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_outline_gives_the_order_the_threads_and_the_reasons),
        cmocka_unit_test(a_cycle_is_printed_in_place_of_the_schedule),
        cmocka_unit_test(an_observer_cannot_be_named_in_the_order_of_a_phase),
        cmocka_unit_test(the_graph_has_an_arrow_from_each_pass_to_those_of_the_next_stage),
        cmocka_unit_test(graphviz_draws_the_graph_and_names_stay_text),
        cmocka_unit_test(a_project_without_processors_has_an_empty_schedule),
    };
    return cmocka_run_group_tests(tests, build_pipeline, NULL);
}
