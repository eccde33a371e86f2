#include "content/catalogue.h"

#include "session.h"

#include <keel/core/platform/file.h>
#include <keel/core/platform/path.h>

#include <string.h>

const KeelNode *asset_node_at(const KeelNode *root, size_t index) {
    if (root->kind == KEEL_NODE_ARRAY) {
        return index < root->count ? &root->items[index] : NULL;
    }
    return index == 0 ? root : NULL;
}

static void read_json(ContentFile *file, const Draft *draft) {
    if (draft) {
        file->text = keel_string_copy(&draft->text);
    } else if (keel_file_read(file->path.chars, &file->text, NULL) && draft_is_utf16(&file->text)) {
        file->is_writable = false;
        keel_file_read_text(file->path.chars, &file->text, NULL);
    }
    file->document = keel_json_parse(keel_string_chars(&file->text), file->text.length, NULL, NULL);
    const KeelNode *root = file->document ? keel_document_root(file->document) : NULL;
    for (size_t i = 0; root && asset_node_at(root, i); i++) {
        keel_array_add(&file->entries, (Entry){.node = asset_node_at(root, i)});
    }
}

static bool counts(const Draft *draft, const char *only) {
    return draft && draft_is_unsaved(draft) && (!only || strcmp(draft->name.chars, only) == 0);
}

// Takes over `name`.
static void add_file(Catalogue *catalogue, const Drafts *drafts, KeelString name, const char *path,
                     const char *only) {
    KeelString lower = keel_string_copy(&name);
    keel_string_to_lower(&lower);
    ContentFile file = {.name = name,
                        .path = keel_path_absolute(path),
                        .is_json = keel_string_ends_with(&lower, ".json"),
                        .is_writable = !drafts_objection(drafts, name.chars)};
    keel_string_free(&lower);
    const Draft *draft = drafts_find(drafts, name.chars);
    if (file.is_json) {
        read_json(&file, counts(draft, only) ? draft : NULL);
    }
    keel_array_add(&catalogue->files, file);
}

// `plugin` is null for the project's own folder.
static void add_folder(Catalogue *catalogue, const Drafts *drafts, const char *folder,
                       const char *plugin, const char *only) {
    KeelStrings paths = {0};
    keel_folder_find_files(folder, NULL, &paths, NULL);
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i].chars, *name = path + strlen(folder) + 1;
        if (keel_content_is_file(path)) {
            add_file(catalogue, drafts,
                     plugin ? keel_string_format("plugin:%s/%s", plugin, name) : keel_string(name),
                     path, only);
        }
    }
    keel_strings_free(&paths);
}

static void add_files(Catalogue *catalogue, const Request *request, const char *only) {
    const Drafts *drafts = &request->session->drafts;
    const KeelProject *project = keel_engine_project(request->engine);
    if (!project) {
        return;
    }
    add_folder(catalogue, drafts, drafts->folder.chars, NULL, only);
    for (size_t i = 0; i < drafts->list.count; i++) {
        const Draft *draft = &drafts->list.items[i];
        if (counts(draft, only) && !keel_file_exists(draft->path.chars)) {
            add_file(catalogue, drafts, keel_string_copy(&draft->name), draft->path.chars, only);
        }
    }
    for (size_t i = 0; i < project->plugins.count; i++) {
        KeelString folder = keel_path_join(project->plugins.items[i].folder, "content");
        add_folder(catalogue, drafts, folder.chars, project->plugins.items[i].name, only);
        keel_string_free(&folder);
    }
}

ContentFile *catalogue_file_at(Catalogue *catalogue, const char *path) {
    ContentFile **known =
        keel_map_find_or_add(&catalogue->by_loaded_path, keel_string_borrow(path));
    if (!*known) {
        KeelString resolved = keel_path_absolute(path ? path : "");
        for (size_t i = 0; !*known && i < catalogue->files.count; i++) {
            if (keel_string_equal(&catalogue->files.items[i].path, &resolved)) {
                *known = &catalogue->files.items[i];
            }
        }
        keel_string_free(&resolved);
    }
    return *known;
}

bool node_starts_by(const KeelNode *node, KeelPlace place) {
    KeelPlace start = keel_node_key_place(node);
    return start.line < place.line || (start.line == place.line && start.column <= place.column);
}

size_t file_entry_at(const ContentFile *file, KeelPlace place) {
    size_t low = 0, high = file->document ? file->entries.count : 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (node_starts_by(file->entries.items[middle].node, place)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 ? low - 1 : KEEL_NOT_FOUND;
}

static void note_source(void *context, const KeelAsset *asset, const KeelNode *node) {
    ContentFile *file = catalogue_file_at(context, node->file);
    if (!file) {
        return;
    }
    size_t index = file_entry_at(file, keel_node_place(node));
    if (!file->is_json) {
        keel_array_add(&file->entries, (Entry){.asset = (KeelAsset *)asset});
    } else if (index != KEEL_NOT_FOUND) {
        file->entries.items[index].asset = (KeelAsset *)asset;
    }
}

Catalogue catalogue_load(Request *request, const char *only) {
    const Drafts *drafts = &request->session->drafts;
    Catalogue catalogue = {0};
    add_files(&catalogue, request, only);
    KEEL_ARRAY(KeelContentDraft) texts = {0};
    for (size_t i = 0; i < drafts->list.count; i++) {
        const Draft *draft = &drafts->list.items[i];
        if (counts(draft, only)) {
            keel_array_add(&texts, (KeelContentDraft){draft->path.chars, draft->text});
        }
    }
    KeelContentTrialDesc desc = {texts.items, texts.count, note_source, &catalogue};
    catalogue.trial = keel_engine_try_content(request->engine, &desc, &catalogue.errors);
    keel_array_free(&texts);
    return catalogue;
}

void catalogue_free(Catalogue *catalogue) {
    for (size_t i = 0; i < catalogue->files.count; i++) {
        ContentFile *file = &catalogue->files.items[i];
        keel_string_free(&file->name);
        keel_string_free(&file->path);
        keel_string_free(&file->text);
        keel_document_free(file->document);
        keel_array_free(&file->entries);
    }
    keel_array_free(&catalogue->files);
    keel_array_free(&catalogue->errors);
    keel_map_free(&catalogue->by_loaded_path);
    keel_content_trial_free(catalogue->trial);
}

const ContentFile *catalogue_find(Request *request, const Catalogue *catalogue, const char *name,
                                  size_t index) {
    for (size_t i = 0; i < catalogue->files.count; i++) {
        const ContentFile *file = &catalogue->files.items[i];
        if (strcmp(file->name.chars, name) == 0 && index < file->entries.count) {
            return file;
        }
    }
    refuse(request, STATUS_NOT_FOUND, "the project's content has no asset %zu in a file \"%s\"",
           index, name);
    return NULL;
}

Slot entry_slot(const Entry *entry) {
    Slot slot = slot_of_object(entry->asset);
    slot.node = entry->node;
    return slot;
}
