#include "support/display.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t server, owner;

static void stop_server(void) {
    if (getpid() == owner) { // The child of `assert_panics` exits too.
        kill(server, SIGTERM);
        waitpid(server, NULL, 0);
    }
}

static _Noreturn void become_server(int announcement) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);                 // In case the test crashes.
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO); // It complains of each taken number.
    execlp("Xvfb", "Xvfb", "-displayfd", test_format("%d", announcement), "-screen", "0",
           "1280x720x24", "-nolisten", "tcp", "-noreset", (char *)NULL);
    _exit(127);
}

void test_display_start(void) {
    if (server) {
        return;
    }
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        close(ends[0]);
        become_server(ends[1]);
    }
    close(ends[1]);

    // Xvfb picks a free number, and writes it with a line break once it takes connections.
    char number[16] = {0};
    size_t length = 0;
    while (length + 1 < sizeof number && read(ends[0], &number[length], 1) == 1 &&
           number[length] != '\n') {
        length++;
    }
    close(ends[0]);
    if (number[length] != '\n') {
        fail_msg("Xvfb did not start; install the packages xvfb and xdotool");
    }
    server = child;
    owner = getpid();
    atexit(stop_server);
    setenv("DISPLAY", test_format(":%.*s", (int)length, number), 1);
    setenv("SDL_VIDEODRIVER", "x11", 1);
    unsetenv("WAYLAND_DISPLAY");
}

const char *test_display_focus(const char *title) {
    test_display_start();
    const char *found = assert_exits(0, "timeout", "120", "xdotool", "search", "--sync",
                                     "--onlyvisible", "--name", title)
                            .output;
    const char *window = test_format("%.*s", (int)strcspn(found, "\n"), found);
    test_input("windowfocus", "--sync", window);
    return window;
}
