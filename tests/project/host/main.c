#include <keel/keel.h>

#include <stdio.h>

KEEL_CLASS()
typedef struct Tally {
    KeelWorldSubsystem base;
    int32_t frames;
} Tally;

KEEL_PROCESSOR()
static void count_frame(Tally *tally) {
    tally->frames++;
}

int main(int count, char **arguments) {
    KeelError error;
    KeelEngineDesc desc = {.project = count > 1 ? arguments[1] : NULL};
    KeelEngine *engine = keel_engine_create(&desc, &error);
    if (!engine) {
        keel_error_log(&error);
        return 1;
    }
    for (int tick = 0; tick < 60; tick++) {
        keel_engine_tick(engine, 2 * keel_engine_frame_seconds(engine));
    }
    printf("%d frames\n", keel_world_subsystem(keel_engine_world(engine), Tally)->frames);
    keel_engine_destroy(engine);
    return 0;
}
