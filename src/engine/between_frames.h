/// What an engine does at a safe point: it serves requests and collects garbage.
#pragma once

#include "engine/engine_state.h"

/// Takes the settings for collection from the descriptor and the environment.
void keel_collection_configure(Engine *state, const KeelEngineDesc *desc);

/// Serves the requests, then collects if that is due, and frees a share of the garbage.
void keel_between_frames(KeelEngine *engine);

/// Marks the engine as busy, for a call that only the host may make; from elsewhere it panics.
void keel_engine_enter(KeelEngine *engine, const char *call);

/// Undoes `keel_engine_enter`.
void keel_engine_leave(KeelEngine *engine);

/// Tells how a request ended. `refusal` is null if it was met.
void keel_request_announce(KeelOutcomeEvent *event, const KeelString *name,
                           const KeelError *refusal);

/// Frees the requests and leaves the list empty.
void keel_requests_free(Requests *requests);
