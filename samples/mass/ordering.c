/// What decides when a processor runs. These ask for no entity, so each runs once a frame.

#include <keel/keel.h>

#include <stdio.h>

KEEL_PROCESSOR(phase = frame_end)
static void clean_up(void) {
    puts("clean up");
}

KEEL_PROCESSOR(group = Motion, after = steer)
static void move(void) {
    printf("move, ");
}

KEEL_PROCESSOR(group = Motion)
static void steer(void) {
    printf("steer, ");
}

KEEL_PROCESSOR(before = Motion)
static void think(void) {
    printf("think, ");
}

KEEL_PROCESSOR(after = Motion, manual)
static void draw_paths(void) {
    printf("draw paths, ");
}

// This world is standalone, so it is left out.
KEEL_PROCESSOR(runs_on = server)
static void replicate(void) {
    printf("replicate, ");
}

int main(void) {
    KeelError error;
    KeelEngine *engine = keel_engine_create(NULL, &error);
    if (!engine) {
        keel_error_log(&error);
        return 1;
    }
    KeelWorld *world = keel_engine_world(engine);

    keel_engine_step(engine);

    if (!keel_world_add_processor(world, "draw_paths", &error)) {
        keel_error_log(&error);
    }
    keel_engine_step(engine);

    keel_engine_destroy(engine);
    return 0;
}
