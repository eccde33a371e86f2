#include "module/module_descriptor.h"

#include "module/dependency_order.h"

#include <keel/core/platform/file.h>
#include <keel/core/platform/path.h>
#include <keel/core/suggest.h>

#include <string.h>

static const char *const kind_names[] = {
    [KEEL_MODULE_RUNTIME] = "runtime",
    [KEEL_MODULE_GAME] = "game",
    [KEEL_MODULE_PRIMARY_GAME] = "primary_game",
    [KEEL_MODULE_APPLICATION] = "application",
    NULL,
};

/// In the order of `KeelModuleUse`, after its first.
static const char *const use_names[] = {"development", "editor", NULL};

static const char *const unity_names[] = {"auto", "on", "off", NULL};

static const char *const phase_names[] = {
    "earliest",     "post_config",      "pre_default", "default",
    "post_default", "post_engine_init", "none",        NULL};

static bool is_identifier(const char *name) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    return name[strspn(name, allowed)] == '\0' && (name[0] < '0' || name[0] > '9');
}

static void check_name(ProjectReader *reader, const KeelProjectModule *module) {
    if (!is_identifier(module->name)) {
        keel_errors_add(&reader->errors, KEEL_ERROR_INVALID, module->place,
                        "a module is named after its folder, and \"%s\" is not a C identifier; "
                        "rename the folder",
                        module->name);
    } else if (strcmp(module->name, "keel") == 0 || strcmp(module->name, "program") == 0) {
        keel_errors_add(&reader->errors, KEEL_ERROR_INVALID, module->place,
                        "the module name \"%s\" is Keel's own; rename the folder", module->name);
    }
}

static void check_sole_primary(ProjectReader *reader, KeelPlace place) {
    for (size_t index = 0; index < reader->project->modules.count; index++) {
        const KeelProjectModule *other = &reader->project->modules.items[index];
        if (other->kind == KEEL_MODULE_PRIMARY_GAME) {
            keel_errors_add(&reader->errors, KEEL_ERROR_DUPLICATE, place,
                            "%s is already the primary_game module; make one of them \"game\"",
                            other->place.file);
            return;
        }
    }
}

static KeelModuleKind read_kind(ProjectReader *reader, const KeelNode *root, const char *plugin) {
    KeelModuleKind kind =
        keel_descriptor_choice(reader, root, "kind", kind_names, KEEL_MODULE_RUNTIME);
    if (kind == KEEL_MODULE_RUNTIME) {
        return kind;
    }
    KeelPlace place = keel_node_place(keel_node_member(root, "kind"));
    if (plugin) {
        keel_errors_add(&reader->errors, KEEL_ERROR_INVALID, place,
                        "a plugin's module must be of the kind \"runtime\", not \"%s\"",
                        kind_names[kind]);
        return KEEL_MODULE_RUNTIME;
    }
    if (kind == KEEL_MODULE_PRIMARY_GAME) {
        check_sole_primary(reader, place);
    }
    return kind;
}

static KeelModuleUse read_use(ProjectReader *reader, const KeelNode *root, KeelModuleKind kind) {
    const KeelNode *only = keel_node_member(root, "only");
    if (!only) {
        return KEEL_USE_ALWAYS;
    }
    if (kind == KEEL_MODULE_PRIMARY_GAME) {
        keel_errors_add(&reader->errors, KEEL_ERROR_INVALID, keel_node_key_place(only),
                        "the primary_game module is always shipped; remove \"only\"");
    }
    return KEEL_USE_DEVELOPMENT + keel_descriptor_choice(reader, root, "only", use_names, 0);
}

static KeelUnity read_unity(ProjectReader *reader, const KeelNode *root) {
    const KeelNode *unity = keel_node_member(root, "unity");
    if (unity && unity->kind == KEEL_NODE_BOOL) {
        return unity->text[0] == 't' ? KEEL_UNITY_ON : KEEL_UNITY_OFF;
    }
    return keel_descriptor_choice(reader, root, "unity", unity_names, KEEL_UNITY_AUTO);
}

static void read_depends(ProjectReader *reader, const KeelNode *root, KeelProjectModule *module) {
    module->depends = keel_descriptor_names(reader, root, "depends");
    module->private_depends = keel_descriptor_names(reader, root, "private_depends");
    for (size_t index = 0; index < module->private_depends.count; index++) {
        KeelMention hidden = module->private_depends.items[index];
        if (keel_mentions_contain(&module->depends, hidden.name)) {
            keel_errors_add(&reader->errors, KEEL_ERROR_DUPLICATE, hidden.place,
                            "\"%s\" is in both \"depends\" and \"private_depends\"; remove one",
                            hidden.name);
        } else {
            keel_array_add(&module->depends, hidden);
        }
    }
}

/// A dependency that nobody wrote must not start a module early, or ship one.
static bool may_depend_unasked(const KeelProjectModule *module, const KeelProjectModule *other) {
    return module->kind != KEEL_MODULE_APPLICATION && other->use <= module->use &&
           other->phase != KEEL_LOADING_NONE && other->phase <= module->phase;
}

static void depend_on_plugins(const KeelProject *project, KeelProjectModule *module,
                              const KeelMentions *plugins) {
    for (size_t index = 0; index < plugins->count; index++) {
        KeelMention plugin = plugins->items[index];
        for (size_t position = 0; position < project->modules.count; position++) {
            const KeelProjectModule *other = &project->modules.items[position];
            if (other->plugin && strcmp(other->plugin, plugin.name) == 0 &&
                may_depend_unasked(module, other) &&
                !keel_mentions_contain(&module->depends, other->name)) {
                keel_array_add(&module->depends, (KeelMention){other->name, plugin.place});
            }
        }
    }
}

static bool has_plugin(const KeelProject *project, const char *name) {
    for (size_t index = 0; index < project->plugins.count; index++) {
        if (strcmp(project->plugins.items[index].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool has_its_plugins(ProjectReader *reader, const KeelNode *root) {
    KeelMentions wanted = keel_descriptor_names(reader, root, "with_plugins");
    bool has_all = true;
    for (size_t index = 0; index < wanted.count; index++) {
        has_all &= has_plugin(reader->project, wanted.items[index].name);
    }
    keel_array_free(&wanted);
    return has_all;
}

static void read_module(ProjectReader *reader, const char *folder, const char *plugin,
                        const KeelMentions *needed_plugins) {
    static const char *const keys[] = {"kind", "phase", "depends",   "private_depends",
                                       "only", "unity", "libraries", "with_plugins",
                                       NULL};
    KeelProjectModule module = {.name = keel_path_name(folder), .folder = folder, .plugin = plugin};
    module.place.file = keel_descriptor_keep(reader, keel_path_join(folder, "module.json"));
    if (!keel_file_exists(module.place.file)) {
        keel_errors_add(&reader->errors, KEEL_ERROR_NOT_FOUND, (KeelPlace){.file = folder},
                        "each folder in source/ is a module, and this one has no module.json; "
                        "add one that holds { \"kind\": \"%s\" }",
                        kind_names[plugin ? KEEL_MODULE_RUNTIME : KEEL_MODULE_GAME]);
        return;
    }
    const KeelNode *root = keel_descriptor_open(reader, folder, "module.json", keys);
    if (root) {
        module.place = keel_node_place(root);
    }
    if (!has_its_plugins(reader, root)) {
        return;
    }
    const KeelProjectModule *namesake = keel_project_find_module(reader->project, module.name);
    if (namesake) {
        keel_errors_add(&reader->errors, KEEL_ERROR_DUPLICATE, module.place,
                        "%s is also a module called \"%s\"; rename one of the folders",
                        namesake->place.file, module.name);
        return;
    }
    check_name(reader, &module);
    module.kind = read_kind(reader, root, plugin);
    module.phase = keel_descriptor_choice(reader, root, "phase", phase_names, KEEL_LOADING_DEFAULT);
    module.use = read_use(reader, root, module.kind);
    module.unity = read_unity(reader, root);
    read_depends(reader, root, &module);
    module.libraries = keel_descriptor_names(reader, root, "libraries");
    depend_on_plugins(reader->project, &module, needed_plugins);
    keel_array_add(&reader->project->modules, module);
}

void keel_module_descriptors_read(ProjectReader *reader, const char *folder, const char *plugin,
                                  const KeelMentions *needed_plugins) {
    const char *source = keel_descriptor_keep(reader, keel_path_join(folder, "source"));
    KeelStrings names = {0};
    KeelError error;
    if (keel_folder_exists(source) && !keel_folder_list(source, &names, &error)) {
        keel_array_add(&reader->errors, error);
    }
    for (size_t index = 0; index < names.count; index++) {
        const KeelString *name = &names.items[index];
        if (keel_string_starts_with(name, ".")) {
            continue;
        }
        const char *path = keel_descriptor_keep(reader, keel_path_join(source, name->chars));
        if (keel_folder_exists(path)) {
            read_module(reader, path, plugin, needed_plugins);
        } else if (keel_string_ends_with(name, ".c")) {
            keel_errors_add(&reader->errors, KEEL_ERROR_INVALID, (KeelPlace){.file = path},
                            "this file belongs to no module; move it into a module's folder");
        }
    }
    keel_strings_free(&names);
}

static void check_dependency(ProjectReader *reader, const KeelProjectModule *module,
                             KeelMention wanted) {
    const KeelProject *project = reader->project;
    const KeelProjectModule *found = keel_project_find_module(project, wanted.name);
    if (!found) {
        KeelSuggestion suggestion = {.wanted = wanted.name};
        for (size_t index = 0; index < project->modules.count; index++) {
            keel_suggestion_consider(&suggestion, project->modules.items[index].name);
        }
        keel_errors_add(&reader->errors, KEEL_ERROR_NOT_FOUND, wanted.place,
                        "module \"%s\" depends on \"%s\", but there is no such module%s",
                        module->name, wanted.name,
                        suggestion.best
                            ? keel_suggestion_text(&suggestion)
                            : "; if it is a plugin's, enable the plugin in project.json");
    } else if (module->plugin && !found->plugin) {
        keel_errors_add(&reader->errors, KEEL_ERROR_INVALID, wanted.place,
                        "plugin \"%s\" cannot depend on the project's module \"%s\"; move what "
                        "they share into a plugin",
                        module->plugin, wanted.name);
    } else if (found->kind == KEEL_MODULE_APPLICATION) {
        keel_errors_add(&reader->errors, KEEL_ERROR_INVALID, wanted.place,
                        "%s makes \"%s\" an application, which nothing can depend on; move what "
                        "they share into a module of its own",
                        found->place.file, wanted.name);
    } else if (found->use > module->use) {
        const char *use = use_names[found->use - KEEL_USE_DEVELOPMENT];
        keel_errors_add(&reader->errors, KEEL_ERROR_INVALID, wanted.place,
                        "%s has \"only\": \"%s\", so module \"%s\" cannot depend on it; give this "
                        "one the same, or remove the dependency",
                        found->place.file, use, module->name);
    }
}

void keel_module_descriptors_resolve(ProjectReader *reader) {
    KeelProject *project = reader->project;
    Dependants dependants = {0};
    for (size_t index = 0; index < project->modules.count; index++) {
        const KeelProjectModule *module = &project->modules.items[index];
        for (size_t position = 0; position < module->depends.count; position++) {
            check_dependency(reader, module, module->depends.items[position]);
        }
        keel_array_add(&dependants, (Dependant){module->name, &module->depends});
    }
    DependencyOrder order = keel_dependency_order(&dependants, "modules", &reader->errors);
    KEEL_TYPEOF(project->modules) sorted = {0};
    for (size_t index = 0; index < order.count; index++) {
        keel_array_add(&sorted, keel_array_at(&project->modules, order.items[index]));
    }
    keel_array_free(&project->modules);
    project->modules = sorted;
    keel_array_free(&order);
    keel_array_free(&dependants);
}
