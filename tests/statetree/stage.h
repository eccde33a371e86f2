/// A world to try trees in, and nodes that write down every call that they get.
#pragma once

#include "support/test.h"

#include <keel/keel.h>
#include <statetree.h>

/// The stage's frames last this long.
#define FRAME_SECONDS 0.25

KEEL_ENUM()
typedef enum Mood {
    MOOD_CALM,
    MOOD_ANGRY,
} Mood;

KEEL_STRUCT(fragment)
typedef struct Stats {
    bool a, b;
    int32_t level;
    float health;
    Mood mood;
    KeelGameplayTags tags;
    KeelString title;
    KeelEntity ally;
} Stats;

KEEL_STRUCT(fragment)
typedef struct Spot {
    float x, y;
} Spot;

KEEL_STRUCT(fragment)
typedef struct Goal {
    float x, y;
} Goal;

/// Parameters, or a payload.
KEEL_STRUCT()
typedef struct Amount {
    int32_t value;
} Amount;

KEEL_STRUCT()
typedef struct SayData {
    /// Unless it is 0, it is written after the name.
    double in;
    KEEL_PROPERTY(meta.bind = never)
    int32_t ticks;
} SayData;

/// Writes `+name` on entry, `name` on a tick, `name:ok` or `name:no` on a completion, and `-name`.
KEEL_CLASS(meta.serial = true)
typedef struct Say {
    KeelTreeTask base;
    /// It gives `result` on this tick; 0 is its entry.
    KEEL_PROPERTY(default = -1)
    int32_t ends;
    KEEL_PROPERTY(default = KEEL_TREE_SUCCEEDED)
    KeelTreeStatus result;
    /// It writes `name*` on a tick that has this event.
    KeelGameplayTag hears;
    SayData data;
} Say;

KEEL_STRUCT()
typedef struct WatchData {
    int32_t ticks, level;
} WatchData;

/// Writes `<name` at the start, `name` on a tick and `>name` at the stop.
KEEL_CLASS(meta.read = Stats, meta.serial = true)
typedef struct Watch {
    KeelTreeEvaluator base;
    WatchData data;
} Watch;

/// A plain object with the same data as the stage's entities.
KEEL_CLASS()
typedef struct Puppet {
    KeelObject base;
    Stats stats;
    Spot spot;
    Goal goal;
    KeelTreeAgent agent;
} Puppet;

typedef struct Stage {
    void *heap;
    KeelWorld *world;
    KeelErrors errors;
    KeelString calls;
} Stage;

extern Stage stage;

/// For cmocka: an empty heap, and its end.
int stage_set_up(void **state);
int stage_tear_down(void **state);

#define STAGE_TEST(name) cmocka_unit_test_setup_teardown(name, stage_set_up, stage_tear_down)

/// Replaces the content with this JSON, which has ' for ". Faults go to `stage.errors`.
bool stage_try_content(const char *json);

/// The same, but a fault fails the test.
void stage_load(const char *json);

/// Content with the tree `t`, which has these fields, and the config `c`, which runs it. `more` is
/// further assets, or null. The text lasts until the next call.
const char *stage_content(const char *tree_fields, const char *more);

/// Makes `stage.world`, whose position is `Spot`. `tasks` may be null.
void stage_open(KeelTasks *tasks);

/// An entity of the config `c`.
KeelEntity stage_spawn(void);

/// Adds a word to the calls.
void stage_note(const char *format, ...) KEEL_PRINTF(1, 2);

/// Runs frames, and gives the calls since the last look. The text lasts until the next call.
const char *stage_run(size_t frames);

/// A registered tag.
KeelGameplayTag stage_tag(const char *text);

#include "stage.gen.h"
