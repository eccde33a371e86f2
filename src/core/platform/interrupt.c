#include <keel/core/platform/process.h>

#include <keel/core/platform/clock.h>

#include <signal.h>

/// `timeout` and some shells signal both a process and its group. That is one request, not two.
#define ECHO_NANOSECONDS ((uint64_t)100 * 1000 * 1000)

/// When the first interrupt came, or 0.
static uint64_t interrupted_at;

static void on_interrupt(int number) {
    uint64_t now = keel_clock_nanoseconds(), first = 0;
    if (!__atomic_compare_exchange_n(&interrupted_at, &first, now, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED) &&
        now > first + ECHO_NANOSECONDS) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

void keel_interrupt_watch(void) {
    __atomic_store_n(&interrupted_at, 0, __ATOMIC_RELAXED);
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool keel_interrupt_requested(void) {
    return __atomic_load_n(&interrupted_at, __ATOMIC_RELAXED) != 0;
}
