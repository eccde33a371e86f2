// The crowd's first frames on two ranks, against one process that has no cluster to pay for. The
// time runs from when the agents set off until the job has ended, so it includes sharing them out.
#include "bench.h"
#include "sample.h"

#include <keel/core/hash.h>
#include <keel/core/platform/clock.h>
#include <keel/core/platform/process.h>

#include <string.h>

#define FRAMES 30
#define SPELL(number) #number
#define CROWD(frames)                                                                              \
    KEEL_COMMAND, "run", crowd.chars, "--headless", "--threads=1", "--frames", SPELL(frames),      \
        "--set=Crowd.agents=1000000", "--set=Crowd.avoidance=true", "--set=Crowd.picture="

static KeelString crowd;
static uint64_t set_off_at, nanoseconds, summary;

static void read_line(void *context, const KeelString *line) {
    (void)context;
    if (strstr(keel_string_chars(line), "agents set off")) {
        set_off_at = keel_clock_nanoseconds();
    } else if (strstr(keel_string_chars(line), "the crowd walked")) {
        summary = keel_hash_bytes(line->chars, line->length, 0);
    }
}

static void walk(const char *const *arguments) {
    KeelProcessDesc desc = {arguments, .output = KEEL_PROCESS_BY_LINE, .on_line = read_line};
    int exit_code = 1;
    summary = 0;
    KEEL_REQUIRE(keel_process_run(&desc, &exit_code, NULL) && exit_code == 0 && summary,
                 "%s could not run the crowd", arguments[0]);
    nanoseconds = keel_clock_nanoseconds() - set_off_at;
}

static void build_crowd(void) {
    crowd = sample_build_a_copy("crowd", "crowd");
}

static void walk_on_two_ranks(void) {
    walk(ARGUMENTS(MPIEXEC, "-n", "2", CROWD(FRAMES), "--cluster"));
}

static void walk_alone(void) {
    walk(ARGUMENTS(CROWD(FRAMES)));
}

static uint64_t last_summary(void) {
    return summary;
}

static double last_time(void) {
    return (double)nanoseconds;
}

BENCH_ROW(crowd_2_ranks, .group = "cluster", .peer_name = "one rank", .goal = 1.6, .unit = "ms",
          .operations = FRAMES * 1e6,
          .keel = {.setup = build_crowd,
                   .run = walk_on_two_ranks,
                   .checksum = last_summary,
                   .figure = last_time});

BENCH_PEER(crowd_2_ranks, .run = walk_alone, .checksum = last_summary, .figure = last_time);
