// A recording is a reflected struct, so reading and writing its file takes a call each.
#include "rules.h"

#include <keel/core/platform/file.h>
#include <keel/core/platform/path.h>

static bool parse(Pilot *pilot, KeelError *error) {
    KeelDocument *document = keel_json_parse_file(pilot->replay.chars, error);
    KeelErrors errors = {0};
    bool is_read =
        document && keel_node_read(keel_document_root(document), KEEL_TYPE(Recording),
                                   &pilot->replayed, &(KeelReadDesc){.outer = pilot}, &errors);
    if (errors.count > 0) {
        *error = errors.items[0];
    }
    keel_document_free(document);
    keel_array_free(&errors);
    return is_read;
}

static bool check(const char *path, const Recording *recording, KeelError *error) {
    KeelPlace place = {.file = path};
    for (size_t i = 1; i < recording->turns.count; i++) {
        if (recording->turns.items[i].frame <= recording->turns.items[i - 1].frame) {
            return keel_fail_at(error, KEEL_ERROR_INVALID, place,
                                "turn %zu is out of order; each needs a later frame", i + 1);
        }
    }
    return (recording->level && recording->frames > 0) ||
           keel_fail_at(error, KEEL_ERROR_INVALID, place,
                        "it lacks a level or frames; record a game with --set Pilot.record=FILE");
}

/// A mistyped folder should not come to light only after the game.
static bool check_destination(const char *path, KeelError *error) {
    KeelString folder = keel_path_parent(path);
    bool exists = keel_folder_exists(folder.chars);
    keel_string_free(&folder);
    return exists || keel_fail_at(error, KEEL_ERROR_NOT_FOUND, (KeelPlace){.file = path},
                                  "Pilot.record names a folder that does not exist");
}

KEEL_FUNCTION(override = keel_subsystem_initialize)
static void read_recording(Pilot *pilot, KeelSubsystemCollection *collection) {
    (void)collection;
    KeelError error;
    bool replays = pilot->replay.length > 0, records = pilot->record.length > 0;
    if ((records && !check_destination(pilot->record.chars, &error)) ||
        (replays &&
         !(parse(pilot, &error) && check(pilot->replay.chars, &pilot->replayed, &error)))) {
        keel_engine_fail(keel_engine_of(pilot), &error);
    } else if (replays) {
        keel_engine_quit_after(keel_engine_of(pilot), pilot->replayed.frames);
    }
}

KEEL_FUNCTION(override = keel_subsystem_deinitialize)
static void write_recording(Pilot *pilot) {
    if (pilot->record.length == 0 || pilot->recorded.frames == 0 ||
        keel_engine_failure(keel_engine_of(pilot))) {
        return;
    }
    KeelError error;
    KeelString text = {0};
    keel_json_append_value(&text, KEEL_VALUE_AT(Recording, &pilot->recorded));
    if (!keel_file_write(pilot->record.chars, text.chars, text.length, &error)) {
        keel_engine_fail(keel_engine_of(pilot), &error);
    }
    keel_string_free(&text);
}
