/// An event carries data to one entity. Two in one frame both count.

#include <keel/keel.h>

#include <stdio.h>

KEEL_STRUCT(fragment)
typedef struct Health {
    int32_t points;
} Health;

KEEL_STRUCT(fragment)
typedef struct Weapon {
    KeelEntity target;
    int32_t damage;
} Weapon;

KEEL_STRUCT()
typedef struct Hit {
    int32_t damage;
} Hit;

// It may run on many threads, since it leaves the target's health to the observer.
KEEL_PROCESSOR()
static void attack(const Weapon *weapon, KeelCommands *commands) {
    keel_commands_send(commands, weapon->target, Hit, .damage = weapon->damage);
}

KEEL_OBSERVER(event = Hit)
static void take_hit(KeelEntity entity, const Hit *hit, Health *health, KeelCommands *commands) {
    health->points -= hit->damage;
    printf("hit for %d, %d left\n", hit->damage, health->points);
    if (health->points <= 0) {
        keel_commands_destroy(commands, entity);
    }
}

int main(void) {
    KeelError error;
    KeelEngine *engine = keel_engine_create(NULL, &error);
    if (!engine) {
        keel_error_log(&error);
        return 1;
    }
    KeelWorld *world = keel_engine_world(engine);

    KeelEntity ogre = keel_entity_create(world, KEEL_VALUE(Health, 17));
    keel_entity_create(world, KEEL_VALUE(Weapon, ogre, 7));
    keel_entity_create(world, KEEL_VALUE(Weapon, ogre, 3));
    while (keel_entity_alive(world, ogre)) {
        keel_engine_step(engine);
    }
    printf("the ogre fell after %d frames\n", (int)keel_engine_frame_count(engine));

    keel_engine_destroy(engine);
    return 0;
}
