/// The server. Its own thread moves all bytes and turns strangers away, so that no client can hold
/// up a frame. What gets through waits for the engine's thread.
#pragma once

#include <keel/core/error.h>
#include <keel/core/map.h>
#include <keel/core/string.h>

typedef enum Status {
    STATUS_OK = 200,
    STATUS_MALFORMED = 400,
    STATUS_NO_TOKEN = 401,
    STATUS_FORBIDDEN = 403,
    STATUS_NOT_FOUND = 404,
    STATUS_WRONG_METHOD = 405,
    STATUS_CONFLICT = 409,
    STATUS_TOO_LARGE = 413,
    STATUS_UNFIT = 422,
    STATUS_FAILED = 500,
    STATUS_UNAVAILABLE = 503,
} Status;

typedef KEEL_ARRAY(float) Floats;

/// A request under `/api/`, and its answer.
typedef struct HttpExchange {
    KeelString method, route, body;
    KEEL_MAP(KeelString, KeelString) query;
    Status status; ///< 0 until it is answered.
    KeelString answer;
    /// If not null, the server's thread adds `floats` to the answer under this key, in Base64.
    const char *floats_key;
    Floats floats;
    struct MHD_Connection *connection;
} HttpExchange;

typedef struct HttpServer HttpServer;

/// Listens on 127.0.0.1; port 0 takes a free one. An empty `page_folder` means the embedded page.
HttpServer *http_start(uint16_t port, const char *page_folder, KeelError *error);

/// The page's address, with the token.
const char *http_url(const HttpServer *server);

/// The request that has waited longest, or null. With none it takes no lock.
HttpExchange *http_take(HttpServer *server);

/// Sends a taken request's `status` and `answer`, and gives it back to the server.
void http_finish(HttpServer *server, HttpExchange *exchange);

/// Refuses what is waiting, and frees the server.
void http_stop(HttpServer *server);
