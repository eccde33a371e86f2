#include "support/program.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/// A server waits for its clients for ever, so a failed test would leave it behind.
#define LIMITED(...) COMMAND("timeout", "120", __VA_ARGS__)

static const char *wait_for_port(Program server) {
    for (int attempt = 0; attempt < 3000; attempt++, usleep(20000)) {
        char port[6], end;
        const char *errors = test_read(server.folder, "errors");
        if (sscanf(errors, "listening on port %5[0-9]%c", port, &end) == 2) {
            return test_format("%s", port);
        }
    }
    fail_msg("the server did not start: %s", test_read(server.folder, "errors"));
    return NULL;
}

static void assert_had_bad_luck(Program program) {
    assert_contains(program.errors, "dropped ");
    assert_null(strstr(program.errors, "dropped 0 "));
    assert_null(strstr(program.errors, "reordered 0\n"));
    assert_null(strstr(program.errors, "error"));
    assert_null(strstr(program.errors, "differs"));
}

TEST(both_clients_end_with_the_servers_fragments_despite_loss_and_reordering) {
    for (size_t seed = 1; seed < 3 * test_size(1, 20); seed += 3) {
        Program server = test_start(LIMITED(SERVER, test_format("%zu", seed)), "");
        const char *port = wait_for_port(server);
        Program ada = test_start(LIMITED(CLIENT, test_format("%zu", seed + 1), port, "Ada"), "");
        Program bo = test_start(LIMITED(CLIENT, test_format("%zu", seed + 2), port, "Bø"), "");
        ada = assert_finishes(0, ada);
        bo = assert_finishes(0, bo);
        server = assert_finishes(0, server);

        // Each quacks on the turns 10, 20, … 60.
        assert_contains(server.output, "\"name\":\"Ada\",\"quacks\":6");
        assert_contains(server.output, "\"name\":\"Bø\",\"quacks\":6");
        assert_contains(server.output, "Ripple");
        assert_string_equal(ada.output, server.output);
        assert_string_equal(bo.output, server.output);
        assert_had_bad_luck(server);
    }
}

TEST(bad_arguments_are_refused) {
    assert_contains(assert_exits(2, SERVER).errors, "usage");
    assert_contains(assert_exits(2, CLIENT, "1", "65536", "Ada").errors, "no number from 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_clients_end_with_the_servers_fragments_despite_loss_and_reordering),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
