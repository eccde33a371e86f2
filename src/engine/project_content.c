#include "engine/project_content.h"

#include "engine/reloader.h"

typedef KEEL_ARRAY(const char *) Texts;

static Texts borrow_texts(const KeelStrings *strings) {
    Texts texts = {0};
    for (size_t i = 0; strings && i < strings->count; i++) {
        keel_array_add(&texts, keel_string_chars(&strings->items[i]));
    }
    return texts;
}

KeelProject *keel_project_reopen(const Engine *state, KeelErrors *errors) {
    if (!state->project) {
        keel_errors_add(errors, KEEL_ERROR_INVALID, (KeelPlace){0},
                        "this engine has no project, and so no content");
        return NULL;
    }
    KeelProjectDesc origin = state->project->origin;
    if (state->reloader) { // The working folder may have changed since the start.
        origin.folder = state->reloader->project.chars;
        origin.engine_plugins = state->reloader->engine_plugins.chars;
    }
    return keel_project_open(&origin, errors);
}

bool keel_project_load_content(const KeelProject *project, const KeelStrings *settings,
                               KeelContentDesc desc, KeelErrors *errors) {
    Texts folders = borrow_texts(project ? &project->content_folders : NULL);
    Texts setting_texts = borrow_texts(settings);
    desc.folders = folders.items;
    desc.folder_count = folders.count;
    desc.defaults = project ? project->defaults : NULL;
    desc.settings = setting_texts.items;
    desc.setting_count = setting_texts.count;
    bool ok = keel_content_load(&desc, errors);
    keel_array_free(&setting_texts);
    keel_array_free(&folders);
    return ok;
}
