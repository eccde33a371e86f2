/// A game whose schedule has one of everything that `keel schedule` explains.

#include <keel/keel.h>

#include <stdio.h>

KEEL_STRUCT(fragment)
typedef struct Position {
    float x;
} Position;

KEEL_STRUCT(fragment)
typedef struct Speed {
    float value;
} Speed;

KEEL_STRUCT(fragment)
typedef struct Gap {
    KeelEntity leader;
    float length;
} Gap;

KEEL_STRUCT(fragment)
typedef struct Prize {
    int32_t points;
} Prize;

KEEL_CLASS()
typedef struct Score {
    KeelWorldSubsystem base;
    int32_t points;
} Score;

KEEL_PROCESSOR(group = Motion)
static void accelerate(Speed *speed, KeelRandom *random) {
    speed->value += keel_random_float(random);
}

KEEL_PROCESSOR(group = Motion, after = accelerate)
static void move(Position *position, const Speed *speed) {
    position->x += speed->value;
}

KEEL_PROCESSOR(after = move, reads = Position)
static void pursue(Gap *gap, const KeelWorld *world) {
    const Position *leader = keel_entity_get(world, gap->leader, Position);
    gap->length = leader ? leader->x : 0;
}

KEEL_PROCESSOR()
static void tally(const Prize *prize, Score *score) {
    score->points += prize->points;
}

KEEL_PROCESSOR(phase = input)
static void steer(Speed *speed) {
    speed->value = 1;
}

KEEL_OBSERVER(add = Prize)
static void count_prize(Score *score) {
    score->points++;
}

KEEL_OBSERVER(manual, remove = Prize)
static void forfeit(Score *score) {
    score->points--;
}

KEEL_CLASS(default.phase = KEEL_PHASE_FRAME_END)
typedef struct Referee {
    KeelProcessor base;
} Referee;

KEEL_FUNCTION(override = keel_processor_execute)
static void referee_execute(Referee *referee, const KeelExecution *execution) {
    (void)referee;
    keel_commands_create(execution->commands, KEEL_DEFAULT_VALUE(Prize));
}

KEEL_FUNCTION(override = keel_world_subsystem_tick)
static void score_tick(Score *score, const KeelFrame *frame) {
    (void)score;
    if (frame->number == 0) {
        puts("played");
    }
}
