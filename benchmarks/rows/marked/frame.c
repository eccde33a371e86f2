#include "scene.h"

KEEL_PROCESSOR(manual)
static void frame_1_wind(Acceleration *acceleration, const KeelFrame *frame) {
    apply_wind(acceleration, frame->delta);
}

KEEL_PROCESSOR(manual)
static void frame_2_accelerate(Velocity *velocity, const Acceleration *acceleration,
                               const KeelFrame *frame) {
    accelerate(velocity, acceleration, frame->delta);
}

KEEL_PROCESSOR(manual)
static void frame_3_drag(Velocity *velocity) {
    apply_drag(velocity);
}

KEEL_PROCESSOR(manual)
static void frame_4_move(Position *position, const Velocity *velocity, const KeelFrame *frame) {
    advance(position, velocity, frame->delta);
}

KEEL_PROCESSOR(manual)
static void frame_5_age(Age *age, const KeelFrame *frame) {
    grow_older(age, frame->delta);
}

KEEL_PROCESSOR(manual)
static void frame_6_warm(Heat *heat, const Age *age) {
    warm_up(heat, age);
}

KEEL_PROCESSOR(manual)
static void frame_7_scorch(Health *health, const Heat *heat, const KeelFrame *frame) {
    scorch(health, heat, frame->delta);
}

static Scene on_one, on_two;

static Scene start(uint32_t threads) {
    static const char *const names[] = {"frame_1_wind",  "frame_2_accelerate", "frame_3_drag",
                                        "frame_4_move",  "frame_5_age",        "frame_6_warm",
                                        "frame_7_scorch"};
    Scene scene = scene_start(threads, MILLION);
    for (size_t i = 0; i < KEEL_COUNT(names); i++) {
        scene_add_processor(&scene, names[i]);
    }
    scene_populate(&scene, KEEL_VALUES(KEEL_DEFAULT_VALUE(Position), KEEL_DEFAULT_VALUE(Velocity),
                                       KEEL_DEFAULT_VALUE(Acceleration), KEEL_DEFAULT_VALUE(Health),
                                       KEEL_DEFAULT_VALUE(Age), KEEL_DEFAULT_VALUE(Heat)));
    return scene;
}

static void start_on_one(void) {
    on_one = start(1);
}

static void start_on_two(void) {
    on_two = start(2);
}

static void run_on_one(void) {
    scene_step(&on_one, LARGE_FRAMES);
}

static void run_on_two(void) {
    scene_step(&on_two, LARGE_FRAMES);
}

static uint64_t sum_on_one(void) {
    return scene_checksum(&on_one);
}

static uint64_t sum_on_two(void) {
    return scene_checksum(&on_two);
}

BENCH_ROW(frame_1m, .group = "spine", .peer_name = "plain arrays", .goal = 1.35,
          .operations = MILLION * LARGE_FRAMES,
          .keel = {.setup = start_on_one, .run = run_on_one, .checksum = sum_on_one});

BENCH_ROW(frame_1m_threads, .group = "spine", .peer_name = "Keel on one thread", .goal = 1.6,
          .operations = MILLION * LARGE_FRAMES,
          .keel = {.setup = start_on_two, .run = run_on_two, .checksum = sum_on_two});

BENCH_PEER(frame_1m_threads, .setup = start_on_one, .run = run_on_one, .checksum = sum_on_one);

BENCH_ROW(frame_1m_entt, .group = "mass", .peer_name = "EnTT, an owning group", .goal = 1.7,
          .operations = MILLION * LARGE_FRAMES,
          .keel = {.setup = start_on_one, .run = run_on_one, .checksum = sum_on_one});
