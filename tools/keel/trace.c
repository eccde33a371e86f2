#include "trace.h"

#include <keel/core/platform/clock.h>
#include <keel/core/platform/file.h>
#include <keel/serial/json.h>

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static bool log_failure(const Trace *trace) {
    KeelError error;
    keel_fail_at(&error, KEEL_ERROR_IO, (KeelPlace){.file = trace->path},
                 "cannot write the trace: %s", strerror(trace->failure));
    keel_error_log(&error);
    return false;
}

static void check(Trace *trace, bool succeeded) {
    if (!succeeded && !trace->failure) {
        trace->failure = errno ? errno : EIO;
    }
}

// A viewer shows threads in the order of their ids, and takes 0 for the idle task.
static uint32_t thread_id(uint32_t worker) {
    return worker + 1;
}

static void name_threads_up_to(Trace *trace, uint32_t worker) {
    for (; trace->named_threads <= worker; trace->named_threads++) {
        char name[32] = "engine";
        if (trace->named_threads > 0) {
            snprintf(name, sizeof name, "worker %" PRIu32, trace->named_threads);
        }
        check(trace, fprintf(trace->file,
                             ",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%" PRIu32
                             ",\"name\":\"thread_name\",\"args\":{\"name\":\"%s\"}}",
                             thread_id(trace->named_threads), name) >= 0);
    }
}

static void record(void *context, const KeelSpan *span) {
    Trace *trace = context;
    if (!trace->has_begun || trace->failure) {
        return;
    }
    name_threads_up_to(trace, span->worker);
    KeelJsonWriter name = {0};
    keel_json_write_string(&name, span->name);
    // Microseconds, printed from integers: they are exact, and the same in every locale.
    uint64_t begin = span->begin - trace->origin, length = span->end - span->begin;
    check(trace,
          fprintf(trace->file,
                  ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%" PRIu32 ",\"name\":%s,\"ts\":%" PRIu64
                  ".%03" PRIu64 ",\"dur\":%" PRIu64 ".%03" PRIu64 "}",
                  thread_id(span->worker), name.text.chars, begin / 1000, begin % 1000,
                  length / 1000, length % 1000) >= 0);
    keel_string_free(&name.text);
}

bool trace_open(Trace *trace, const char *path) {
    *trace = (Trace){.path = path};
    if (path) {
        trace->is_new = !keel_file_exists(path);
        trace->file = fopen(path, "a");
        check(trace, trace->file != NULL);
    }
    return !trace->failure || log_failure(trace);
}

KeelProfiler trace_profiler(Trace *trace) {
    return (KeelProfiler){trace->file ? record : NULL, trace};
}

bool trace_begin(Trace *trace) {
    if (!trace->file) {
        return true;
    }
    // The first stream stays open until there is a second, or a pipe's reader would see its end.
    FILE *emptied = fopen(trace->path, "w");
    check(trace, emptied != NULL);
    if (emptied) {
        fclose(trace->file);
        trace->file = emptied;
        trace->has_begun = true;
        trace->origin = keel_clock_nanoseconds();
        check(
            trace,
            fputs("{\"traceEvents\":[\n"
                  "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"keel\"}}",
                  emptied) >= 0 &&
                fflush(emptied) == 0);
    }
    return !trace->failure;
}

bool trace_close(Trace *trace) {
    if (!trace->file) {
        return true;
    }
    check(trace, !trace->has_begun || fputs("\n]}\n", trace->file) >= 0);
    check(trace, fclose(trace->file) == 0);
    trace->file = NULL;
    if (!trace->has_begun && trace->is_new) {
        keel_file_remove(trace->path, NULL);
    }
    return !trace->failure || log_failure(trace);
}
