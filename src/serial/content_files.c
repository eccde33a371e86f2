#include "serial/content_files.h"

#include "serial/asset_batch.h"
#include "serial/baked_file.h"
#include "serial/po_file.h"
#include "serial/spelling.h"
#include "serial/table.h"

#include <keel/core/platform/file.h>
#include <keel/core/platform/path.h>
#include <keel/serial/json.h>

#include <string.h>

typedef enum Format {
    FORMAT_UNKNOWN,
    FORMAT_JSON,
    FORMAT_TABLE,
    FORMAT_BAKED,
    FORMAT_PO,
} Format;

static Format format_by_name(const char *path) {
    KeelString ending = keel_string(strrchr(keel_path_name(path), '.'));
    keel_string_to_lower(&ending);
    const char *text = keel_string_chars(&ending);
    Format format = strcmp(text, ".json") == 0                               ? FORMAT_JSON
                    : strcmp(text, ".csv") == 0 || strcmp(text, ".tsv") == 0 ? FORMAT_TABLE
                    : strcmp(text, ".baked") == 0                            ? FORMAT_BAKED
                    : strcmp(text, ".po") == 0                               ? FORMAT_PO
                                                                             : FORMAT_UNKNOWN;
    keel_string_free(&ending);
    return format;
}

static Format format_by_contents(const char *path) {
    KeelString contents = {0};
    keel_file_read_text(path, &contents, NULL);
    const char *text = keel_string_chars(&contents);
    char first = text[strspn(text, " \t\r\n")];
    Format format = keel_string_starts_with(&contents, KEEL_BAKED_MAGIC) ? FORMAT_BAKED
                    : strchr("[{/", first)                               ? FORMAT_JSON
                                                                         : FORMAT_TABLE;
    keel_string_free(&contents);
    return format;
}

bool keel_content_is_file(const char *path) {
    return format_by_name(path) != FORMAT_UNKNOWN;
}

static void report_as_it_is(KeelReader *reader, const KeelError *error) {
    keel_report_error(&reader->report, error, (KeelPlace){error->file, error->line, error->column});
}

static const KeelContentDraft *find_draft(const KeelContentDesc *desc, const char *path) {
    const KeelContentDraft *found = NULL;
    KeelString wanted = desc->draft_count ? keel_path_absolute(path) : (KeelString){0};
    for (size_t i = 0; !found && i < desc->draft_count; i++) {
        KeelString drafted = keel_path_absolute(desc->drafts[i].path);
        found = keel_string_equal(&drafted, &wanted) ? &desc->drafts[i] : NULL;
        keel_string_free(&drafted);
    }
    keel_string_free(&wanted);
    return found;
}

// What follows `folder` in `path`, for the caller to free; empty if it lies elsewhere.
static KeelString path_below(const char *folder, const char *path) {
    KeelString prefix = keel_path_absolute(folder), rest = keel_path_absolute(path);
    keel_string_append_char(&prefix, '/');
    keel_string_remove(&rest, 0,
                       keel_string_starts_with(&rest, prefix.chars) ? prefix.length : SIZE_MAX);
    keel_string_free(&prefix);
    return rest;
}

static int compare_paths(const void *left, const void *right) {
    return keel_string_compare(left, right);
}

static void add_new_drafts(const KeelContentDesc *desc, const char *folder, KeelStrings *paths) {
    for (size_t i = 0; i < desc->draft_count; i++) {
        KeelString name = path_below(folder, desc->drafts[i].path);
        if (name.length > 0 && !keel_file_exists(desc->drafts[i].path)) {
            keel_array_add(paths, keel_path_join(folder, name.chars));
            keel_array_sort(paths, compare_paths);
        }
        keel_string_free(&name);
    }
}

static bool is_in_a_folder(const KeelContentDesc *desc, const char *path) {
    bool found = false;
    for (size_t i = 0; !found && i < desc->folder_count; i++) {
        KeelString name = path_below(desc->folders[i], path);
        found = name.length > 0;
        keel_string_free(&name);
    }
    return found;
}

static void open_file(KeelReader *reader, const KeelContentDesc *desc, const char *path,
                      size_t layer, KeelContentFiles *files) {
    Format format = keel_content_is_file(path) ? format_by_name(path) : format_by_contents(path);
    KeelError error = {0};
    KeelContentFile file = {.layer = layer};
    const KeelContentDraft *draft = find_draft(desc, path);
    if (draft) {
        file.document =
            keel_json_parse(keel_string_chars(&draft->text), draft->text.length, path, &error);
    } else if (format == FORMAT_BAKED) {
        file.baked = keel_baked_open(path, &error);
    } else if (format == FORMAT_PO) {
        // Each plugin may have its own pl.po.
        const char *within =
            layer < desc->folder_count ? path + strlen(desc->folders[layer]) : path;
        KeelString id = keel_string_format("%zu:%s", layer, within + (*within == '/'));
        file.document = keel_po_parse_file(path, id.chars, &error);
        keel_string_free(&id);
    } else if (format == FORMAT_TABLE) {
        file.document = keel_table_parse_file(reader, path, desc->table_type, &error);
    } else {
        file.document = keel_json_parse_file(path, &error);
    }
    if (file.document || file.baked) {
        keel_array_add(files, file);
    } else if (error.code != KEEL_OK) {
        report_as_it_is(reader, &error);
    }
}

KeelContentFiles keel_content_files_open(KeelReader *reader, const KeelContentDesc *desc) {
    KeelContentFiles files = {0};
    for (size_t layer = 0; layer < desc->folder_count; layer++) {
        const char *folder = desc->folders[layer];
        KeelError error;
        KeelStrings paths = {0};
        if (keel_folder_exists(folder) && !keel_folder_find_files(folder, NULL, &paths, &error)) {
            report_as_it_is(reader, &error);
        }
        add_new_drafts(desc, folder, &paths);
        for (size_t i = 0; i < paths.count; i++) {
            if (keel_content_is_file(paths.items[i].chars)) {
                open_file(reader, desc, paths.items[i].chars, layer, &files);
            }
        }
        keel_strings_free(&paths);
    }
    for (size_t i = 0; i < desc->file_count; i++) {
        open_file(reader, desc, desc->files[i], desc->folder_count + i, &files);
    }
    for (size_t i = 0; i < desc->draft_count; i++) {
        if (!is_in_a_folder(desc, desc->drafts[i].path)) {
            open_file(reader, desc, desc->drafts[i].path, desc->folder_count + desc->file_count,
                      &files);
        }
    }
    return files;
}

typedef KEEL_ARRAY(const KeelNode *) Overrides;

static void declare_plain_assets(KeelReader *reader, const KeelNode *root, Overrides *overrides) {
    bool is_list = root->kind == KEEL_NODE_ARRAY;
    for (uint32_t i = 0; i < (is_list ? root->count : 1) && !keel_report_is_full(&reader->report);
         i++) {
        const KeelNode *node = is_list ? &root->items[i] : root;
        if (keel_node_member(node, KEEL_OVERRIDE_KEY)) {
            keel_array_add(overrides, node);
        } else {
            keel_batch_declare(reader, node);
        }
    }
}

// A layer's overrides come last, so that the names of its files do not decide what they can reach.
void keel_content_files_declare(KeelReader *reader, const KeelContentFiles *files) {
    Overrides overrides = {0};
    for (size_t i = 0; i < files->count; i++) {
        const KeelContentFile *file = &files->items[i];
        if (file->baked) {
            keel_baked_declare(reader, file->baked);
        } else {
            declare_plain_assets(reader, keel_document_root(file->document), &overrides);
        }
        if (i + 1 == files->count || file[1].layer != file->layer) {
            for (size_t next = 0; next < overrides.count; next++) {
                keel_batch_declare(reader, overrides.items[next]);
            }
            keel_array_clear(&overrides);
        }
    }
    keel_array_free(&overrides);
}

void keel_content_files_free(KeelContentFiles *files) {
    for (size_t i = 0; i < files->count; i++) {
        keel_document_free(files->items[i].document);
        keel_baked_free(files->items[i].baked);
    }
    keel_array_free(files);
}
