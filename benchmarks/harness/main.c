#include "harness/measure.h"
#include "harness/registry.h"
#include "harness/report.h"

#include <keel/core/number.h>

#include <stdio.h>
#include <string.h>

static const char usage[] =
    "usage: keel_bench [--group GROUP] [--row NAME] [--json FILE] [--runs N] [--here NAME]\n"
    "\n"
    "  --group GROUP  measure only the rows of a group\n"
    "  --row NAME     measure only one row\n"
    "  --json FILE    also write the figures to a file\n"
    "  --runs N       runs for each side; by default 5 to 500, as fit in two seconds\n"
    "  --here NAME    measure one row in this very process, for a profiler or a debugger\n"
    "\n"
    "The ratio is the peer's figure divided by Keel's, so above 1 Keel wins.\n";

typedef struct Options {
    const char *group, *row, *json;
    uint64_t runs;
    bool here;
} Options;

static bool set_option(Options *options, const char *flag, const char *value) {
    if (strcmp(flag, "--group") == 0) {
        options->group = value;
    } else if (strcmp(flag, "--row") == 0) {
        options->row = value;
    } else if (strcmp(flag, "--json") == 0) {
        options->json = value;
    } else if (strcmp(flag, "--here") == 0) {
        options->row = value;
        options->here = true;
    } else {
        return strcmp(flag, "--runs") == 0 &&
               keel_parse_uint64(value, strlen(value), &options->runs);
    }
    return true;
}

static bool is_chosen(const BenchRow *row, const Options *options) {
    return (!options->group || strcmp(row->group, options->group) == 0) &&
           (!options->row || strcmp(row->name, options->row) == 0);
}

static bool is_any_chosen(const Options *options) {
    for (size_t i = 0; i < bench_rows()->count; i++) {
        if (is_chosen(bench_rows()->items[i], options)) {
            return true;
        }
    }
    return false;
}

static void list_rows(void) {
    for (size_t i = 0; i < bench_rows()->count; i++) {
        const BenchRow *row = bench_rows()->items[i];
        fprintf(stderr, "  %-20s in the group %s\n", row->name, row->group);
    }
}

static bool measure_one_here(const Options *options, KeelError *error) {
    const BenchRow *row = bench_find_row(options->row);
    if (!bench_find_peer(row)) {
        return keel_fail(error, KEEL_ERROR_NOT_FOUND, "the peer of %s is missing: %s", row->name,
                         row->peer_name);
    }
    return bench_measure_here(row, options->runs, error);
}

/// A row that fails does not stop the others. One that misses its goal has not failed.
static bool measure_all(const Options *options, KeelError *error) {
    KEEL_ARRAY(BenchResult) results = {0};
    size_t failures = 0;
    bench_print_heading();
    for (size_t i = 0; i < bench_rows()->count; i++) {
        const BenchRow *row = bench_rows()->items[i];
        if (!is_chosen(row, options)) {
            continue;
        }
        BenchResult result;
        if (!bench_find_peer(row)) {
            bench_print_gap(row, "skipped: the peer is missing");
        } else if (bench_measure_apart(row, options->runs, &result, error)) {
            bench_print_result(&result);
            keel_array_add(&results, result);
        } else {
            keel_error_log(error);
            bench_print_gap(row, "FAILED");
            failures++;
        }
    }
    fflush(stdout);
    bool written =
        !options->json || bench_write_json(options->json, results.items, results.count, error);
    keel_array_free(&results);
    return written &&
           (failures == 0 || keel_fail(error, KEEL_ERROR_INVALID, "rows failed: %zu", failures));
}

int main(int count, char **arguments) {
    Options options = {0};
    for (int i = 1; i < count; i += 2) {
        if (strcmp(arguments[i], "--help") == 0) {
            fputs(usage, stdout);
            return 0;
        }
        if (i + 1 == count || !set_option(&options, arguments[i], arguments[i + 1])) {
            fprintf(stderr, "error: '%s' is unknown or lacks a valid value\n%s", arguments[i],
                    usage);
            return 2;
        }
    }
    if (!is_any_chosen(&options)) {
        fputs("error: no row matches; these are the rows:\n", stderr);
        list_rows();
        return 2;
    }
    KeelError error;
    if (!(options.here ? measure_one_here(&options, &error) : measure_all(&options, &error))) {
        keel_error_log(&error);
        return 1;
    }
    return 0;
}
