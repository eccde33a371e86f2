#include "engine/save_queue.h"

#include "engine/between_frames.h"
#include "engine/save_backup.h"
#include "engine/save_write.h"

#include <keel/core/memory.h>

/// A game that saves faster than the disk writes waits, so that its copies do not fill the memory.
#define MAX_UNWRITTEN 4

struct SaveJob {
    KeelString path;
    KeelAny header;
    KeelArchive *archive;
    KeelThread *thread;
    KeelThread *predecessor; ///< Its thread waits for this one, and frees it.
    bool succeeded;
    KeelError error;
    atomic_bool is_done;
};

static void free_job(SaveJob *job) {
    keel_string_free(&job->path);
    keel_any_free(&job->header);
    keel_free(job);
}

void keel_game_request_save(KeelEngine *engine, const char *path, KeelValue header) {
    KEEL_REQUIRE(engine && path, "keel_game_request_save: the %s is null",
                 engine ? "path" : "KeelEngine");
    SaveJob *job = KEEL_NEW(SaveJob);
    job->path = keel_string(path);
    job->header = keel_any(header);
    SaveQueue *queue = &engine->state->saves;
    keel_mutex_lock(&engine->state->request_lock);
    for (size_t i = queue->requested.count; i-- > 0;) {
        if (keel_string_equal(&queue->requested.items[i]->path, &job->path)) {
            free_job(queue->requested.items[i]);
            keel_array_remove(&queue->requested, i);
        }
    }
    keel_array_add(&queue->requested, job);
    queue->has_requests = true;
    keel_mutex_unlock(&engine->state->request_lock);
}

static void write_job(void *context) {
    SaveJob *job = context;
    keel_thread_join(job->predecessor);
    const KeelSaveDesc desc = {.path = keel_string_chars(&job->path)};
    job->succeeded = job->archive && keel_save_deliver(job->archive, &desc, &job->error);
    job->is_done = true;
}

/// The thread of the newest job, which the caller must join; it ends after all the others.
static KeelThread *take_last_thread(SaveQueue *queue) {
    SaveJob *last = queue->started.count > 0 ? keel_array_last(&queue->started) : NULL;
    KeelThread *thread = last ? last->thread : NULL;
    if (last) {
        last->thread = NULL;
    }
    return thread;
}

void keel_save_queue_wait(KeelEngine *engine) {
    if (engine) {
        keel_thread_join(take_last_thread(&engine->state->saves));
    }
}

static void start_job(KeelEngine *engine, SaveJob *job) {
    SaveQueue *queue = &engine->state->saves;
    if (queue->started.count >= MAX_UNWRITTEN) {
        keel_save_queue_wait(engine);
    }
    if (!engine->state->world) {
        keel_fail_at(&job->error, KEEL_ERROR_INVALID, (KeelPlace){.file = job->path.chars},
                     "the save was requested too late: the world has ended");
    } else if (keel_save_backup_make(engine, keel_string_chars(&job->path), &job->error)) {
        const KeelSaveDesc desc = {.header = {job->header.type, job->header.data}};
        job->archive = keel_save_capture(engine->state->world, SCOPE_GAME, &desc, &job->error);
    }
    keel_any_free(&job->header);
    job->predecessor = take_last_thread(queue);
    keel_array_add(&queue->started, job);
    job->thread = keel_thread_start("keel save", write_job, job, NULL);
    if (!job->thread) {
        write_job(job);
    }
}

static int compare_paths(const void *left, const void *right) {
    return keel_string_compare(&(*(SaveJob *const *)left)->path, &(*(SaveJob *const *)right)->path);
}

void keel_save_queue_start(KeelEngine *engine) {
    SaveQueue *queue = &engine->state->saves;
    if (!queue->has_requests) {
        return;
    }
    keel_mutex_lock(&engine->state->request_lock);
    SaveJobs jobs = queue->requested;
    queue->requested = (SaveJobs){0};
    queue->has_requests = false;
    keel_mutex_unlock(&engine->state->request_lock);
    keel_array_sort(&jobs, compare_paths); // They come from any thread.
    for (size_t i = 0; i < jobs.count; i++) {
        start_job(engine, jobs.items[i]);
    }
    keel_array_free(&jobs);
}

static void announce_written(KeelEngine *engine) {
    SaveJobs *started = &engine->state->saves.started;
    while (started->count > 0 && started->items[0]->is_done) {
        SaveJob *job = started->items[0];
        keel_array_remove(started, 0);
        keel_thread_join(job->thread);
        keel_request_announce(&engine->game_saved, &job->path, job->succeeded ? NULL : &job->error);
        free_job(job);
    }
}

void keel_save_queue_serve(KeelEngine *engine) {
    keel_save_queue_start(engine);
    announce_written(engine);
}

void keel_save_queue_finish(KeelEngine *engine) {
    keel_save_queue_start(engine);
    keel_save_queue_wait(engine);
    announce_written(engine);
}

void keel_game_finish_saves(KeelEngine *engine) {
    keel_engine_enter(engine, __func__);
    keel_save_queue_finish(engine);
    keel_engine_leave(engine);
}

void keel_save_queue_free(SaveQueue *queue) {
    while (queue->requested.count > 0) {
        free_job(keel_array_pop(&queue->requested));
    }
    keel_array_free(&queue->requested);
    keel_array_free(&queue->started);
    keel_set_free(&queue->partly_read);
}
