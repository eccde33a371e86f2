/// A game that tells what the command did to it.

#include <keel/keel.h>

#include <stdio.h>

KEEL_STRUCT(fragment)
typedef struct Drift {
    /// How far it has come.
    KEEL_PROPERTY(default = 2, min = 0)
    float distance;
    uint32_t noise;
} Drift;

KEEL_ENUM()
typedef enum Ending {
    ENDING_WELL,
    ENDING_IN_FAILURE,
    ENDING_IN_LATE_FAILURE,
} Ending;

KEEL_CLASS()
typedef struct Probe {
    KeelWorldSubsystem base;
    KeelString words;
    Ending ending;
    int32_t motes, frames;
} Probe;

KEEL_PROCESSOR()
static void stir(Drift *drift, KeelRandom *random) {
    drift->noise ^= keel_random_uint32(random);
}

KEEL_PROCESSOR(after = stir)
static void travel(Drift *drift, const KeelFrame *frame) {
    drift->distance += (float)(drift->noise % 100) * frame->delta;
}

KEEL_PROCESSOR(phase = present)
static void show(const KeelFrame *frame) {
    static bool shown;
    if (!shown && frame->delta > 0) {
        shown = true;
        puts("presented");
    }
}

KEEL_OBSERVER(add = Drift)
static void count_mote(Probe *probe) {
    probe->motes++;
}

KEEL_FUNCTION(override = keel_world_subsystem_tick)
static void probe_tick(Probe *probe, const KeelFrame *frame) {
    (void)frame;
    probe->frames++;
    if (probe->ending == ENDING_IN_FAILURE) {
        keel_engine_fail(keel_engine_of(probe), &(KeelError){.cause = "the probe gave up"});
    }
}

KEEL_FUNCTION(override = keel_subsystem_deinitialize)
static void probe_report(Probe *probe) {
    printf("%d motes, %d frames%s\n", probe->motes, probe->frames,
           keel_string_chars(&probe->words));
    if (probe->ending == ENDING_IN_LATE_FAILURE) {
        keel_engine_fail(keel_engine_of(probe), &(KeelError){.cause = "the report was lost"});
    }
}
