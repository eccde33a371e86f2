// What happens when the world ends, whether or not all have arrived: summary, report and picture.
#include "crowd.h"

#include <keel/core/platform/file.h>

#include <inttypes.h>
#include <stdio.h>

static void print_summary(const Crowd *crowd) {
    printf("%d of %d agents arrived in %" PRIu64 " frames, and the crowd walked %.0f cells\n",
           crowd->arrived, crowd->agents, keel_world_frame(keel_world_of(crowd))->number,
           keel_exact_sum_value(&crowd->distance));
    if (crowd->stranded > 0) {
        printf("%d had no way to their goal\n", crowd->stranded);
    }
}

static bool write_report(const Crowd *crowd, const char *path, KeelError *error) {
    KeelString text = keel_string("row,distance\n");
    for (size_t i = 0; i < crowd->rows.count; i++) {
        const Row *row = &crowd->rows.items[i];
        keel_string_append_format(&text, "%zu,", i);
        if (!keel_entity_equal(row->first_agent, KEEL_NO_ENTITY)) {
            keel_string_append_format(&text, "%.4f", row->distance);
        }
        keel_string_append_char(&text, '\n');
    }
    bool written = keel_file_write(path, text.chars, text.length, error);
    keel_string_free(&text);
    return written;
}

KEEL_FUNCTION(override = keel_subsystem_deinitialize)
static void crowd_deinitialize(Crowd *crowd) {
    if (crowd->rows.count == 0 || keel_world_of(crowd)->rank > 0) {
        return; // It never started, or another process of a cluster reports.
    }
    print_summary(crowd);
    // Subsystems start in order of name and end in reverse, so the city is still there.
    const City *city = keel_world_subsystem(keel_world_of(crowd), City);
    KeelError error = {0};
    if (crowd->report.length > 0 && !write_report(crowd, crowd->report.chars, &error)) {
        keel_engine_fail(keel_engine_of(crowd), &error);
    }
    if (crowd->picture.length > 0 && !write_picture(city, crowd->picture.chars, &error)) {
        keel_engine_fail(keel_engine_of(crowd), &error);
    }
}
