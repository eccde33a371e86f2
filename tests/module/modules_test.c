#include "support/program.h"

#include <keel/core/log.h>
#include <keel/module/modules.h>
#include <keel/reflect/markers.h>

#include <dlfcn.h>
#include <unistd.h>

static const char *logged;
static KEEL_ARRAY(KeelProject *) projects; ///< They outlast their sets.

static void record(void *context, KeelLogLevel level, const char *line) {
    (void)context, (void)level;
    logged = test_format("%s%s; ", logged, line);
}

static const char *take_log(void) {
    const char *taken = logged;
    logged = "";
    return taken;
}

/// A module that called this in place of its own would show it in the log.
KEEL_API const char *base_owner(void) {
    return "the program";
}

KEEL_STARTUP()
static void start_host(void) {
    keel_log(KEEL_LOG_INFO, "host.start");
}

KEEL_SHUTDOWN()
static void stop_host(void) {
    keel_log(KEEL_LOG_INFO, "host.stop");
}

/// Loads a project of the module `base` and one that depends on it.
static KeelModules *load(const char *dependant, const char *libraries, KeelError *error) {
    const char *folder = test_folder();
    test_write(folder, "project.json", "{\"name\": \"p\"}");
    test_write(folder, "source/base/module.json", "{}");
    test_write(folder, test_format("source/%s/module.json", dependant),
               "{\"depends\": [\"base\"]}");
    KeelProject *project = keel_project_load(folder, NULL, NULL);
    KeelModules *modules = keel_modules_load(project, libraries, error);
    keel_array_add(&projects, project);
    take_log();
    return modules;
}

TEST(hooks_run_dependencies_first_and_stop_in_reverse) {
    KeelModules *modules = load("arch", LIBRARIES, NULL);
    assert_int_equal(keel_modules_count(modules), 2);
    assert_string_equal(keel_modules_at(modules, 1)->name, "arch");
    keel_modules_stop(modules);
    assert_string_equal(take_log(), "");
    keel_modules_start(modules);
    assert_string_equal(take_log(), "host.start; base.first sees Stone; base.second; arch.begin; ");
    keel_modules_unload(modules);
    assert_string_equal(take_log(), "arch.stop; base.stop; host.stop; ");
    assert_null(keel_type_find("Arch"));
}

TEST(a_module_keeps_its_symbols_to_itself) {
    KeelModules *modules = load("arch", LIBRARIES, NULL);
    assert_non_null(modules);
    assert_null(dlsym(RTLD_DEFAULT, "keel_module_arch"));
    keel_modules_unload(modules);
}

TEST(two_sets_share_a_module_until_both_let_go) {
    KeelModules *first = load("arch", LIBRARIES, NULL);
    KeelModules *second = load("arch", LIBRARIES, NULL);
    assert_ptr_equal(keel_modules_at(first, 1), keel_modules_at(second, 1));
    keel_modules_unload(first);
    assert_non_null(keel_type_find("Arch"));
    keel_modules_unload(second);
    assert_null(keel_type_find("Arch"));
}

TEST(a_set_does_not_start_the_modules_of_another) {
    KeelModules *other = load("arch", LIBRARIES, NULL);
    KeelModules *bare = keel_modules_load(NULL, NULL, NULL);
    assert_int_equal(keel_modules_count(bare), 0);
    keel_modules_start(bare);
    assert_string_equal(take_log(), "host.start; ");
    keel_modules_unload(bare);
    keel_modules_unload(other);
}

TEST(a_linked_module_needs_no_library_and_starts_in_its_turn) {
    KeelModules *modules = load("test", LIBRARIES, NULL);
    keel_modules_start(modules);
    assert_string_equal(take_log(), "base.first sees Stone; base.second; host.start; ");
    keel_modules_unload(modules);
    assert_non_null(keel_function_find("test.start_host", NULL));
}

TEST(a_missing_library_leaves_nothing_loaded) {
    KeelError error;
    assert_null(load("absent", LIBRARIES, &error));
    assert_contains(error.file, "keel_module_absent.so");
    assert_null(keel_type_find("Stone"));
}

TEST(a_library_without_the_entry_point_is_refused) {
    const char *folder = test_folder();
    assert_exits(0, "cp", test_format("%s/keel_module_base.so", LIBRARIES), folder);
    assert_int_equal(symlink("keel_module_base.so", test_format("%s/keel_module_arch.so", folder)),
                     0);
    KeelError error;
    assert_null(load("arch", folder, &error));
    assert_contains(error.cause, "does not export keel_module_arch");
}

TEST(starting_twice_panics) {
    KeelModules *modules = keel_modules_load(NULL, NULL, NULL);
    keel_modules_start(modules);
    assert_panics("already started", keel_log_set_sink((KeelLogSink){0});
                  keel_modules_start(modules));
    keel_modules_unload(modules);
}

int main(void) {
    take_log();
    keel_log_set_sink((KeelLogSink){.write = record});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hooks_run_dependencies_first_and_stop_in_reverse),
        cmocka_unit_test(a_module_keeps_its_symbols_to_itself),
        cmocka_unit_test(two_sets_share_a_module_until_both_let_go),
        cmocka_unit_test(a_set_does_not_start_the_modules_of_another),
        cmocka_unit_test(a_linked_module_needs_no_library_and_starts_in_its_turn),
        cmocka_unit_test(a_missing_library_leaves_nothing_loaded),
        cmocka_unit_test(a_library_without_the_entry_point_is_refused),
        cmocka_unit_test(starting_twice_panics),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    while (projects.count > 0) {
        keel_project_free(keel_array_pop(&projects));
    }
    keel_array_free(&projects);
    return failures;
}
