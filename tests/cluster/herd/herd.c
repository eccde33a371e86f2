// A game that uses all that a cluster must get right. Usage: herd FRAMES [Type.field=VALUE]...
#include <keel/keel.h>

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

KEEL_STRUCT(fragment)
typedef struct Position {
    float x, y;
} Position;

KEEL_STRUCT(fragment)
typedef struct Animal {
    int32_t energy;
    float pull;
    KeelEntity friend;
    KeelString name;
} Animal;

KEEL_STRUCT(shared_fragment)
typedef struct Breed {
    KeelString name;
} Breed;

KEEL_STRUCT(tag)
typedef struct Tired Tired;

KEEL_STRUCT(tag)
typedef struct Branded Branded;

KEEL_STRUCT()
typedef struct Meal {
    int32_t size;
} Meal;

KEEL_CLASS()
typedef struct Census {
    KeelWorldSubsystem base;
    KEEL_PROPERTY(meta.cluster = sum)
    int32_t alive, born, tired_now;
    KEEL_PROPERTY(meta.cluster = sum)
    KeelExactSum walked;
    KEEL_PROPERTY(meta.cluster = sum)
    uint8_t visits[40];
    KEEL_PROPERTY(meta.cluster = max)
    float most_east;
    KEEL_PROPERTY(meta.cluster = min)
    int16_t least_energy;
    int32_t most_tired;
    int32_t unmarked;
    KeelEntity leader;
    double leader_trail;
    /// A manual processor to add.
    KEEL_PROPERTY(transient)
    KeelString fault;
} Census;

KEEL_CLASS()
typedef struct Diary {
    KeelWorldSubsystem base;
    int32_t last;
} Diary;

static bool has_fault(const Census *census, const char *fault) {
    return strcmp(keel_string_chars(&census->fault), fault) == 0;
}

static KeelEntity add_animal(KeelWorld *world, KeelRandom *random, KeelEntity friend) {
    Position at = {keel_random_range(random, 0, 40), keel_random_range(random, 0, 30)};
    return keel_entity_create(world, KEEL_DEFAULT_VALUE(KeelIdentity), KEEL_VALUE_AT(Position, &at),
                              KEEL_VALUE(Animal, 40, 0, friend, keel_string_borrow("first")),
                              KEEL_VALUE(Breed, keel_string_borrow(at.x < at.y ? "ox" : "yak")));
}

KEEL_FUNCTION(override = keel_world_subsystem_begin_play)
static void stock(Census *census) {
    KeelWorld *world = keel_world_of(census);
    KeelRandom random = keel_random_seed(1);
    for (int i = 0; i < 600; i++) {
        census->leader = add_animal(world, &random, census->leader);
    }
    if (has_fault(census, "nameless")) {
        keel_entity_create(world, KEEL_DEFAULT_VALUE(Position));
    }
    keel_world_add_processor(world, keel_string_chars(&census->fault), NULL);
}

KEEL_OBSERVER(add = Animal)
static void arrive(Animal *animal, KeelRandom *random, Census *census) {
    animal->energy += keel_random_int(random, 0, 20);
    census->alive++;
    census->born++;
}

KEEL_OBSERVER(remove = Animal)
static void leave(const Animal *animal, Census *census) {
    census->alive--;
    census->least_energy =
        (int16_t)(animal->energy < census->least_energy ? animal->energy : census->least_energy);
}

KEEL_OBSERVER(event = Meal)
static void eat(const Meal *meal, Animal *animal, KeelRandom *random) {
    animal->energy += keel_random_int(random, 0, meal->size);
}

KEEL_PROCESSOR(before = KeelGridRebuild)
static void wander(Position *at, const Animal *animal, KeelRandom *random, Census *census) {
    float step = keel_random_range(random, -1, 1) + animal->pull;
    at->x = keel_random_chance(random, 0.01) ? 40 - at->x : at->x + step;
    at->y += keel_random_range(random, -1, 1);
    keel_exact_sum_add(&census->walked, step);
    census->visits[(size_t)abs((int)at->x) % KEEL_COUNT(census->visits)] += 7;
    census->most_east = at->x > census->most_east ? at->x : census->most_east;
}

KEEL_PROCESSOR(after = KeelGridRebuild)
static void befriend(KeelEntity self, const Position *at, Animal *animal,
                     const KeelSpatialGrid *grid, KeelRandom *random) {
    KeelNeighbours near = keel_neighbours(grid, .x = at->x, .y = at->y, .radius = 2, .except = self,
                                          .without = KEEL_TYPE(Tired));
    if (keel_random_chance(random, 0.1) && keel_neighbours_next(&near)) {
        animal->friend = near.entity;
    }
}

KEEL_PROCESSOR(after = befriend)
static void age(KeelEntity self, const Position *at, Animal *animal, const Census *census,
                KeelRandom *random, KeelCommands *commands) {
    animal->energy -= keel_random_int(random, 0, 3 + census->visits[0] % 3);
    if (animal->energy < 0) {
        keel_commands_destroy(commands, self);
    } else if (animal->energy < 15) {
        keel_commands_add(commands, self, Tired);
        keel_commands_send(commands, self, Meal, 1);
        keel_commands_send(commands, self, Meal, 1);
    } else if (keel_random_chance(random, 0.04)) {
        keel_commands_create(commands, KEEL_VALUE(KeelIdentity, keel_random_uint64(random)),
                             KEEL_VALUE_AT(Position, at),
                             KEEL_VALUE(Animal, 30, 0, self, keel_string_borrow("calf")));
    }
}

KEEL_PROCESSOR(phase = post_physics, reads = Position)
static void follow(const Position *at, Animal *animal, const KeelWorld *world) {
    const Position *friend = keel_entity_get(world, animal->friend, Position);
    animal->pull = friend ? (friend->x - at->x) / 50 : 0.25F;
}

KEEL_PROCESSOR(phase = frame_end, before = count_tired)
static void reset_tired(Census *census) {
    census->most_tired =
        census->tired_now > census->most_tired ? census->tired_now : census->most_tired;
    census->tired_now = 0;
}

KEEL_PROCESSOR(phase = frame_end, with = Tired)
static void count_tired(Census *census) {
    census->tired_now++;
}

KEEL_FUNCTION(override = keel_world_subsystem_tick)
static void watch(Census *census, const KeelFrame *frame) {
    KeelWorld *world = keel_world_of(census);
    const Position *leader = keel_entity_get((const KeelWorld *)world, census->leader, Position);
    census->leader_trail += leader ? leader->x : -1;
    if (frame->number % 7 == 6) {
        KeelRandom random = keel_random_seed(frame->number);
        census->leader = add_animal(world, &random, census->leader);
    }
    KeelError error;
    bool strikes = world->rank == 1 && frame->number == 25;
    if (strikes && has_fault(census, "crash")) {
        raise(SIGKILL);
    } else if (strikes && has_fault(census, "failure")) {
        keel_fail(&error, KEEL_ERROR_IO, "the trough is empty");
        keel_engine_fail(keel_engine_of(census), &error);
    } else if (strikes && has_fault(census, "quit")) {
        keel_engine_quit(keel_engine_of(census));
    } else if (strikes && has_fault(census, "alone")) {
        census->unmarked++;
    }
}

KEEL_FUNCTION(override = keel_subsystem_deinitialize)
static void report(Census *census) {
    printf("%d born, %d left, %.9f walked, at most %d tired, %g east, least %d\n", census->born,
           census->alive, keel_exact_sum_value(&census->walked), census->most_tired,
           (double)census->most_east, census->least_energy);
}

KEEL_OBSERVER(add = Branded)
static void note_brand(const Animal *animal, Diary *diary) {
    diary->last = animal->energy;
}

KEEL_PROCESSOR(manual, with = Tired)
static void brand(KeelEntity self, KeelCommands *commands) {
    keel_commands_add(commands, self, Branded);
}

KEEL_PROCESSOR(manual, serial)
static void in_turn(Animal *animal) {
    animal->energy++;
}

KEEL_PROCESSOR(manual, changed = Animal)
static void on_change(Position *at) {
    at->x++;
}

KEEL_PROCESSOR(manual)
static void note_last(const Animal *animal, Diary *diary) {
    diary->last = animal->energy;
}

KEEL_PROCESSOR(manual)
static void scribble(const Animal *animal, Census *census) {
    census->unmarked += animal->energy;
}

KEEL_PROCESSOR(manual, before = KeelGridRebuild)
static void look_early(const Animal *animal, const KeelSpatialGrid *grid) {
    (void)animal, (void)grid;
}

KEEL_PROCESSOR(manual, after = KeelGridRebuild)
static void look_far(const Position *at, const KeelSpatialGrid *grid) {
    keel_neighbours(grid, .x = at->x, .y = at->y, .radius = 3);
}

KEEL_PROCESSOR(manual)
static void feed_friend(const Animal *animal, KeelCommands *commands) {
    keel_commands_send(commands, animal->friend, Meal, 1);
}

KEEL_PROCESSOR(manual)
static void clone(const Position *at, KeelCommands *commands) {
    keel_commands_create(commands, KEEL_DEFAULT_VALUE(KeelIdentity), KEEL_VALUE_AT(Position, at));
}

KEEL_PROCESSOR(manual)
static void rain(KeelCommands *commands) {
    keel_commands_create(commands, KEEL_DEFAULT_VALUE(KeelIdentity));
}

int main(int count, char **arguments) {
    KeelError error;
    keel_type_register_pending(NULL);
    KeelEngineDesc desc = {.position = KEEL_TYPE(Position),
                           .headless = true,
                           .tasks.threads = 1,
                           .settings = (const char *const *)arguments + 2,
                           .setting_count = (size_t)count - 2};
    KeelEngine *engine = keel_engine_create(&desc, &error);
    if (!engine) {
        keel_error_log(&error);
        return 1;
    }
    keel_engine_quit_after(engine, strtoull(arguments[1], NULL, 10));
    while (keel_engine_step(engine)) {
    }
    uint64_t hash = keel_world_hash(keel_engine_world(engine));
    keel_engine_end(engine);
    bool has_failed = keel_engine_failure(engine);
    if (has_failed) {
        keel_error_log(keel_engine_failure(engine));
    } else {
        printf("hash %016" PRIx64 "\n", hash);
    }
    keel_engine_destroy(engine);
    return has_failed;
}
