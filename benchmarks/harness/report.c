#include "harness/report.h"

#include <keel/core/platform/file.h>

#include <stdio.h>

static const char *unit_of(const BenchRow *row) {
    return row->unit ? row->unit : "ns";
}

void bench_print_heading(void) {
    printf("%-20s %10s %10s %-5s %6s %6s %-5s  %s\n", "row", "Keel", "peer", "unit", "ratio",
           "goal", "", "against");
}

void bench_print_result(const BenchResult *result) {
    const BenchRow *row = result->row;
    double ratio = result->peer / result->keel;
    printf("%-20s %10.3f %10.3f %-5s %6.2f %6.2f %-5s  %s\n", row->name, result->keel, result->peer,
           unit_of(row), ratio, row->goal, ratio >= row->goal ? "met" : "SHORT", row->peer_name);
}

void bench_print_gap(const BenchRow *row, const char *reason) {
    printf("%-20s %-34s %6.2f %-5s  %s\n", row->name, reason, row->goal, "", row->peer_name);
}

static void append_text(KeelString *json, const char *key, const char *text) {
    keel_string_append_format(json, "\"%s\": \"", key);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ') {
            keel_string_append_format(json, "\\u%04x", (unsigned)*text);
        } else {
            keel_string_append_char(json, *text);
        }
    }
    keel_string_append_char(json, '"');
}

bool bench_write_json(const char *path, const BenchResult *results, size_t count,
                      KeelError *error) {
    KeelString json = keel_string("[");
    for (size_t i = 0; i < count; i++) {
        keel_string_append(&json, i == 0 ? "\n  {" : ",\n  {");
        append_text(&json, "name", results[i].row->name);
        keel_string_append(&json, ", ");
        append_text(&json, "unit", unit_of(results[i].row));
        keel_string_append_format(&json, ", \"keel\": %.6g, \"peer\": %.6g, ", results[i].keel,
                                  results[i].peer);
        append_text(&json, "peer_name", results[i].row->peer_name);
        keel_string_append(&json, "}");
    }
    keel_string_append(&json, "\n]\n");
    bool written = keel_file_write(path, json.chars, json.length, error);
    keel_string_free(&json);
    return written;
}
