// xgettext reads the C and Lua, and merges in the entries that are written here.
#include "text_template.h"

#include "content_texts.h"

#include <keel/core/log.h>
#include <keel/core/platform/path.h>
#include <keel/core/platform/process.h>

#include <string.h>

static const char *const plain_keywords[] = {"-kKEEL_TEXT",
                                             "-kKEEL_TEXT_IN:1c,2",
                                             "-kKEEL_TEXT_PLURAL:1,2",
                                             "-kKEEL_TEXT_PLURAL_IN:1c,2,3",
                                             "-k_",
                                             "-kkeel.translate",
                                             "-kkeel.text",
                                             "-kkeel.text_in:1c,2",
                                             "-kkeel.text_plural:1,2",
                                             NULL};

/// xgettext has no place for the source of a key, so it is fetched as a plural.
static const char *const keyed_keywords[] = {"-kKEEL_TEXT_KEYED:1c,2,3", NULL};

static void append_quoted(KeelString *entries, const char *label, const KeelString *string) {
    KeelString escaped = keel_string_copy(string);
    keel_string_replace(&escaped, "\\", "\\\\");
    keel_string_replace(&escaped, "\"", "\\\"");
    keel_string_replace(&escaped, "\n", "\\n");
    keel_string_replace(&escaped, "\r", "\\r");
    keel_string_append_format(entries, "%s \"%s\"\n", label, keel_string_chars(&escaped));
    keel_string_free(&escaped);
}

static void append_entry(KeelString *entries, const FoundText *found) {
    KeelTextParts parts = keel_text_parts(&found->text);
    keel_string_append(entries, "\n");
    if (parts.key.length > 0) {
        append_quoted(entries, "#. Source:", &parts.source);
    }
    if (found->place.length > 0 && !strpbrk(found->place.chars, "\r\n")) {
        keel_string_append_format(entries, "#: %s\n", found->place.chars);
    }
    if (parts.context.length > 0) {
        append_quoted(entries, "msgctxt", &parts.context);
    }
    append_quoted(entries, "msgid", parts.key.length > 0 ? &parts.key : &parts.source);
    if (parts.plural.length > 0) {
        append_quoted(entries, "msgid_plural", &parts.plural);
    }
    keel_string_append(entries, parts.plural.length > 0 ? "msgstr[0] \"\"\nmsgstr[1] \"\"\n"
                                                        : "msgstr \"\"\n");
}

/// Turns the false plural of each keyed entry into a comment.
static void append_keyed_entries(KeelString *entries, const KeelString *extracted) {
    static const char plural_label[] = "\nmsgid_plural ";
    KeelStrings blocks = keel_string_split(extracted, "\n\n");
    for (const KeelString *block = blocks.items; block < blocks.items + blocks.count; block++) {
        size_t plural = keel_string_find(block, plural_label, 0);
        if (plural != KEEL_NOT_FOUND) {
            size_t start = plural + strlen(plural_label);
            size_t end = keel_string_find(block, "\nmsgstr[0]", start);
            KeelString source = keel_string_substring(block, start, end - start);
            keel_string_replace(&source, "\"\n\"", "");
            keel_string_append_format(entries, "\n#. Source: %s\n%.*s\nmsgstr \"\"\n", source.chars,
                                      (int)plural, block->chars);
            keel_string_free(&source);
        }
    }
    keel_strings_free(&blocks);
}

static bool find_sources(const KeelProject *project, KeelStrings *paths, KeelError *error) {
    static const char *const parts[] = {"source", "scripts", "plugins"};
    bool found = true;
    for (size_t index = 0; found && index < KEEL_COUNT(parts); index++) {
        KeelString folder = keel_path_join(project->origin.folder, parts[index]);
        found = !keel_folder_exists(folder.chars) ||
                keel_folder_find_files(folder.chars, NULL, paths, error);
        keel_string_free(&folder);
    }
    return found;
}

static bool is_code(const KeelString *path) {
    return keel_string_ends_with(path, ".c") || keel_string_ends_with(path, ".h") ||
           keel_string_ends_with(path, ".lua");
}

/// Appends what xgettext makes of the project's code and of the templates in `more`.
static bool extract(const KeelProject *project, const char *const *keywords, const Words *more,
                    KeelString *output, KeelError *error) {
    static const char *const common[] = {
        "xgettext",  "--output=-", "--from-code=UTF-8",          "--force-po",
        "--no-wrap", "-k",         "--add-comments=TRANSLATORS:"};
    KeelStrings paths = {0};
    bool ok = find_sources(project, &paths, error);
    Words arguments = {0};
    keel_array_append(&arguments, common, KEEL_COUNT(common));
    for (; *keywords; keywords++) {
        keel_array_add(&arguments, *keywords);
    }
    for (size_t index = 0; index < paths.count; index++) {
        if (is_code(&paths.items[index])) {
            keel_array_add(&arguments, path_within_project(project, paths.items[index].chars));
        }
    }
    keel_array_append(&arguments, more->items, more->count);
    keel_array_add(&arguments, NULL);
    KeelProcessDesc desc = {arguments.items, project->origin.folder, KEEL_PROCESS_CAPTURE,
                            .captured = output};
    int exit_code = 0;
    ok = ok &&
         (keel_process_run(&desc, &exit_code, NULL) ||
          keel_fail(error, KEEL_ERROR_NOT_FOUND,
                    "xgettext could not be started; install the package gettext")) &&
         (exit_code == 0 ||
          keel_fail(error, KEEL_ERROR_INVALID, "xgettext failed; the cause is above"));
    keel_array_free(&arguments);
    keel_strings_free(&paths);
    return ok;
}

/// Writes a template for xgettext to merge, under the name `name` in the project.
static bool write_part(const KeelProject *project, const char *name, KeelString *entries,
                       KeelError *error) {
    keel_string_insert(entries, 0,
                       "msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=UTF-8\\n\"\n");
    KeelString path = keel_path_join(project->origin.folder, name);
    bool written = keel_file_write(path.chars, entries->chars, entries->length, error);
    keel_string_free(&path);
    return written;
}

static bool make_template(const KeelProject *project, const FoundTexts *found, KeelString *whole,
                          KeelError *error) {
    const char *parts[] = {"build/content.pot", "build/keyed.pot"};
    KeelString content = {0}, extracted = {0}, keyed = {0};
    bool ok = write_part(project, parts[0], &content, error) &&
              extract(project, keyed_keywords, &(Words){parts, 1, 0}, &extracted, error);
    keel_string_clear(&content);
    for (size_t index = 0; index < found->count; index++) {
        append_entry(&content, &found->values[index]);
    }
    append_keyed_entries(&keyed, &extracted);
    ok = ok && write_part(project, parts[0], &content, error) &&
         write_part(project, parts[1], &keyed, error) &&
         extract(project, plain_keywords, &(Words){parts, 2, 0}, whole, error);
    keel_string_free(&keyed);
    keel_string_free(&extracted);
    keel_string_free(&content);
    return ok;
}

/// Without its date, a template changes only when its texts do.
static void tidy_header(KeelString *whole) {
    size_t date = keel_string_find(whole, "\"POT-Creation-Date:", 0);
    if (date != KEEL_NOT_FOUND) {
        keel_string_remove(whole, date, keel_string_find(whole, "\n", date) + 1 - date);
    }
    keel_string_replace(whole, "text/plain; charset=CHARSET", "text/plain; charset=UTF-8");
}

bool text_template_write(const Options *options, const BuiltProject *built) {
    FoundTexts found = {0};
    if (!content_texts_find(built->project, built->modules, &found)) {
        found_texts_free(&found);
        return false;
    }
    KeelString path = options->template_path
                          ? keel_string(options->template_path)
                          : keel_path_join(options->folder, "content/text/messages.pot");
    KeelString folder = keel_path_parent(path.chars);
    KeelString whole = {0};
    KeelError error;
    bool written = make_template(built->project, &found, &whole, &error);
    tidy_header(&whole);
    written = written && keel_folder_create(keel_string_chars(&folder), &error) &&
              keel_file_write_if_changed(path.chars, whole.chars, whole.length, &error);
    if (written) {
        keel_log(KEEL_LOG_INFO, "wrote %s", path.chars);
    } else {
        keel_error_log(&error);
    }
    keel_string_free(&whole);
    keel_string_free(&folder);
    keel_string_free(&path);
    found_texts_free(&found);
    return written;
}
