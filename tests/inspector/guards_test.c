#include "client.h"
#include "zoo.h"

#include <inspector.h>
#include <keel/core/platform/file.h>

#include <poll.h>
#include <string.h>
#include <unistd.h>

static int start(void **state) {
    (void)state;
    client_start_with("[{'$type': 'Breed', 'id': 'cow'}]", (KeelEngineDesc){0});
    return 0;
}

static const char *own_host(void) {
    return test_format("127.0.0.1:%u", client.port);
}

static Answer get_with(const char *address, const char *host, const char *headers) {
    return client_send(test_format("GET %s HTTP/1.1\r\nHost: %s\r\n%sConnection: close\r\n\r\n",
                                   address, host, headers));
}

static const char *status_address(void) {
    return test_format("/api/status?token=%s", client.token);
}

static void assert_refused(Answer answer, int status, const char *cause) {
    assert_int_equal(answer.status, status);
    assert_contains(at(answer.body, "error.cause"), cause);
}

TEST(it_listens_on_loopback_alone) {
    KeelString sockets = {0};
    assert_true(keel_file_read("/proc/self/net/tcp", &sockets, NULL));
    assert_contains(sockets.chars, test_format("0100007F:%04X 00000000:0000 0A", client.port));
    assert_null(strstr(sockets.chars, test_format("00000000:%04X ", client.port)));
    keel_string_free(&sockets);
}

TEST(it_is_off_unless_asked_for) {
    KeelEngine *engine = keel_engine_create(NULL, NULL);
    assert_null(keel_inspector_url(engine));
    keel_engine_destroy(engine);
}

TEST(a_port_that_is_taken_fails_the_start_with_its_number) {
    const char *setting = test_format("KeelInspector.port=%u", client.port);
    KeelError error;
    assert_null(
        keel_engine_create(&(KeelEngineDesc){.settings = &setting, .setting_count = 1}, &error));
    assert_contains(error.cause, test_format("cannot listen on port %u", client.port));
}

TEST(a_request_needs_this_run_s_token) {
    const char *former = client.token;
    client_stop(state);
    start(state);
    assert_int_equal(strlen(client.token), 32);
    assert_refused(get_with("/api/status", own_host(), ""), 401, "token");
    assert_refused(get_with("/", own_host(), ""), 401, "token");
    assert_refused(get_with("/api/status?token=", own_host(), ""), 401, "token");
    assert_refused(get_with(test_format("/api/status?token=%s", former), own_host(), ""), 401,
                   "token");
    assert_refused(get_with("/api/status", own_host(),
                            test_format("Authorization: Bearer %.31s\r\n", client.token)),
                   401, "token");
    assert_int_equal(get_with(status_address(), own_host(), "").status, 200);
}

TEST(a_foreign_host_or_origin_is_refused_despite_the_token) {
    const char *address = status_address();
    assert_refused(get_with(address, test_format("example.test:%u", client.port), ""), 403, "Host");
    assert_refused(get_with(address, "127.0.0.1", ""), 403, "Host");
    const char *origins[] = {"http://example.test", "null", "http://127.0.0.1:1",
                             test_format("http://%s.example.test", own_host())};
    for (size_t i = 0; i < KEEL_COUNT(origins); i++) {
        assert_refused(get_with(address, own_host(), test_format("Origin: %s\r\n", origins[i])),
                       403, "Origin");
    }
    const char *localhost = test_format("localhost:%u", client.port);
    assert_int_equal(
        get_with(address, localhost, test_format("Origin: http://%s\r\n", localhost)).status, 200);
}

TEST(a_large_request_is_refused_whether_or_not_it_tells_its_size) {
    const char *head = test_format("POST /api/pause?token=%s HTTP/1.1\r\nHost: %s\r\n"
                                   "Connection: close\r\n",
                                   client.token, own_host());
    assert_refused(client_send(test_format("%sContent-Length: 1048577\r\n\r\n", head)), 413,
                   "1 MiB");
    assert_refused(client_send(test_format("%sTransfer-Encoding: chunked\r\n\r\n100001\r\n%*s"
                                           "\r\n0\r\n\r\n",
                                           head, 0x100001, "{\"paused\": true}")),
                   413, "1 MiB");
    assert_false(keel_engine_is_paused(client.engine));
    post("pause", test_format("%*s", 0x100000, "{'paused': true}"));
    assert_true(keel_engine_is_paused(client.engine));
}

TEST(every_answer_has_a_strict_policy) {
    const char *addresses[] = {test_format("/?token=%s", client.token), "/app.js", "/nothing",
                               status_address()};
    for (size_t i = 0; i < KEEL_COUNT(addresses); i++) {
        const char *headers = get_with(addresses[i], own_host(), "").headers;
        assert_contains(headers, "Content-Security-Policy: default-src 'none'; script-src 'self';");
        assert_contains(headers, "frame-ancestors 'none'");
        assert_null(strstr(headers, "unsafe"));
    }
}

TEST(malformed_requests_are_told_why) {
    assert_contains(expect(404, "nothing", NULL), "no route");
    assert_contains(expect(405, "pause", NULL), "takes a POST");
    assert_contains(expect(400, "edit", "{'target': "), "not JSON");
    assert_contains(expect(400, "edit", "[]"), "must be a JSON object");
    assert_contains(expect(400, "entities?limit=-1", NULL), "limit");
    assert_contains(expect(400, "step", "{'frames': 601}"), "from 0 to 600");
    assert_contains(expect(422, "pause", "{'time_scale': -1}"), "time_scale");
}

static const char *creation_in(const char *file) {
    return test_format("{'file': '%s', 'type': 'Breed', 'id': 'new'}", file);
}

static void make_link(const char *target, const char *name) {
    assert_int_equal(symlink(target, test_format("%s/content/%s", client.folder, name)), 0);
}

static void assert_is_empty(const char *folder) {
    KeelStrings names = {0};
    assert_true(keel_folder_list(folder, &names, NULL));
    assert_int_equal(names.count, 0);
}

TEST(nothing_is_written_outside_the_content) {
    const char *outside = test_folder(), *linked = test_write(test_folder(), "linked.json", "[]");
    make_link(outside, "folder");
    make_link(linked, "file.json");
    make_link(test_format("%s/absent.json", outside), "dangling.json");
    make_link(test_format("%s/absent", outside), "nowhere");
    const char *files[] = {"../project.json",
                           "a/../../b.json",
                           test_format("%s/b.json", outside),
                           "folder/b.json",
                           "file.json",
                           "dangling.json",
                           "nowhere/b.json",
                           ".hidden.json",
                           "plugin:items/b.json",
                           "b.c"};
    for (size_t i = 0; i < KEEL_COUNT(files); i++) {
        assert_contains(expect(403, "content/create", creation_in(files[i])), "cannot be written");
        expect(403, "content/save", test_format("{'file': '%s'}", files[i]));
    }
    expect(404, "content/asset?file=../project.json&index=0", NULL);
    assert_string_equal(at(post("content/save", "{'force': true}"), "saved"), "[]");
    assert_is_empty(outside);
}

TEST(a_link_that_comes_after_the_draft_is_refused_at_the_save) {
    const char *outside = test_folder();
    post("content/create", creation_in("later/b.json"));
    make_link(outside, "later");
    make_link(outside, ".drafts/linked");
    KeelLogLevel level = keel_log_set_level(KEEL_LOG_ERROR);
    post("content/create", "{'file': 'linked/c.json', 'type': 'Breed', 'id': 'other'}");
    keel_log_set_level(level);
    assert_contains(expect(403, "content/save", "{}"), "symbolic link");
    assert_is_empty(outside);
}

TEST(stalled_clients_hold_up_neither_frames_nor_others) {
    Keeper *keeper = keel_world_subsystem(keel_engine_world(client.engine), Keeper);
    keel_string_append_format(&keeper->motto, "%*s", 8 << 20, "more than a socket holds");
    const char *target = at(get("objects?class=Keeper"), "objects.0.target");
    const char *host = test_format("HTTP/1.1\r\nHost: %s\r\n", own_host());
    int stalled[] = {
        client_open(
            test_format("GET /api/value?target=%s&token=%s %s\r\n", target, client.token, host)),
        client_open(""),
        client_open("GET /api/sta"),
        client_open(test_format("POST /api/pause?token=%s %sContent-Length: 99\r\n\r\n{",
                                client.token, host)),
    };
    while (poll(&(struct pollfd){stalled[0], POLLIN, 0}, 1, 1) == 0) {
        keel_engine_tick(client.engine, 0);
    }
    for (int frame = 0; frame < 100; frame++) {
        keel_engine_step(client.engine);
    }
    assert_string_equal(at(get("status"), "frame"), "100");
    client_stop(state);
    for (size_t i = 0; i < KEEL_COUNT(stalled); i++) {
        close(stalled[i]);
    }
}

TEST(a_request_waits_for_a_tick_and_the_end_does_not_wait_for_it) {
    int waiting = client_open(test_format("POST /api/step?token=%s HTTP/1.1\r\nHost: %s\r\n\r\n",
                                          client.token, own_host()));
    assert_int_equal(poll(&(struct pollfd){waiting, POLLIN, 0}, 1, 100), 0);
    assert_int_equal(keel_engine_frame_count(client.engine), 0);
    client_stop(state);
    assert_int_equal(poll(&(struct pollfd){waiting, POLLIN, 0}, 1, 60000), 1);
    close(waiting);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, start, client_stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(it_listens_on_loopback_alone),
        CASE(it_is_off_unless_asked_for),
        CASE(a_port_that_is_taken_fails_the_start_with_its_number),
        CASE(a_request_needs_this_run_s_token),
        CASE(a_foreign_host_or_origin_is_refused_despite_the_token),
        CASE(a_large_request_is_refused_whether_or_not_it_tells_its_size),
        CASE(every_answer_has_a_strict_policy),
        CASE(malformed_requests_are_told_why),
        CASE(nothing_is_written_outside_the_content),
        CASE(a_link_that_comes_after_the_draft_is_refused_at_the_save),
        CASE(stalled_clients_hold_up_neither_frames_nor_others),
        CASE(a_request_waits_for_a_tick_and_the_end_does_not_wait_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
