#include "delivery.h"

#include <keel/core/hash.h>
#include <keel/core/platform/file.h>
#include <keel/core/platform/path.h>
#include <keel/core/set.h>

#include <inttypes.h>
#include <string.h>

#define RECEIPT ".keel-package"
#define RECEIPT_HEADING "# Written by `keel package`, which replaces only these files.\n"

/// Each further line of a receipt is a hash, a space and a path.
enum {
    PATH_COLUMN = 17
};

typedef struct Delivery {
    const char *source, *destination;
    KeelString receipt;
    KeelStrings old_lines, new_lines;
    KEEL_SET(KeelString) own;   ///< The old lines, and once the way is clear the new ones.
    KEEL_SET(KeelString) paths; ///< Those of `new_lines`.
    KeelError *error;
} Delivery;

bool delivery_copy(const char *from, const char *to, KeelError *error) {
    KeelString folder = keel_path_parent(to);
    KeelString bytes = {0};
    bool copied = keel_file_read(from, &bytes, error) && keel_folder_create(folder.chars, error) &&
                  keel_file_write_if_changed(to, bytes.chars, bytes.length, error);
    keel_string_free(&bytes);
    keel_string_free(&folder);
    return copied;
}

/// The line that a receipt would have for the file as it is; empty if it cannot be read.
static KeelString describe(const char *folder, const char *path, KeelError *error) {
    KeelString file = keel_path_join(folder, path);
    KeelString bytes = {0}, line = {0};
    if (keel_file_read(file.chars, &bytes, error)) {
        line = keel_string_format("%016" PRIx64 " %s",
                                  keel_hash_bytes(bytes.chars, bytes.length, 0), path);
    }
    keel_string_free(&bytes);
    keel_string_free(&file);
    return line;
}

static bool holds_own(const Delivery *delivery, const char *path) {
    KeelString line = describe(delivery->destination, path, NULL);
    bool is_own = keel_set_contains(&delivery->own, line);
    keel_string_free(&line);
    return is_own;
}

static bool refuse(const Delivery *delivery, const char *file) {
    return keel_fail_at(delivery->error, KEEL_ERROR_DUPLICATE, (KeelPlace){.file = file},
                        "this is in the package's way, and keel package did not write it as it is "
                        "now; move it, or give --out another folder");
}

/// No delivered path is absolute or has a part that starts with a dot, so none leads outside.
static bool is_sound(const KeelString *line) {
    const char *path = line->length > PATH_COLUMN ? line->chars + PATH_COLUMN : NULL;
    return path && path[0] != '/' && path[0] != '.' && !strstr(path, "/.");
}

static bool read_receipt(Delivery *delivery) {
    const char *path = delivery->receipt.chars;
    if (!keel_file_exists(path)) {
        return true;
    }
    KeelString text = {0};
    bool read = keel_file_read(path, &text, delivery->error) &&
                (keel_string_starts_with(&text, RECEIPT_HEADING) || refuse(delivery, path));
    KeelStrings lines = keel_string_split(&text, "\n");
    for (size_t index = 1; read && index < lines.count; index++) {
        if (is_sound(&lines.items[index])) {
            keel_array_add(&delivery->old_lines, keel_string_copy(&lines.items[index]));
            keel_set_add(&delivery->own, keel_array_last(&delivery->old_lines));
        }
    }
    keel_strings_free(&lines);
    keel_string_free(&text);
    return read;
}

static bool add_source(Delivery *delivery, const char *path) {
    if (strchr(path, '\n')) {
        return keel_fail_at(delivery->error, KEEL_ERROR_INVALID, (KeelPlace){.file = path},
                            "a packaged file cannot have a line break in its name; rename it");
    }
    KeelString line = describe(delivery->source, path, delivery->error);
    if (line.length == 0) {
        return false;
    }
    keel_array_add(&delivery->new_lines, line);
    keel_set_add(&delivery->paths, keel_string_borrow(line.chars + PATH_COLUMN));
    return true;
}

static bool list_source(Delivery *delivery) {
    KeelStrings files = {0};
    bool listed = keel_folder_find_files(delivery->source, NULL, &files, delivery->error);
    for (size_t index = 0; listed && index < files.count; index++) {
        listed = add_source(delivery, files.items[index].chars + strlen(delivery->source) + 1);
    }
    keel_strings_free(&files);
    return listed;
}

/// Whether the file can be written: nothing else has its name, and no file that of its folders.
static bool check_way(const Delivery *delivery, const char *path) {
    KeelString file = keel_path_join(delivery->destination, path);
    bool is_clear = !keel_folder_exists(file.chars) &&
                    (!keel_file_exists(file.chars) || holds_own(delivery, path));
    for (char *slash; is_clear && (slash = strrchr(file.chars, '/'));) {
        *slash = '\0';
        is_clear = !keel_file_exists(file.chars);
    }
    is_clear = is_clear || refuse(delivery, file.chars);
    keel_string_free(&file);
    return is_clear;
}

static bool write_receipt(const Delivery *delivery, const KeelString *lines, size_t count) {
    KeelString text = keel_string(RECEIPT_HEADING);
    for (size_t index = 0; index < count; index++) {
        keel_string_append_format(&text, "%s\n", lines[index].chars);
    }
    bool written =
        keel_file_write(delivery->receipt.chars, text.chars, text.length, delivery->error);
    keel_string_free(&text);
    return written;
}

/// Its folders go too once they are empty, for one in source/ would count as a module.
static bool remove_if_stale(const Delivery *delivery, const char *path) {
    if (keel_set_contains(&delivery->paths, keel_string_borrow(path)) ||
        !holds_own(delivery, path)) {
        return true;
    }
    KeelString file = keel_path_join(delivery->destination, path);
    bool removed = keel_file_remove(file.chars, delivery->error);
    for (char *slash; (slash = strrchr(file.chars + file.length - strlen(path), '/'));) {
        *slash = '\0';
        keel_folder_remove_empty(file.chars);
    }
    keel_string_free(&file);
    return removed;
}

static bool copy_in(const Delivery *delivery, const char *path) {
    KeelString from = keel_path_join(delivery->source, path);
    KeelString to = keel_path_join(delivery->destination, path);
    bool copied = delivery_copy(from.chars, to.chars, delivery->error);
    keel_string_free(&to);
    keel_string_free(&from);
    return copied;
}

static bool for_each_path(const Delivery *delivery, const KeelStrings *lines,
                          bool step(const Delivery *delivery, const char *path)) {
    for (size_t index = 0; index < lines->count; index++) {
        if (!step(delivery, lines->items[index].chars + PATH_COLUMN)) {
            return false;
        }
    }
    return true;
}

/// While files change, the receipt lists both deliveries, so one that is cut short can be repeated.
static bool change_files(Delivery *delivery) {
    for (size_t index = 0; index < delivery->new_lines.count; index++) {
        keel_set_add(&delivery->own, delivery->new_lines.items[index]);
    }
    return keel_folder_create(delivery->destination, delivery->error) &&
           write_receipt(delivery, delivery->own.keys, delivery->own.count) &&
           for_each_path(delivery, &delivery->old_lines, remove_if_stale) &&
           for_each_path(delivery, &delivery->new_lines, copy_in) &&
           write_receipt(delivery, delivery->new_lines.items, delivery->new_lines.count);
}

bool delivery_make(const char *source, const char *destination, KeelError *error) {
    Delivery delivery = {.source = source,
                         .destination = destination,
                         .receipt = keel_path_join(destination, RECEIPT),
                         .error = error};
    bool delivered = read_receipt(&delivery) && list_source(&delivery) &&
                     for_each_path(&delivery, &delivery.new_lines, check_way) &&
                     change_files(&delivery);
    keel_set_free(&delivery.paths);
    keel_set_free(&delivery.own);
    keel_strings_free(&delivery.new_lines);
    keel_strings_free(&delivery.old_lines);
    keel_string_free(&delivery.receipt);
    return delivered;
}
