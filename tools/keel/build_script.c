#include "build_script.h"

#include "cmake_path.h"

#include <keel/core/platform/file.h>

#include <string.h>

static void append_argument(KeelString *script, const char *text) {
    keel_string_append(script, " \"");
    for (; *text; text++) {
        if (strchr("\\\"$", *text)) {
            keel_string_append_char(script, '\\');
        }
        keel_string_append_char(script, *text);
    }
    keel_string_append_char(script, '"');
}

/// Listing the files here, and not by a glob in CMake, leaves an idle build nothing to run.
static bool append_sources(KeelString *script, const char *folder, KeelError *error) {
    KeelStrings paths = {0};
    bool listed = keel_folder_find_files(folder, NULL, &paths, error);
    keel_string_append(script, "\n  SOURCES");
    for (size_t index = 0; listed && index < paths.count; index++) {
        const KeelString *path = &paths.items[index];
        if (keel_string_ends_with(path, ".c") || keel_string_ends_with(path, ".h")) {
            listed = cmake_path_check(path->chars, error);
            keel_string_append(script, "\n   ");
            append_argument(script, path->chars);
        }
    }
    keel_strings_free(&paths);
    return listed;
}

static void append_libraries(KeelString *script, const KeelProjectModule *module) {
    for (size_t index = 0; index < module->libraries.count; index++) {
        KeelMention library = module->libraries.items[index];
        KeelString place = keel_string_format("%s:%u:%u", library.place.file, library.place.line,
                                              library.place.column);
        keel_string_append_format(script, "keel_module_link_library(module_%s", module->name);
        append_argument(script, library.name);
        append_argument(script, place.chars);
        keel_string_append(script, ")\n");
        keel_string_free(&place);
    }
}

static void append_setup(KeelString *script, const KeelProjectModule *module) {
    KeelString setup = keel_string_format("%s/module.cmake", module->folder);
    if (keel_file_exists(setup.chars)) {
        keel_string_append_format(script, "set(KEEL_MODULE module_%s)\ninclude(", module->name);
        append_argument(script, setup.chars);
        keel_string_append(script, ")\n");
    }
    keel_string_free(&setup);
}

static bool is_private(const KeelProjectModule *module, const char *dependency) {
    for (size_t index = 0; index < module->private_depends.count; index++) {
        if (strcmp(module->private_depends.items[index].name, dependency) == 0) {
            return true;
        }
    }
    return false;
}

static bool append_module(KeelString *script, const KeelProjectModule *module, KeelError *error) {
    static const char *const unity[] = {
        [KEEL_UNITY_AUTO] = "auto", [KEEL_UNITY_ON] = "on", [KEEL_UNITY_OFF] = "off"};
    keel_string_append_format(script, "\nkeel_add_%s(module_%s NAME %s UNITY %s\n  FOLDER",
                              module->kind == KEEL_MODULE_APPLICATION ? "program" : "module",
                              module->name, module->name, unity[module->unity]);
    append_argument(script, module->folder);
    for (size_t index = 0; index < module->depends.count; index++) {
        const char *name = module->depends.items[index].name;
        keel_string_append_format(script, "\n  %s module_%s",
                                  is_private(module, name) ? "PRIVATE_DEPENDS" : "DEPENDS", name);
    }
    if (!cmake_path_check(module->folder, error) ||
        !append_sources(script, module->folder, error)) {
        return false;
    }
    keel_string_append(script, ")\n");
    append_setup(script, module);
    append_libraries(script, module);
    if (module->kind == KEEL_MODULE_APPLICATION) {
        keel_string_append_format(script, "keel_add_bundle(module_%s)\n", module->name);
    }
    return true;
}

/// Ends a call with the game's modules, up to those of the use `widest`.
static void end_with_modules(KeelString *script, const KeelProject *project, KeelModuleUse widest) {
    for (size_t index = 0; index < project->modules.count; index++) {
        const KeelProjectModule *module = &project->modules.items[index];
        if (module->kind != KEEL_MODULE_APPLICATION && module->use <= widest) {
            keel_string_append_format(script, " module_%s", module->name);
        }
    }
    keel_string_append(script, ")\n");
}

static void append_games(KeelString *script, const KeelProject *project, const char *folder,
                         bool monolithic) {
    keel_string_append(script, "\nkeel_add_game(keel_shipped_game \"\"");
    end_with_modules(script, project, KEEL_USE_ALWAYS);
    keel_string_append(script, "keel_add_bundle(keel_shipped_game");
    end_with_modules(script, project, KEEL_USE_ALWAYS);
    if (monolithic) {
        keel_string_append(script, "keel_add_game(keel_game");
        append_argument(script, folder);
        end_with_modules(script, project, KEEL_USE_EDITOR);
    }
}

KeelString build_script_bundle_target(const KeelProjectModule *program) {
    return program ? keel_string_format("bundle_module_%s", program->name)
                   : keel_string("bundle_keel_shipped_game");
}

bool build_script_write(const KeelProject *project, const char *folder, const Options *options,
                        const char *path, KeelError *error) {
    KeelString script = keel_string_format(
        "# Written by `keel build` from the project's descriptors.\n"
        "set(KEEL_MONOLITHIC %s)\nset(KEEL_UNITY %s)\n",
        options->monolithic ? "ON" : "OFF", options->unity ? options->unity : "auto");
    bool written = true;
    for (size_t index = 0; written && index < project->modules.count; index++) {
        written = append_module(&script, &project->modules.items[index], error);
    }
    append_games(&script, project, folder, options->monolithic);
    written = written && keel_file_write_if_changed(path, script.chars, script.length, error);
    keel_string_free(&script);
    return written;
}
