/// Talks to an engine's own inspector over loopback, and ticks the engine while it waits.
///
/// JSON is written with ' for ", in what is sent and in what comes back, where an apostrophe
/// becomes `. Texts last until exit.
#pragma once

#include "support/program.h"

#include <keel/keel.h>

typedef struct Answer {
    int status;
    const char *headers, *body;
} Answer;

/// The one engine of a test, and where its inspector listens.
typedef struct Client {
    KeelEngine *engine;
    const char *folder, *token;
    unsigned port;
} Client;

extern Client client;

/// Starts an engine with the inspector on the project in `folder`.
void client_start(const char *folder, KeelEngineDesc desc);

/// Starts one on a new project whose `content/a.json` holds this.
void client_start_with(const char *content, KeelEngineDesc desc);

/// A teardown for cmocka.
int client_stop(void **state);

/// Connects, sends these very bytes and gives the socket.
int client_open(const char *bytes);

/// Sends these very bytes, and waits for the answer.
Answer client_send(const char *bytes);

/// A request with the right `Host` and token. With no body it is a `GET`.
Answer client_ask(const char *route, const char *body);

/// The body of an answer that must have this status.
#define expect(status, route, body) client_expect(status, route, body, __FILE__, __LINE__)
#define get(route) expect(200, route, NULL)
#define post(route, body) expect(200, route, body)

const char *client_expect(int status, const char *route, const char *body, const char *file,
                          int line);

/// The JSON at a path such as `value.tricks.0`, without the quotes of a string.
const char *at(const char *json, const char *path);

/// The text with " for each '.
const char *quoted(const char *text);
