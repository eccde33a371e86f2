#include "core/child.h"

#include <keel/core/platform/clock.h>
#include <keel/core/platform/cpu.h>
#include <keel/core/tasks.h>

#include <stdatomic.h>
#include <time.h>

#define MAX_COUNT 1000

/// Plain counters, so that the thread sanitizer checks what the pool promises about order.
typedef struct Tally {
    KeelTasks *tasks;
    uint32_t by_index[MAX_COUNT];
    size_t by_worker[KEEL_TASKS_MAX_THREADS];
} Tally;

static void count_call(void *context, size_t index, uint32_t worker) {
    Tally *tally = context;
    CHECK(worker < keel_tasks_thread_count(tally->tasks));
    tally->by_index[index]++;
    tally->by_worker[worker]++;
}

static void check_loop(KeelTasks *tasks, size_t count) {
    Tally tally = {.tasks = tasks};
    keel_tasks_for(tasks, count, count_call, &tally);
    size_t calls = 0;
    for (size_t i = 0; i < KEEL_COUNT(tally.by_worker); i++) {
        calls += tally.by_worker[i];
    }
    CHECK(calls == count);
    for (size_t i = 0; i < MAX_COUNT; i++) {
        CHECK(tally.by_index[i] == (i < count));
    }
}

static KeelTasks *pool_of(uint32_t threads) {
    return keel_tasks_create(&(KeelTasksDesc){.threads = threads});
}

TEST(each_index_runs_once_on_any_number_of_threads) {
    const uint32_t thread_counts[] = {1, 2, 7, 32};
    for (size_t i = 0; i < KEEL_COUNT(thread_counts); i++) {
        KeelTasks *tasks = pool_of(thread_counts[i]);
        for (size_t loop = 0; loop < test_size(200, 50000); loop++) {
            check_loop(tasks, loop < 40 ? loop : loop * 37 % MAX_COUNT);
        }
        keel_tasks_destroy(tasks);
    }
    check_loop(NULL, 10);
}

TEST(the_default_is_a_thread_for_each_processor) {
    KeelTasks *usual = keel_tasks_create(NULL), *greedy = pool_of(100000);
    assert_int_equal(keel_tasks_thread_count(usual), keel_cpu_count());
    assert_int_equal(keel_tasks_thread_count(greedy), KEEL_TASKS_MAX_THREADS);
    keel_tasks_destroy(usual);
    keel_tasks_destroy(greedy);
}

static void wait_until_reached(const atomic_size_t *counter, size_t goal) {
    for (double deadline = keel_clock_seconds() + 60; *counter < goal; keel_sleep(0.0002)) {
        CHECK(keel_clock_seconds() < deadline);
    }
}

typedef struct Meeting {
    atomic_size_t arrived;
    bool has_arrived[4];
    size_t first_index[4];
} Meeting;

static void meet(void *context, size_t index, uint32_t worker) {
    Meeting *meeting = context;
    if (!meeting->has_arrived[worker]) {
        meeting->has_arrived[worker] = true;
        meeting->first_index[worker] = index;
        meeting->arrived++;
        wait_until_reached(&meeting->arrived, 4);
    }
}

TEST(each_worker_starts_on_its_own_contiguous_share_even_after_sleeping) {
    KeelTasks *tasks = pool_of(4);
    for (int loop = 0; loop < 3; loop++) {
        Meeting meeting = {0};
        keel_tasks_for(tasks, 400, meet, &meeting);
        for (size_t worker = 0; worker < 4; worker++) {
            assert_int_equal(meeting.first_index[worker], worker * 100);
        }
        keel_sleep(0.005);
    }
    keel_tasks_destroy(tasks);
}

static void stall_on_the_first(void *context, size_t index, uint32_t worker) {
    (void)worker;
    atomic_size_t *done = context;
    if (index == 0) {
        wait_until_reached(done, 39);
    }
    ++*done;
}

TEST(the_share_of_a_stalled_worker_is_stolen) {
    KeelTasks *tasks = pool_of(2);
    atomic_size_t done = 0;
    keel_tasks_for(tasks, 40, stall_on_the_first, &done);
    assert_int_equal(done, 40);
    keel_tasks_destroy(tasks);
}

static void run_inner_loop(void *context, size_t index, uint32_t worker) {
    (void)worker;
    check_loop(context, index);
}

TEST(a_loop_may_run_loops) {
    KeelTasks *tasks = pool_of(3), *other = pool_of(3);
    keel_tasks_for(tasks, 100, run_inner_loop, tasks);
    keel_tasks_for(tasks, 100, run_inner_loop, other);
    keel_tasks_destroy(tasks);
    keel_tasks_destroy(other);
}

static void run_backwards(void *host, size_t count, KeelTaskFunction *function, void *context) {
    ++*(int *)host;
    while (count-- > 0) {
        function(context, count, count % 3);
    }
}

TEST(a_host_can_run_the_loops) {
    int loops = 0;
    KeelTasks *tasks = keel_tasks_create(&(KeelTasksDesc){3, run_backwards, &loops});
    check_loop(tasks, 50);
    assert_int_equal(loops, 1);
    keel_tasks_destroy(tasks);
}

TEST(an_idle_pool_stops_using_the_processor) {
    KeelTasks *tasks = pool_of(2);
    check_loop(tasks, 100);
    clock_t before = clock();
    keel_sleep(0.2);
    assert_true(clock() - before < CLOCKS_PER_SEC / 10);
    keel_tasks_destroy(tasks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_index_runs_once_on_any_number_of_threads),
        cmocka_unit_test(the_default_is_a_thread_for_each_processor),
        cmocka_unit_test(each_worker_starts_on_its_own_contiguous_share_even_after_sleeping),
        cmocka_unit_test(the_share_of_a_stalled_worker_is_stolen),
        cmocka_unit_test(a_loop_may_run_loops),
        cmocka_unit_test(a_host_can_run_the_loops),
        cmocka_unit_test(an_idle_pool_stops_using_the_processor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
