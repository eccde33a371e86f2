#include "rows/tree.h"

#include <keel/keel.h>
#include <keel/serial/json.h>
#include <keel/serial/read.h>
#include <statetree.h>

#define AWAKE 1000
#define ASLEEP 1000000
#define SLEEPER_FRAMES 200

KEEL_STRUCT(fragment)
typedef struct Villager {
    float hunger, fatigue, goods, distance;
    /// With none, it sleeps for ever.
    float pace;
} Villager;

KEEL_STRUCT()
typedef struct UrgeData {
    float value;
} UrgeData;

KEEL_CLASS(meta.read = Villager)
typedef struct Urge {
    KeelTreeEvaluator base;
    UrgeData data;
} Urge;

KEEL_FUNCTION(override = keel_tree_evaluator_tick)
static void weigh_urge(const Urge *urge, KeelTreeContext *context) {
    (void)urge;
    const Villager *villager = keel_tree_read(context, Villager);
    keel_tree_data(context, UrgeData)->value = urge_of(villager->hunger, villager->fatigue);
}

KEEL_STRUCT()
typedef struct ChoreData {
    float left;
} ChoreData;

KEEL_CLASS(abstract, meta.write = Villager, default.every_frame = true)
typedef struct Chore {
    KeelTreeTask base;
    float rate;
    ChoreData data;
} Chore;

KEEL_CLASS()
typedef struct Travel {
    Chore base;
} Travel;

KEEL_CLASS()
typedef struct Produce {
    Chore base;
} Produce;

KEEL_CLASS()
typedef struct Consume {
    Chore base;
} Consume;

KEEL_CLASS()
typedef struct Recover {
    Chore base;
} Recover;

static inline KeelTreeStatus spend(KeelTreeContext *context, float step) {
    ChoreData *data = keel_tree_data(context, ChoreData);
    data->left -= step;
    return data->left <= 0 ? KEEL_TREE_SUCCEEDED : KEEL_TREE_RUNNING;
}

KEEL_FUNCTION(override = keel_tree_task_tick)
static KeelTreeStatus travel(const Travel *task, KeelTreeContext *context) {
    Villager *villager = keel_tree_write(context, Villager);
    float step = villager->pace * context->delta, amount = task->base.rate * step;
    villager->distance += amount;
    villager->hunger += amount;
    return spend(context, step);
}

KEEL_FUNCTION(override = keel_tree_task_tick)
static KeelTreeStatus produce(const Produce *task, KeelTreeContext *context) {
    Villager *villager = keel_tree_write(context, Villager);
    float step = villager->pace * context->delta, amount = task->base.rate * step;
    villager->goods += amount;
    villager->fatigue += amount;
    return spend(context, step);
}

KEEL_FUNCTION(override = keel_tree_task_tick)
static KeelTreeStatus consume(const Consume *task, KeelTreeContext *context) {
    Villager *villager = keel_tree_write(context, Villager);
    float step = villager->pace * context->delta, amount = task->base.rate * step;
    villager->goods -= amount * 0.25F;
    villager->hunger = villager->hunger > amount ? villager->hunger - amount : 0;
    return spend(context, step);
}

KEEL_FUNCTION(override = keel_tree_task_tick)
static KeelTreeStatus recover(const Recover *task, KeelTreeContext *context) {
    Villager *villager = keel_tree_write(context, Villager);
    float step = villager->pace * context->delta, amount = task->base.rate * step;
    villager->fatigue = villager->fatigue > amount ? villager->fatigue - amount : 0;
    return spend(context, step);
}

#define CHORE(name, task, rate, seconds, next)                                                     \
    "{'name': '" #name "', 'transitions': [{'to': '" #next "'}],"                                  \
    " 'tasks': [{'$type': '" #task "', 'rate': " #rate ", 'left': " #seconds "}]},"

#define ABOVE(path, limit)                                                                         \
    "'conditions': [{'$type': 'TreeCompare', 'bind': {'left': '" path "'}, 'is': 'above',"         \
    " 'right': " #limit "}]"

_Static_assert(URGE_LIMIT == 8, "the tree spells the limit out");

// clang-format off
static const char tree_text[] =
    "{'evaluators': [{'$type': 'Urge', 'name': 'urge'}], 'root': {'children': ["
        "{'name': 'Life', " ABOVE("Villager.pace", 0) ", 'children': ["
            "{'name': 'Work',"
            " 'transitions': [{'on': 'tick', 'to': 'Eat', " ABOVE("urge.value", 8) "}],"
            " 'children': ["
                CHORE(Walk, Travel, 1, 1, Gather)
                CHORE(Gather, Produce, 1, 1.5, Carry)
                CHORE(Carry, Travel, 2, 1, Craft)
                CHORE(Craft, Produce, 2, 2, Trade)
                CHORE(Trade, Consume, 1, 0.5, Rest)
                CHORE(Rest, Recover, 1, 0.75, Walk) "]},"
            CHORE(Eat, Consume, 8, 1, Sleep)
            CHORE(Sleep, Recover, 8, 2, Walk) "]},"
        "{'name': 'Hibernate'}]}}";
// clang-format on

typedef struct Village {
    KeelWorld *world;
    KEEL_ARRAY(KeelEntity) awake;
} Village;

static const KeelEntityConfig *make_config(KeelEngine *engine) {
    KeelStateTree *tree = keel_object_new(engine, KeelStateTree);
    KeelString json = keel_string(tree_text);
    keel_string_replace(&json, "'", "\"");
    KeelDocument *document = keel_json_parse(json.chars, json.length, NULL, NULL);
    tree->base.id = keel_name("villager");
    KEEL_REQUIRE(document &&
                     keel_node_read(keel_document_root(document), KEEL_TYPE(KeelStateTree), tree,
                                    &(KeelReadDesc){.outer = tree}, NULL) &&
                     keel_asset_add(&tree->base, NULL),
                 "the villager's tree cannot be read");
    keel_document_free(document);
    keel_string_free(&json);

    KeelEntityConfig *config = keel_object_new(engine, KeelEntityConfig);
    KeelStateTreeTrait *trait = keel_object_new(config, KeelStateTreeTrait);
    trait->tree = tree;
    keel_array_add(&config->traits, &trait->base);
    keel_array_add(&config->fragments, keel_any(KEEL_DEFAULT_VALUE(Villager)));
    return config;
}

static void live(const Village *village, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        keel_world_step(village->world);
    }
}

/// The sleepers are made in between those that stay awake.
static Village found_village(size_t awake, size_t asleep) {
    KeelEngineDesc desc = {
        .tasks.threads = 1, .headless = true, .frame_seconds = VILLAGE_FRAME_SECONDS};
    KeelError error;
    KeelEngine *engine = keel_engine_create(&desc, &error);
    KEEL_REQUIRE(engine, "%s", error.cause);
    Village village = {.world = keel_engine_world(engine)};
    const KeelEntityConfig *config = make_config(engine);
    for (size_t i = 0; i < awake; i++) {
        keel_array_add(&village.awake, keel_entity_spawn(village.world, config,
                                                         KEEL_VALUE(Villager, .pace = pace_of(i))));
        keel_entity_spawn_many(village.world, config, KEEL_NO_VALUES, asleep / awake, NULL);
    }
    live(&village, 1 + VILLAGE_WARM_UP_FRAMES); // The first only starts the trees.
    return village;
}

static uint64_t checksum_of(const Village *village) {
    uint64_t sum = 0;
    for (size_t i = 0; i < village->awake.count; i++) {
        const Villager *villager =
            keel_entity_get(village->world, village->awake.items[i], Villager);
        sum +=
            villager_bits(villager->hunger, villager->fatigue, villager->goods, villager->distance);
    }
    return sum;
}

static Village village, hamlet;

static void found_busy_village(void) {
    village = found_village(VILLAGERS, 0);
}

static void run_busy_village(void) {
    live(&village, VILLAGE_FRAMES);
}

static uint64_t check_village(void) {
    return checksum_of(&village);
}

BENCH_ROW(tree_tick, .group = "tree", .peer_name = "a hand-written switch", .goal = 0.25,
          .operations = (double)VILLAGERS * VILLAGE_FRAMES,
          .keel = {
              .setup = found_busy_village, .run = run_busy_village, .checksum = check_village});

static void found_sleepy_village(void) {
    village = found_village(AWAKE, ASLEEP);
}

static void run_sleepy_village(void) {
    live(&village, SLEEPER_FRAMES);
}

static void found_hamlet(void) {
    hamlet = found_village(AWAKE, 0);
}

static void run_hamlet(void) {
    live(&hamlet, SLEEPER_FRAMES);
}

static uint64_t check_hamlet(void) {
    return checksum_of(&hamlet);
}

BENCH_ROW(tree_sleepers, .group = "tree", .peer_name = "Keel with the 1,000 alone", .goal = 0.7,
          .operations = (double)AWAKE * SLEEPER_FRAMES,
          .keel = {
              .setup = found_sleepy_village, .run = run_sleepy_village, .checksum = check_village});

BENCH_PEER(tree_sleepers, .setup = found_hamlet, .run = run_hamlet, .checksum = check_hamlet);
