#include "support/program.h"

static const char *hello(void) {
    static const char *copy;
    return copy = copy ? copy : test_copy_project(KEEL_SOURCE "/samples/hello", "hello");
}

static Program run_hello(int exit_code, const char *script) {
    return assert_exits(exit_code, KEEL_COMMAND, "run", hello(), "--headless", "--frames", "120",
                        "--exec", test_write(test_folder(), "my script.lua", script));
}

TEST(exec_changes_the_world_before_the_first_frame) {
    Program game = run_hello(0, "local volcano = keel.world:subsystem(\"Volcano\")\n"
                                "volcano.damage = 50\n"
                                "for entity, velocity in keel.world:query(\"Velocity\") do\n"
                                "  velocity.x = 20\n"
                                "end");
    assert_string_equal(game.output, "1000 victims\n");
}

TEST(a_failing_exec_exits_with_one) {
    Program game =
        run_hello(1, "local function fail()\n keel.subsystem('Volcano').damag = 1\nend\nfail()");
    assert_contains(game.errors, "my script.lua:2: error: Volcano has no member \"damag\"");
    assert_contains(game.errors, "my script.lua:4: in the main chunk");
    assert_contains(run_hello(1, "keel.wait(1)\nerror('late')").errors,
                    "my script.lua:2: error: late");
    assert_contains(run_hello(1, "\nif").errors, "my script.lua:2: error: ");
}

TEST(stubs_have_the_comments_of_the_project) {
    assert_contains(assert_exits(0, KEEL_COMMAND, "lua", "stubs", hello()).output,
                    "--- Hit points left.\n---@field value number\n");
    assert_exits(2, KEEL_COMMAND, "lua", "stub", hello());
}

TEST(the_tools_know_the_types_of_scripts) {
    if (test_size(0, 1) == 0) {
        skip(); // It compiles the plugins for a second project.
    }
    const char *project = test_format("%s/tales", test_folder());
    test_write(project, "project.json",
               "{ \"name\": \"tales\", \"plugins\": [\"lua\", \"items\"] }");
    test_write(project, "scripts/tales.lua",
               "print('loading')\n"
               "keel.class('Bless', 'ItemEffect', { grace = 'double' })\n"
               "keel.fragment('Luck', { value = 'float' })\n"
               "keel.processor('wane', { 'Luck' }, function() end)");
    test_write(project, "content/items.json",
               "{ \"$type\": \"ItemDefinition\", \"id\": \"charm\", \"capabilities\": [\n"
               "  { \"$type\": \"Consumable\", \"effects\": [{ \"$type\": \"Bless\" }] }] }");
    const char *types = assert_exits(0, KEEL_COMMAND, "reflect", project, "--json").output;
    assert_int_equal(types[0], '{');
    assert_contains(types, "\"grace\"");
    assert_contains(types, "\"wane\"");
    assert_contains(assert_exits(0, KEEL_COMMAND, "schema", project, "--out", "-").output,
                    "\"grace\"");
    assert_contains(assert_exits(0, KEEL_COMMAND, "items", "show", project, "charm").output,
                    "Bless");
}

TEST(the_console_answers_each_line_and_lets_frames_pass) {
    Program console = test_start(COMMAND(KEEL_COMMAND, "lua", "repl", hello()),
                                 "volcano = keel.subsystem('Volcano')\n"
                                 "nothing()\n"
                                 "for i = 1, 2 do\n"
                                 "  keel.wait(1)\n"
                                 "end\n"
                                 "volcano.victims, keel.frame.number\n"
                                 "keel.world:spawn('walker').Health");
    console = assert_finishes(1, console);
    assert_string_equal(console.output, "300\t120\nHealth {\"value\":100}\n300 victims\n");
    assert_contains(console.errors, "console:1: error: attempt to call a nil value");
}

TEST(a_package_ships_its_scripts_and_mods) {
    if (test_size(0, 1) == 0) {
        skip(); // It compiles the plugin a second time.
    }
    const char *project = test_folder(), *out = test_format("%s/out", test_folder());
    test_write(project, "project.json", "{ \"name\": \"tale\", \"plugins\": [\"lua\", \"more\"] }");
    test_write(project, "scripts/tale.lua",
               "keel.processor('tell', {}, function() print('once') end)");
    test_write(project, "plugins/more/plugin.json", "{}");
    test_write(project, "plugins/more/scripts/more.lua", "print('upon a time')");
    assert_exits(0, KEEL_COMMAND, "package", project, "--out", out);
    assert_string_equal(
        assert_exits(0, test_format("%s/tale", out), "--headless", "--frames", "1").output,
        "upon a time\nonce\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exec_changes_the_world_before_the_first_frame),
        cmocka_unit_test(a_failing_exec_exits_with_one),
        cmocka_unit_test(stubs_have_the_comments_of_the_project),
        cmocka_unit_test(the_tools_know_the_types_of_scripts),
        cmocka_unit_test(the_console_answers_each_line_and_lets_frames_pass),
        cmocka_unit_test(a_package_ships_its_scripts_and_mods),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
