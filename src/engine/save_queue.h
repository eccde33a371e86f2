/// Saves that were requested: copied between two frames, then written in order in the background.
#pragma once

#include <keel/core/set.h>
#include <keel/engine/engine.h>

typedef struct SaveJob SaveJob;

typedef KEEL_ARRAY(SaveJob *) SaveJobs;

typedef struct SaveQueue {
    SaveJobs requested; ///< Under the engine's `request_lock`.
    _Atomic bool has_requests;
    SaveJobs started;                 ///< Oldest first.
    KEEL_SET(KeelString) partly_read; ///< The absolute paths of files that need a backup.
} SaveQueue;

/// Copies the game for each request. Call it before anything that could outdate their headers.
void keel_save_queue_start(KeelEngine *engine);

/// `keel_save_queue_start`, and then tells of the saves that have been written.
void keel_save_queue_serve(KeelEngine *engine);

/// Waits until the saves that have been started are written. A null engine has none.
void keel_save_queue_wait(KeelEngine *engine);

/// Starts the requested saves, waits for all, and tells of them.
void keel_save_queue_finish(KeelEngine *engine);

/// Frees a queue that has been finished.
void keel_save_queue_free(SaveQueue *queue);
