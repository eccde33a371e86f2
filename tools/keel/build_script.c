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

static bool append_module(KeelString *script, const KeelProjectModule *module, KeelError *error) {
    keel_string_append_format(script, "\nkeel_add_module(module_%s NAME %s\n  FOLDER", module->name,
                              module->name);
    append_argument(script, module->folder);
    for (size_t index = 0; index < module->depends.count; index++) {
        keel_string_append_format(script, "%s module_%s", index == 0 ? "\n  DEPENDS" : "",
                                  module->depends.items[index].name);
    }
    if (!cmake_path_check(module->folder, error) ||
        !append_sources(script, module->folder, error)) {
        return false;
    }
    keel_string_append(script, ")\n");
    append_setup(script, module);
    append_libraries(script, module);
    return true;
}

bool build_script_write(const KeelProject *project, const char *path, KeelError *error) {
    KeelString script = keel_string("# Written by `keel build` from the project's descriptors.\n");
    bool written = true;
    for (size_t index = 0; written && index < project->modules.count; index++) {
        written = append_module(&script, &project->modules.items[index], error);
    }
    written = written && keel_file_write_if_changed(path, script.chars, script.length, error);
    keel_string_free(&script);
    return written;
}
