#include "client.h"

#include <inspector.h>
#include <keel/core/platform/clock.h>

#include <netinet/in.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 60
};

Client client;

static const char *replaced(const char *text, const char *part, const char *replacement) {
    KeelString copy = keel_string(text);
    keel_string_replace(&copy, part, replacement);
    const char *kept = test_format("%s", keel_string_chars(&copy));
    keel_string_free(&copy);
    return kept;
}

const char *quoted(const char *text) {
    return replaced(text, "'", "\"");
}

void client_start(const char *folder, KeelEngineDesc desc) {
    static const char *const settings[] = {"KeelInspector.port=0"};
    desc.project = folder;
    desc.settings = settings;
    desc.setting_count = 1;
    desc.headless = true;
    desc.tasks.threads = 1;
    KeelError error;
    KeelLogLevel level = keel_log_set_level(KEEL_LOG_ERROR);
    client = (Client){.engine = keel_engine_create(&desc, &error), .folder = folder};
    keel_log_set_level(level);
    if (!client.engine) {
        fail_msg("%s", error.cause);
    }
    const char *url = keel_inspector_url(client.engine);
    client.port = (unsigned)strtoul(url + strlen("http://127.0.0.1:"), NULL, 10);
    client.token = test_format("%s", strchr(url, '=') + 1);
}

void client_start_with(const char *content, KeelEngineDesc desc) {
    const char *folder = test_folder();
    test_write(folder, "project.json", "{\"name\": \"zoo\"}");
    test_write(folder, "content/a.json", quoted(content));
    client_start(folder, desc);
}

int client_stop(void **state) {
    (void)state;
    KeelLogLevel level = keel_log_set_level(KEEL_LOG_ERROR);
    keel_engine_destroy(client.engine);
    keel_log_set_level(level);
    client = (Client){0};
    return 0;
}

int client_open(const char *bytes) {
    int connection = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)client.port),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    assert_int_equal(connect(connection, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(send(connection, bytes, strlen(bytes), MSG_NOSIGNAL), strlen(bytes));
    return connection;
}

Answer client_send(const char *bytes) {
    int connection = client_open(bytes);
    KeelString text = {0};
    double deadline = keel_clock_seconds() + PATIENCE_SECONDS;
    for (ssize_t size = 1; size > 0;) {
        assert_true(keel_clock_seconds() < deadline);
        keel_engine_tick(client.engine, 0);
        char piece[16384];
        if (poll(&(struct pollfd){connection, POLLIN, 0}, 1, 1) > 0) {
            size = recv(connection, piece, sizeof piece, 0);
            keel_string_append_bytes(&text, piece, size > 0 ? (size_t)size : 0);
        }
    }
    close(connection);
    size_t end = keel_string_find(&text, "\r\n\r\n", 0);
    assert_true(end != KEEL_NOT_FOUND);
    Answer answer = {(int)strtol(text.chars + strlen("HTTP/1.1 "), NULL, 10),
                     test_format("%.*s", (int)end, text.chars),
                     replaced(replaced(text.chars + end + 4, "'", "`"), "\"", "'")};
    keel_string_free(&text);
    return answer;
}

Answer client_ask(const char *route, const char *body) {
    return client_send(test_format("%s /api/%s HTTP/1.1\r\nHost: 127.0.0.1:%u\r\n"
                                   "Authorization: Bearer %s\r\nConnection: close\r\n"
                                   "Content-Length: %zu\r\n\r\n%s",
                                   body ? "POST" : "GET", route, client.port, client.token,
                                   body ? strlen(body) : 0, quoted(body)));
}

const char *client_expect(int status, const char *route, const char *body, const char *file,
                          int line) {
    Answer answer = client_ask(route, body);
    if (answer.status != status) {
        print_error("%s gave %d, not %d: %s\n", route, answer.status, status, answer.body);
        _fail(file, line);
    }
    return answer.body;
}

const char *at(const char *json, const char *path) {
    const char *text = quoted(json);
    KeelDocument *document = keel_json_parse(text, strlen(text), NULL, NULL);
    assert_non_null(document);
    KeelString whole = keel_string_borrow(path);
    KeelStrings steps = keel_string_split(&whole, ".");
    const KeelNode *node = keel_document_root(document);
    for (size_t i = 0; node && i < steps.count; i++) {
        size_t index = strtoul(steps.items[i].chars, NULL, 10);
        node = node->kind != KEEL_NODE_ARRAY ? keel_node_member(node, steps.items[i].chars)
               : index < node->count         ? &node->items[index]
                                             : NULL;
    }
    KeelJsonWriter writer = {0};
    if (node) {
        keel_json_write_node(&writer, node);
    }
    const char *found = replaced(!node                    ? "(absent)"
                                 : keel_node_string(node) ? node->text
                                                          : writer.text.chars,
                                 "\"", "'");
    keel_string_free(&writer.text);
    keel_strings_free(&steps);
    keel_document_free(document);
    return found;
}
