/// Observers run when a fragment or tag comes or goes, and never because a frame has passed.

#include <keel/keel.h>

#include <stdio.h>

KEEL_STRUCT(fragment)
typedef struct Purse {
    int32_t coins;
} Purse;

KEEL_STRUCT(tag)
typedef struct Dead Dead;

KEEL_OBSERVER(add = Purse)
static void pay_allowance(Purse *purse) {
    purse->coins += 5;
}

KEEL_OBSERVER(add = Dead)
static void loot(KeelEntity entity, KeelCommands *commands) {
    keel_commands_remove(commands, entity, Purse);
}

// It runs before the removal, so the purse can still be read.
KEEL_OBSERVER(remove = Purse)
static void drop_coins(const Purse *purse, KeelCause cause) {
    printf("%d coins %s\n", purse->coins,
           cause == KEEL_CAUSE_WORLD_END ? "end with the world" : "drop");
}

int main(void) {
    KeelError error;
    KeelEngine *engine = keel_engine_create(NULL, &error);
    if (!engine) {
        keel_error_log(&error);
        return 1;
    }
    KeelWorld *world = keel_engine_world(engine);

    KeelEntity bandit = keel_entity_create(world, KEEL_VALUE(Purse, 20));
    keel_entity_create(world, KEEL_VALUE(Purse, 100));
    keel_entity_add(world, bandit, Dead);

    keel_engine_destroy(engine);
    return 0;
}
