// From saving hello's game.c under `keel run --watch` until the new code is in, against the two
// commands with which that build compiles the file and links the module.
#include "bench.h"
#include "sample.h"

#include <keel/core/platform/file.h>
#include <keel/core/platform/process.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static KeelString watched, watched_source, source, peer_output, peer_commands;
static pid_t game;
static FILE *game_errors;
static uint64_t reloads, links;

static void stop_game(void) {
    kill(game, SIGTERM);
    waitpid(game, NULL, 0);
}

static void await_line(const char *part) {
    char line[1024];
    do {
        KEEL_REQUIRE(fgets(line, sizeof line, game_errors) && !strstr(line, "goes on"),
                     "hello did not reload");
    } while (!strstr(line, part));
}

static void append_to_source(const char *line) {
    FILE *file = fopen(watched_source.chars, "w");
    KEEL_REQUIRE(file, "cannot write %s", watched_source.chars);
    fprintf(file, "%s\n%s\n", source.chars, line);
    fclose(file);
}

static void start_game(void) {
    watched = sample_build_a_copy("hello", "watched");
    watched_source = keel_string_format("%s/source/game/game.c", watched.chars);
    KEEL_REQUIRE(keel_file_read(watched_source.chars, &source, NULL), "hello has no game.c");
    append_to_source(
        "KEEL_STARTUP()\nstatic void ready(void) { keel_log(KEEL_LOG_INFO, \"up\"); }");
    int ends[2];
    KEEL_REQUIRE(pipe(ends) == 0 && (game = fork()) >= 0, "cannot start hello");
    if (game == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        close(ends[0]);
        keel_process_replace(ARGUMENTS(KEEL_COMMAND, "run", watched.chars, "--headless", "--watch"),
                             NULL);
        _exit(1);
    }
    atexit(stop_game);
    close(ends[1]);
    game_errors = fdopen(ends[0], "r");
    await_line("up\n");
    append_to_source("");
    await_line("reloaded game");
}

static void save_and_await(void) {
    char line[64];
    snprintf(line, sizeof line, "const int edition = %d;", (int)reloads);
    append_to_source(line);
    await_line("reloaded game");
    reloads++;
}

static uint64_t count_reloads(void) {
    return reloads;
}

static void find_commands(void) {
    KeelString copy = sample_build_a_copy("hello", "plain");
    peer_output = keel_string_format("%s/build/release", copy.chars);
    KeelString listing =
        sample_run(peer_output.chars, ARGUMENTS("ninja", "-t", "commands", "module_game"));
    KeelStrings lines = keel_string_split(&listing, "\n");
    size_t found = 0;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = keel_string_chars(&lines.items[i]);
        if (strstr(line, " -shared ") || (strstr(line, " -c ") && strstr(line, "/game.c.gen.c"))) {
            keel_string_append_format(&peer_commands, "%s%s", found++ ? " && " : "", line);
        }
    }
    KEEL_REQUIRE(found == 2, "hello's build does not compile game.c and link once each");
}

static void compile_and_link(void) {
    sample_run(peer_output.chars, ARGUMENTS("sh", "-c", peer_commands.chars));
    links++;
}

static uint64_t count_links(void) {
    return links;
}

BENCH_ROW(reload, .group = "objects", .peer_name = "compile and link", .goal = 0.4, .unit = "ms",
          .operations = 1e6,
          .keel = {.setup = start_game, .run = save_and_await, .checksum = count_reloads});

BENCH_PEER(reload, .setup = find_commands, .run = compile_and_link, .checksum = count_links);
