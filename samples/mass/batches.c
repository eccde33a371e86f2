/// Makes, changes and destroys many entities in one call each.

#include <keel/keel.h>

#include <stdio.h>

KEEL_STRUCT(fragment)
typedef struct Health {
    int32_t points;
} Health;

KEEL_STRUCT(tag)
typedef struct Wooden Wooden;

KEEL_STRUCT(tag)
typedef struct Burning Burning;

int main(void) {
    KeelError error;
    KeelEngine *engine = keel_engine_create(NULL, &error);
    if (!engine) {
        keel_error_log(&error);
        return 1;
    }
    KeelWorld *world = keel_engine_world(engine);

    keel_entity_spawn_many(world, NULL, KEEL_VALUES(KEEL_VALUE(Health, 50)), 7000, NULL);
    keel_entity_spawn_many(
        world, NULL, KEEL_VALUES(KEEL_VALUE(Health, 50), KEEL_DEFAULT_VALUE(Wooden)), 3000, NULL);
    printf("%zu houses\n", keel_entity_count(world));

    KeelQuery *wooden = keel_query(world, KEEL_WITH(Wooden));
    KeelQuery *burning = keel_query(world, KEEL_WITH(Burning));
    KeelQuery *safe = keel_query(world, KEEL_WITH(Health), KEEL_WITHOUT(Burning));
    printf("%zu catch fire\n", keel_batch_add(wooden, Burning)); // A tag moves no data.
    printf("%zu are repaired\n", keel_batch_set(safe, Health, .points = 100));
    printf("%zu burn down\n", keel_batch_destroy(burning));
    printf("%zu stand\n", keel_entity_count(world));

    keel_engine_destroy(engine);
    return 0;
}
