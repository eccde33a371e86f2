#include "support/test.h"

#include <keel/core/platform/cpu.h>
#include <keel/keel.h>

KEEL_STRUCT(fragment)
typedef struct Place {
    float x, y, z;
} Place;

KEEL_STRUCT(fragment)
typedef struct Speed {
    float x, y, z;
} Speed;

KEEL_STRUCT(chunk_fragment)
typedef struct Tally {
    int32_t rows;
} Tally;

KEEL_STRUCT(shared_fragment)
typedef struct Squad {
    uint64_t draws[4];
} Squad;

KEEL_STRUCT(tag)
typedef struct Dead Dead;

KEEL_STRUCT()
typedef struct Hit {
    float damage;
} Hit;

KEEL_CLASS()
typedef struct Weather {
    KeelWorldSubsystem base;
    int32_t calls;
} Weather;

KEEL_PROCESSOR()
static void move(Place *place, const Speed *speed, const KeelFrame *frame) {
    place->x += speed->x * frame->delta;
    place->y += speed->y * frame->delta;
    place->z += speed->z * frame->delta;
}

KEEL_PROCESSOR(optional = Speed)
static void drift(Place *place, const Speed *speed, Tally *tally) {
    place->x = speed ? speed->x : -1;
    tally->rows++;
}

KEEL_PROCESSOR()
static void count(Weather *weather) {
    weather->calls++;
}

KEEL_PROCESSOR()
static void draw(KeelEntity entity, KeelRandom *random, Squad *squad) {
    squad->draws[entity.index] = random->state;
}

KEEL_PROCESSOR(phase = post_physics, group = Combat, before = move, after = test.drift,
               after = count, with = Place, without = Dead, any = Tally, any = Squad,
               changed = Place, reads = Speed, writes = Place, serial, manual, runs_on = server,
               runs_on = editor)
static void decorated(KeelWorld *world) {
    (void)world;
}

static KeelLoopContext observed;

KEEL_OBSERVER(event = Hit)
static void hurt(const Hit *hit, Place *place, KeelCause cause, KeelCommands *commands) {
    place->x -= hit->damage;
    observed = (KeelLoopContext){.commands = commands, .cause = cause};
}

KEEL_OBSERVER(add = Dead, remove = Place, load = Speed)
static void notice(void) {
}

static const KeelProcessorDesc *described(const char *name) {
    return keel_function_find(name, NULL)->details;
}

static void check_move(KeelLoop *loop, size_t first, size_t rows) {
    enum {
        SIZE = 40
    };
    Place places[SIZE];
    Speed speeds[SIZE];
    for (size_t i = 0; i < SIZE; i++) {
        places[i] = (Place){(float)i / 3, 1, 2};
        speeds[i] = (Speed){0.7F, (float)i / 7, -3};
    }
    KeelFrame frame = {.delta = 1 / 60.0F};
    loop((void *[]){places + first, speeds + first, &frame}, rows, &(KeelLoopContext){0});
    for (size_t i = 0; i < SIZE; i++) {
        Place expected = {(float)i / 3, 1, 2};
        if (i >= first && i < first + rows) {
            move(&expected, &speeds[i], &frame);
        }
        assert_memory_equal(&places[i], &expected, sizeof expected);
    }
}

TEST(both_loops_give_the_bits_of_plain_calls_at_any_length_and_alignment) {
    const KeelProcessorDesc *desc = described("move");
    for (size_t rows = 0; rows < 36; rows++) {
        check_move(desc->loop, rows % 4, rows);
        if (keel_cpu_simd() == KEEL_SIMD_AVX2) {
            check_move(desc->loop_avx2, rows % 4, rows);
        }
    }
}

TEST(an_absent_optional_fragment_is_null_in_every_row) {
    Place places[3] = {0};
    Speed speeds[3] = {[2].x = 5};
    Tally tally = {0};
    described("drift")->loop((void *[]){places, NULL, &tally}, 3, &(KeelLoopContext){0});
    assert_true(places[0].x == -1 && places[2].x == -1);
    described("drift")->loop((void *[]){places, speeds, &tally}, 3, &(KeelLoopContext){0});
    assert_true(places[0].x == 0 && places[2].x == 5);
    assert_int_equal(tally.rows, 6);
}

TEST(a_function_without_fragments_is_called_once_a_row) {
    Weather weather = {0};
    described("count")->loop((void *[]){&weather}, 7, &(KeelLoopContext){0});
    assert_int_equal(weather.calls, 7);
}

TEST(each_row_gets_its_entity_and_its_random_stream) {
    KeelEntity entities[] = {{3, 1}, {1, 9}};
    Squad squad = {0};
    KeelLoopContext context = {.random_key = 42};
    described("draw")->loop((void *[]){entities, entities, &squad}, 2, &context);
    assert_int_equal(squad.draws[3], keel_loop_random(&context, entities, 0).state);
    assert_int_equal(squad.draws[1], keel_loop_random(&context, entities, 1).state);
    assert_int_not_equal(squad.draws[1], squad.draws[3]);
}

TEST(an_observer_gets_its_event_cause_and_commands) {
    Hit hit = {4};
    Place place = {10, 0, 0};
    KeelLoopContext context = {.commands = (KeelCommands *)&hit, .cause = KEEL_CAUSE_LOAD};
    described("hurt")->loop((void *[]){&hit, &place, NULL, NULL}, 1, &context);
    assert_true(place.x == 6);
    assert_ptr_equal(observed.commands, &hit);
    assert_int_equal(observed.cause, KEEL_CAUSE_LOAD);
}

static void check_argument(const char *function, size_t index, KeelArgumentKind kind,
                           const char *type, bool writes) {
    const KeelArgumentDesc *argument = &described(function)->arguments[index];
    assert_int_equal(argument->kind, kind);
    assert_string_equal(argument->type ? argument->type : "", type);
    assert_int_equal(argument->writes, writes);
}

TEST(parameters_become_the_query) {
    check_argument("move", 0, KEEL_ARGUMENT_FRAGMENT, "Place", true);
    check_argument("move", 1, KEEL_ARGUMENT_FRAGMENT, "Speed", false);
    check_argument("move", 2, KEEL_ARGUMENT_FRAME, "", false);
    check_argument("drift", 2, KEEL_ARGUMENT_CHUNK_FRAGMENT, "Tally", true);
    check_argument("count", 0, KEEL_ARGUMENT_SUBSYSTEM, "Weather", true);
    check_argument("draw", 0, KEEL_ARGUMENT_ENTITY, "", false);
    check_argument("draw", 1, KEEL_ARGUMENT_RANDOM, "", false);
    check_argument("draw", 2, KEEL_ARGUMENT_SHARED_FRAGMENT, "Squad", true);
    check_argument("decorated", 0, KEEL_ARGUMENT_WORLD, "", true);
    check_argument("hurt", 0, KEEL_ARGUMENT_EVENT, "Hit", false);
    check_argument("hurt", 2, KEEL_ARGUMENT_CAUSE, "", false);
    check_argument("hurt", 3, KEEL_ARGUMENT_COMMANDS, "", false);
}

TEST(options_reach_the_descriptor) {
    const KeelProcessorDesc *desc = described("decorated");
    assert_int_equal(desc->phase, KEEL_PHASE_POST_PHYSICS);
    assert_string_equal(desc->group, "Combat");
    assert_string_equal(desc->before[0], "move");
    assert_string_equal(desc->after[0], "test.drift");
    assert_string_equal(desc->after[1], "count");
    assert_null(desc->after[2]);
    assert_string_equal(desc->with[0], "Place");
    assert_string_equal(desc->without[0], "Dead");
    assert_string_equal(desc->any[1], "Squad");
    assert_string_equal(desc->changed[0], "Place");
    assert_string_equal(desc->reads[0], "Speed");
    assert_string_equal(desc->writes[0], "Place");
    assert_true(desc->serial && desc->manual);
    assert_int_equal(desc->runs_on, KEEL_RUNS_ON_SERVER | KEEL_RUNS_ON_EDITOR);
    assert_string_equal(described("drift")->optional[0], "Speed");
    assert_string_equal(described("hurt")->event[0], "Hit");
    assert_string_equal(described("notice")->add[0], "Dead");
    assert_string_equal(described("notice")->remove[0], "Place");
    assert_string_equal(described("notice")->load[0], "Speed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_loops_give_the_bits_of_plain_calls_at_any_length_and_alignment),
        cmocka_unit_test(an_absent_optional_fragment_is_null_in_every_row),
        cmocka_unit_test(a_function_without_fragments_is_called_once_a_row),
        cmocka_unit_test(each_row_gets_its_entity_and_its_random_stream),
        cmocka_unit_test(an_observer_gets_its_event_cause_and_commands),
        cmocka_unit_test(parameters_become_the_query),
        cmocka_unit_test(options_reach_the_descriptor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
