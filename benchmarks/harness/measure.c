#include "harness/measure.h"

#include "harness/registry.h"

#include <keel/core/number.h>
#include <keel/core/platform/clock.h>
#include <keel/core/platform/path.h>
#include <keel/core/platform/process.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define MIN_RUNS 5
#define MAX_RUNS 500
#define SECONDS_FOR_A_ROW 2.0

static void call_if_given(void (*function)(void)) {
    if (function) {
        function();
    }
}

/// Makes one run, lowers `best` if it was better, and returns its checksum.
static uint64_t take_turn(const BenchSide *side, double *best) {
    call_if_given(side->prepare);
    uint64_t start = keel_clock_nanoseconds();
    side->run();
    uint64_t elapsed = keel_clock_nanoseconds() - start;
    *best = fmin(*best, side->figure ? side->figure() : (double)elapsed);
    return side->checksum();
}

static bool wants_another(uint64_t done, uint64_t runs, double deadline) {
    return runs ? done < runs
                : done < MIN_RUNS || (done < MAX_RUNS && keel_clock_seconds() < deadline);
}

bool bench_measure_here(const BenchRow *row, uint64_t runs, KeelError *error) {
    const BenchSide *peer = bench_find_peer(row);
    runs = row->once ? 1 : runs;
    call_if_given(row->keel.setup);
    call_if_given(peer->setup);

    double keel_best = INFINITY, peer_best = INFINITY;
    double deadline = keel_clock_seconds() + SECONDS_FOR_A_ROW;
    for (uint64_t done = 0; wants_another(done, runs, deadline); done++) {
        uint64_t keel_sum = take_turn(&row->keel, &keel_best);
        uint64_t peer_sum = take_turn(peer, &peer_best);
        if (keel_sum != peer_sum) {
            return keel_fail(error, KEEL_ERROR_INVALID,
                             "%s: the sides did different work: after run %" PRIu64
                             " Keel's checksum is %" PRIu64 " and the peer's %" PRIu64,
                             row->name, done + 1, keel_sum, peer_sum);
        }
    }
    printf("\n%.6g\n%.6g\n", keel_best / row->operations, peer_best / row->operations);
    return true;
}

/// The figures are the last two lines, after whatever the row itself has printed.
static bool read_figures(KeelString *output, BenchResult *result) {
    keel_string_trim(output);
    KeelStrings lines = keel_string_split(output, "\n");
    const KeelString *last = lines.count >= 2 ? &lines.items[lines.count - 2] : NULL;
    bool found = last && keel_parse_double(last[0].chars, last[0].length, &result->keel) &&
                 keel_parse_double(last[1].chars, last[1].length, &result->peer);
    keel_strings_free(&lines);
    return found;
}

bool bench_measure_apart(const BenchRow *row, uint64_t runs, BenchResult *result,
                         KeelError *error) {
    KeelString program = keel_path_of_executable(), output = {0};
    char runs_text[24];
    snprintf(runs_text, sizeof runs_text, "%" PRIu64, runs);
    const char *arguments[] = {
        keel_string_chars(&program), "--here", row->name, "--runs", runs_text, NULL};
    KeelProcessDesc desc = {arguments, .output = KEEL_PROCESS_CAPTURE, .captured = &output};

    int exit_code = 0;
    result->row = row;
    bool measured = keel_process_run(&desc, &exit_code, error);
    if (measured && (exit_code != 0 || !read_figures(&output, result))) {
        measured = keel_fail(error, KEEL_ERROR_INVALID, "%s gave no figures (exit code %d)",
                             row->name, exit_code);
    }
    keel_string_free(&program);
    keel_string_free(&output);
    return measured;
}
