#include "support/program.h"

#include <keel/module/project.h>
#include <keel/serial/document.h>

#include <string.h>

static const char *project_with(const char *descriptor) {
    const char *folder = test_folder();
    test_write(folder, "project.json", descriptor);
    return folder;
}

static void add_module(const char *folder, const char *name, const char *descriptor) {
    test_write(folder, test_format("source/%s/module.json", name), descriptor);
}

/// A plugin with one module of its own name.
static void add_plugin(const char *home, const char *name, const char *descriptor) {
    test_write(home, test_format("%s/plugin.json", name), descriptor);
    test_write(home, test_format("%s/source/%s/module.json", name, name), "{}");
}

static const char *module_names(const KeelProject *project) {
    const char *names = "";
    for (size_t index = 0; index < project->modules.count; index++) {
        names = test_format("%s%s ", names, project->modules.items[index].name);
    }
    return names;
}

/// A line for each fault of a project that must be refused, with `folder` left out of its paths.
static const char *faults_of(const char *folder) {
    KeelErrors errors = {0};
    assert_null(keel_project_load(folder, NULL, &errors));
    KeelString text = {0};
    for (size_t index = 0; index < errors.count; index++) {
        const KeelError *error = &errors.items[index];
        keel_string_append_format(&text, "%s:%u: %s\n", error->file, error->line, error->cause);
    }
    keel_string_replace(&text, test_format("%s/", folder), "");
    const char *faults = test_format("%s", keel_string_chars(&text));
    keel_string_free(&text);
    keel_array_free(&errors);
    return faults;
}

TEST(a_project_gives_what_its_descriptors_say) {
    const char *folder = project_with("{\"name\": \"Tide é\", \"$schema\": \"x\",\n"
                                      " \"level\": \"shore\",\n"
                                      " \"position\": \"Spot\",\n"
                                      " \"defaults\": {\"Sea\": {\"depth\": 3}}}");
    add_module(folder, "game", "{\"kind\": \"primary_game\",\n \"libraries\": [\"stb\"]}");
    test_write(folder, "source/notes.txt", "");
    test_write(folder, "source/.cache/index", "");
    KeelProject *project = keel_project_load(folder, NULL, NULL);
    assert_string_equal(project->name, "Tide é");
    assert_string_equal(project->level, "shore");
    assert_int_equal(project->level_place.line, 2);
    assert_string_equal(project->position, "Spot");
    assert_non_null(keel_node_member(project->defaults, "Sea"));
    assert_int_equal(project->content_folders.count, 0);
    assert_string_equal(module_names(project), "game ");
    const KeelProjectModule *game = &project->modules.items[0];
    assert_int_equal(game->kind, KEEL_MODULE_PRIMARY_GAME);
    assert_null(game->plugin);
    assert_string_equal(game->folder, test_format("%s/source/game", folder));
    assert_string_equal(game->libraries.items[0].name, "stb");
    assert_int_equal(game->libraries.items[0].place.line, 2);
    keel_project_free(project);
}

TEST(modules_come_after_their_dependencies_and_otherwise_by_name) {
    const char *folder = project_with("{\"name\": \"p\"}");
    add_module(folder, "ants", "{\"depends\": [\"dirt\", \"crumbs\"]}");
    add_module(folder, "bees", "{}");
    add_module(folder, "crumbs", "{\"depends\": [\"dirt\"]}");
    add_module(folder, "dirt", "{}");
    add_module(folder, "eggs", "{}");
    KeelProject *project = keel_project_load(folder, NULL, NULL);
    assert_string_equal(module_names(project), "bees dirt crumbs ants eggs ");
    keel_project_free(project);
}

TEST(a_plugin_brings_those_it_needs_and_unlisted_ones_stay_out) {
    const char *folder = project_with("{\"name\": \"p\", \"plugins\": [\"boats\"]}");
    const char *engine = test_folder();
    add_module(folder, "a_game", "{}");
    test_write(folder, "plugins/boats/content/x.json", "[]");
    add_plugin(test_format("%s/plugins", folder), "boats", "{\"depends\": [\"water\"]}");
    add_plugin(engine, "boats", "hidden by the project's own, so never read");
    add_plugin(engine, "unlisted", "never read");
    add_plugin(engine, "water", "{\"version\": \"1.0.0\"}");
    test_write(engine, "water/content/x.json", "[]");
    test_write(folder, "content/x.json", "[]");

    KeelProject *project = keel_project_load(folder, engine, NULL);
    assert_string_equal(module_names(project), "water boats a_game ");
    assert_string_equal(project->modules.items[0].plugin, "water");
    assert_string_equal(project->modules.items[2].depends.items[0].name, "boats");
    const KeelString *content = project->content_folders.items;
    assert_int_equal(project->content_folders.count, 3);
    assert_string_equal(content[0].chars, test_format("%s/water/content", engine));
    assert_string_equal(content[1].chars, test_format("%s/plugins/boats/content", folder));
    assert_string_equal(content[2].chars, test_format("%s/content", folder));
    keel_project_free(project);
}

TEST(each_fault_of_project_json_gives_its_line_and_cause) {
    static const char *const cases[][2] = {
        {"{\"name\": \"p\",\n\"levle\": \"a\"}",
         "project.json:2: project.json has no field \"levle\"; did you mean \"level\"?"},
        {"{\"name\": \"p\", \"author\": 1}", "; it takes \"name\", \"level\", \"plugins\""},
        {"\n{}", "project.json:2: the project has no name"},
        {"{\"name\": 7}", "project.json:1: \"name\" must be a string, not a number"},
        {"{\"name\": \"\"}", "\"name\" cannot hold an empty string"},
        {"{\"name\": \"a\\u0000b\"}", "\"name\" cannot hold the character U+0000"},
        {"{\"name\": \"p\", \"plugins\": \"x\"}", "\"plugins\" must be an array, not a string"},
        {"{\"name\": \"p\", \"plugins\": [\n1]}", ":2: each of \"plugins\" must be a string"},
        {"{\"name\": \"p\", \"plugins\": [\"x\",\n\"x\"]}", ":2: \"plugins\" lists \"x\" twice"},
        {"{\"name\": \"p\", \"plugins\": [\"..\"]}", "there is no plugin \"..\""},
        {"{\"name\": \"p\", \"defaults\": []}", "\"defaults\" must be an object, not an array"},
        {"[]", "project.json:1: project.json must hold an object, not an array"},
        {"{\n\"name\": \"p", "project.json:2: "},
    };
    for (size_t index = 0; index < KEEL_COUNT(cases); index++) {
        assert_contains(faults_of(project_with(cases[index][0])), cases[index][1]);
    }
    assert_contains(faults_of(test_folder()), "project.json:0: there is no such file");
    assert_null(keel_project_load(test_folder(), NULL, NULL));
}

TEST(one_load_reports_the_faults_of_every_module) {
    const char *folder = project_with("{\"name\": \"p\"}");
    add_module(folder, "first", "{\"kind\": \"primary_game\"}");
    add_module(folder, "second", "{\n\"kind\": \"primary_game\"}");
    add_module(folder, "odd", "{\"kind\": \"gmae\",\n\"depends\": [\"frist\"]}");
    add_module(folder, "my-game", "{}");
    add_module(folder, "program", "{}");
    test_write(folder, "source/bare/bare.c", "");
    test_write(folder, "source/stray.c", "");
    const char *faults = faults_of(folder);
    assert_contains(faults, "source/second/module.json:2: source/first/module.json is already the "
                            "primary_game module");
    assert_contains(faults, "source/odd/module.json:1: there is no kind \"gmae\"");
    assert_contains(faults, "source/odd/module.json:2: module \"odd\" depends on \"frist\", but "
                            "there is no such module; did you mean \"first\"?");
    assert_contains(faults, "\"my-game\" is not a C identifier");
    assert_contains(faults, "the module name \"program\" is Keel's own");
    assert_contains(faults, "source/bare:0: each folder in source/ is a module");
    assert_contains(faults, "source/stray.c:0: this file belongs to no module");
}

TEST(a_cycle_of_modules_is_printed_without_those_that_only_lead_to_it) {
    const char *folder = project_with("{\"name\": \"p\"}");
    add_module(folder, "a", "{\"depends\": [\"c\"]}");
    add_module(folder, "b", "{\"depends\": [\"c\"]}");
    add_module(folder, "c", "{\n\"depends\": [\"b\"]}");
    assert_string_equal(faults_of(folder),
                        "source/b/module.json:1: modules depend on each other in a cycle: "
                        "b -> c (source/b/module.json:1) -> b (source/c/module.json:2)\n");
    add_module(folder, "c", "{\"depends\": [\"c\"]}");
    assert_contains(faults_of(folder), "cycle: c -> c (source/c/module.json:1)\n");
}

TEST(faults_among_plugins_name_their_descriptors) {
    const char *folder =
        project_with("{\"name\": \"p\", \"plugins\": [\"hen\", \"fox\",\n\"chick\"]}");
    add_module(folder, "game", "{}");
    add_module(folder, "egg", "{}");
    test_write(folder, "plugins/fox/plugin.json", "{\"version\": 1}");
    test_write(folder, "plugins/fox/source/fox/module.json",
               "{\"kind\": \"game\",\n\"depends\": [\"game\"]}");
    const char *home = test_format("%s/plugins", folder);
    add_plugin(home, "hen", "{\"depends\": [\"egg\"]}");
    add_plugin(home, "egg", "{\"depends\": [\"hen\"]}");
    add_plugin(home, "chicks", "{}");
    const char *faults = faults_of(folder);
    assert_contains(faults, "plugins depend on each other in a cycle: egg -> hen "
                            "(plugins/egg/plugin.json:1) -> egg (plugins/hen/plugin.json:1)");
    assert_contains(faults, "project.json:2: there is no plugin \"chick\" in plugins; did you "
                            "mean \"chicks\"?");
    assert_contains(faults, "plugins/fox/plugin.json:1: \"version\" must be a string");
    assert_contains(faults, "module.json:1: a plugin's module must be of the kind \"runtime\"");
    assert_contains(faults, "module.json:2: plugin \"fox\" cannot depend on the project's module");
    assert_contains(faults, "source/egg/module.json:1: plugins/egg/source/egg/module.json is also "
                            "a module called \"egg\"");
}

TEST(a_descriptor_saved_on_windows_reads_the_same) {
    const char *folder = project_with("\xEF\xBB\xBF{\r\n// Ours.\r\n\t\"name\": \"p\",\r\n}\r\n");
    KeelProject *project = keel_project_load(folder, NULL, NULL);
    assert_string_equal(project->name, "p");
    keel_project_free(project);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_project_gives_what_its_descriptors_say),
        cmocka_unit_test(modules_come_after_their_dependencies_and_otherwise_by_name),
        cmocka_unit_test(a_plugin_brings_those_it_needs_and_unlisted_ones_stay_out),
        cmocka_unit_test(each_fault_of_project_json_gives_its_line_and_cause),
        cmocka_unit_test(one_load_reports_the_faults_of_every_module),
        cmocka_unit_test(a_cycle_of_modules_is_printed_without_those_that_only_lead_to_it),
        cmocka_unit_test(faults_among_plugins_name_their_descriptors),
        cmocka_unit_test(a_descriptor_saved_on_windows_reads_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
