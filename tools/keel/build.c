#include "build.h"

#include "build_script.h"
#include "build_tool.h"
#include "cmake_path.h"
#include "game.h"
#include "installation.h"

#include <keel/core/log.h>
#include <keel/core/platform/file.h>
#include <keel/core/platform/path.h>
#include <keel/core/platform/process.h>
#include <keel/core/suggest.h>

#include <inttypes.h>
#include <string.h>

/// One build. Its paths are absolute, and fit for CMake.
typedef struct Build {
    const char *name;
    const Options *options;
    KeelString target; ///< Empty for all.
    KeelString project, prefix, output;
    KeelStrings paths; ///< What `path_in` has handed out.
} Build;

static const char *path_in(Build *build, const KeelString *folder, const char *name) {
    keel_array_add(&build->paths, keel_path_join(folder->chars, name));
    return keel_array_last(&build->paths).chars;
}

/// What CMake fixes when it first configures a folder, and never looks at again.
static KeelString describe_surroundings(const Build *build) {
    static const char *const variables[] = {"CC", "CFLAGS", "LDFLAGS", "PKG_CONFIG_PATH"};
    KeelString command = keel_path_of_executable();
    KeelString text = keel_string_format("project %s\nkeel %s %" PRIu64 "\n", build->project.chars,
                                         build->prefix.chars,
                                         keel_file_modified_time(keel_string_chars(&command)));
    for (size_t index = 0; index < KEEL_COUNT(variables); index++) {
        const char *value = keel_environment_get(variables[index]);
        keel_string_append_format(&text, "%s=%s\n", variables[index], value ? value : "");
    }
    keel_string_free(&command);
    return text;
}

static KeelProject *open_project(const char *folder, const char *engine_plugins,
                                 const Options *options, KeelErrors *errors) {
    KeelProjectDesc desc = {folder, engine_plugins, options->plugins.items, options->plugins.count};
    return keel_project_open(&desc, errors);
}

static bool write_script(Build *build, KeelError *error) {
    KeelErrors errors = {0};
    KeelProject *project =
        open_project(build->project.chars, path_in(build, &build->prefix, INSTALLED_PLUGINS),
                     build->options, &errors);
    if (!project) {
        *error = keel_array_at(&errors, 0);
        keel_array_free(&errors);
        return false;
    }
    bool written = build_script_write(project, build->project.chars, build->options,
                                      path_in(build, &build->output, "modules.cmake"), error);
    keel_project_free(project);
    return written;
}

static bool configure_afresh(Build *build, KeelError *error) {
    const char *output = build->output.chars;
    keel_log(KEEL_LOG_INFO, "configuring %s", build->name);
    return build_tool_run(ARGUMENTS("cmake", "-E", "rm", "-rf", output), error) &&
           keel_folder_create(output, error) && write_script(build, error) &&
           build_tool_configure(path_in(build, &build->prefix, INSTALLED_CMAKE_PROJECT), output,
                                build->options->debug ? "Debug" : "Release", error);
}

/// A folder that was copied, moved or made by another Keel would build the wrong files, so only one
/// whose stamp matches is kept. The stamp comes last, in case configuring is cut short.
static bool configure(Build *build, KeelError *error) {
    const char *stamp_path = path_in(build, &build->output, "made_for.txt");
    KeelString stamp = {0};
    KeelString wanted = describe_surroundings(build);
    bool configured;
    if (keel_file_read(stamp_path, &stamp, NULL) && keel_string_equal(&stamp, &wanted) &&
        keel_file_exists(path_in(build, &build->output, "build.ninja"))) {
        configured = write_script(build, error);
    } else {
        configured = configure_afresh(build, error) &&
                     keel_file_write(stamp_path, wanted.chars, wanted.length, error);
    }
    keel_string_free(&wanted);
    keel_string_free(&stamp);
    return configured;
}

/// Editors look for the compilation database in `build/` itself.
static bool publish_compile_commands(Build *build, KeelError *error) {
    KeelString text = {0};
    bool published =
        !keel_file_read(path_in(build, &build->output, "compile_commands.json"), &text, NULL) ||
        keel_file_write_if_changed(path_in(build, &build->project, "build/compile_commands.json"),
                                   text.chars, text.length, error);
    keel_string_free(&text);
    return published;
}

static bool compile(Build *build, KeelError *error) {
    bool compiled = build_tool_compile(build->output.chars, build->target.chars, error);
    // Code that does not compile needs the editor's help most.
    return publish_compile_commands(build, error) && compiled;
}

/// The lock lasts until the libraries are loaded, so that another run cannot relink them midway.
static bool build_and_load(Build *build, BuiltProject *built, KeelError *error) {
    const Options *options = build->options;
    build->output = keel_string_format("%s/build/%s%s", build->project.chars,
                                       options->debug ? "debug" : "release",
                                       options->monolithic ? "-monolithic" : "");
    built->output = keel_string_copy(&build->output);
    built->libraries = keel_path_join(build->output.chars, "lib");
    if (options->out) {
        build->target = build_script_bundle_target(built->program);
    }
    if (!keel_folder_create(path_in(build, &build->project, "build"), error)) {
        return false;
    }
    built->lock = keel_file_lock(path_in(build, &build->project, "build/lock"), error);
    if (!built->lock || !configure(build, error) || !compile(build, error)) {
        return false;
    }
    if (options->monolithic || options->out || built->program) {
        return true;
    }
    built->modules = keel_modules_load(built->project, built->libraries.chars, error);
    keel_file_unlock(built->lock);
    built->lock = NULL;
    return built->modules != NULL;
}

static bool choose_program(const char *name, BuiltProject *built, KeelError *error) {
    KeelSuggestion suggestion = {.wanted = name};
    for (size_t index = 0; index < built->project->modules.count; index++) {
        const KeelProjectModule *module = &built->project->modules.items[index];
        if (module->kind == KEEL_MODULE_APPLICATION) {
            keel_suggestion_consider(&suggestion, module->name);
            built->program = strcmp(module->name, name) == 0 ? module : built->program;
        }
    }
    return built->program || keel_fail(error, KEEL_ERROR_NOT_FOUND,
                                       "no module of the kind \"application\" is called \"%s\"%s",
                                       name, keel_suggestion_text(&suggestion));
}

bool build_project(const Options *options, BuiltProject *built) {
    const char *folder = options->folder;
    KeelErrors errors = {0};
    built->engine_plugins = installation_path(INSTALLED_PLUGINS);
    built->project = open_project(folder, built->engine_plugins.chars, options, &errors);
    log_errors(&errors);
    if (!built->project) {
        return false;
    }
    KeelError error;
    KeelString prefix = installation_path("");
    Build build = {.name = built->project->name, .options = options};
    bool succeeded = (!options->program || choose_program(options->program, built, &error)) &&
                     cmake_path_of_folder(folder, &build.project, &error) &&
                     cmake_path_of_folder(prefix.chars, &build.prefix, &error) &&
                     build_and_load(&build, built, &error);
    if (!succeeded) {
        keel_error_log(&error);
    }
    keel_strings_free(&build.paths);
    keel_string_free(&build.target);
    keel_string_free(&build.output);
    keel_string_free(&build.prefix);
    keel_string_free(&build.project);
    keel_string_free(&prefix);
    return succeeded;
}

bool build_again(const Options *options, const BuiltProject *built, KeelError *error) {
    KeelString prefix = installation_path("");
    Build build = {.name = built->project->name, .options = options, .output = built->output};
    bool found = cmake_path_of_folder(options->folder, &build.project, error) &&
                 cmake_path_of_folder(prefix.chars, &build.prefix, error);
    KeelFileLock *lock =
        found ? keel_file_lock(path_in(&build, &build.project, "build/lock"), error) : NULL;
    bool succeeded = lock && write_script(&build, error) && compile(&build, error);
    keel_file_unlock(lock);
    keel_strings_free(&build.paths);
    keel_string_free(&build.prefix);
    keel_string_free(&build.project);
    keel_string_free(&prefix);
    return succeeded;
}

void built_project_free(BuiltProject *built) {
    keel_modules_unload(built->modules);
    keel_file_unlock(built->lock);
    keel_project_free(built->project);
    keel_string_free(&built->output);
    keel_string_free(&built->libraries);
    keel_string_free(&built->engine_plugins);
}
