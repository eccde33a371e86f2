// The subsystem: it starts the server, and answers its requests between ticks.
#include <inspector.h>

#include "live/log_tail.h"
#include "page.h"
#include "routes.h"
#include "session.h"

#include <keel/core/log.h>
#include <keel/core/memory.h>
#include <keel/core/platform/clock.h>
#include <keel/engine/tools.h>

/// After this long, the requests that are left wait for the next tick.
#define SECONDS_PER_TICK 0.004

// It looks, and does not listen: a listener would keep the engine's refusals out of the log.
static void follow_engine(Session *session) {
    KeelWorld *world = keel_engine_world(session->engine);
    if (keel_weak_object_get(session->world) != world) {
        // The handles of the old world's entities would name strangers in the new one.
        history_forget(&session->history, STEP_OF_GAME, NULL);
        session->world = keel_object_weak(world);
        session->revision++;
    }
    size_t module_count = keel_modules_count(keel_engine_modules(session->engine));
    session->types_version += module_count != session->module_count;
    session->module_count = module_count;
}

KEEL_FUNCTION(hidden)
static void keel_inspector_serve(KeelInspector *inspector) {
    Session *session = inspector->session;
    timings_expire(&session->timings, session->engine);
    double deadline = 0;
    for (HttpExchange *exchange; (exchange = http_take(session->server));) {
        deadline = deadline > 0 ? deadline : keel_clock_seconds() + SECONDS_PER_TICK;
        follow_engine(session);
        session->is_answering = true;
        routes_answer(session, exchange);
        session->is_answering = false;
        http_finish(session->server, exchange);
        if (keel_clock_seconds() > deadline) {
            break;
        }
    }
}

KEEL_FUNCTION(hidden)
static void keel_inspector_follow_reload(KeelInspector *inspector) {
    Session *session = inspector->session;
    session->revision++;
    if (!session->is_answering) { // A request replaces no code, and minds the history itself.
        session->types_version++;
        history_forget(&session->history, STEP_OF_ASSET, NULL);
    }
}

KEEL_FUNCTION(override = keel_subsystem_should_create)
static bool keel_inspector_is_wanted(const KeelInspector *inspector, const KeelObject *owner) {
    (void)owner;
    return inspector->port >= 0;
}

KEEL_FUNCTION(override = keel_subsystem_initialize)
static void keel_inspector_start(KeelInspector *inspector, KeelSubsystemCollection *collection) {
    (void)collection;
    KeelEngine *engine = keel_engine_of(inspector);
    KeelError error;
    HttpServer *server =
        http_start((uint16_t)inspector->port, keel_string_chars(&inspector->page), &error);
    if (!server) {
        keel_engine_fail(engine, &error);
        return;
    }
    inspector->session = KEEL_NEW(Session);
    *inspector->session = (Session){.engine = engine, .server = server};
    drafts_start(&inspector->session->drafts, engine);
    keel_multicast_add(&engine->between_ticks, inspector, keel_inspector_serve);
    keel_multicast_add(&engine->reloaded, inspector, keel_inspector_follow_reload);
    keel_log(KEEL_LOG_INFO, "inspector: %s", http_url(server));
    if (!embedded_page[0].name && inspector->page.length == 0) {
        keel_log(KEEL_LOG_WARNING, "only the API is served: " MISSING_PAGE_ADVICE);
    }
    log_tail_start();
}

KEEL_FUNCTION(override = keel_subsystem_deinitialize)
static void keel_inspector_stop(KeelInspector *inspector) {
    Session *session = inspector->session;
    if (!session) {
        return;
    }
    keel_multicast_remove(&session->engine->between_ticks, inspector, keel_inspector_serve);
    keel_multicast_remove(&session->engine->reloaded, inspector, keel_inspector_follow_reload);
    http_stop(session->server);
    log_tail_stop();
    for (size_t i = 0; i < session->moments.count; i++) {
        keel_snapshot_free(session->moments.items[i].snapshot);
    }
    keel_array_free(&session->moments);
    timings_stop(&session->timings, session->engine);
    drafts_end(&session->drafts);
    history_free(&session->history);
    handles_free(&session->handles);
    keel_free(session);
    inspector->session = NULL;
}

const char *keel_inspector_url(const KeelEngine *engine) {
    const KeelInspector *inspector = keel_engine_subsystem(engine, KeelInspector);
    return inspector && inspector->session ? http_url(inspector->session->server) : NULL;
}
