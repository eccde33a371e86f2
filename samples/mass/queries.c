/// A query that is built at run time, and read a chunk at a time outside any processor.

#include <keel/keel.h>

#include <stdio.h>

KEEL_STRUCT(fragment)
typedef struct Health {
    int32_t points;
} Health;

KEEL_STRUCT(fragment)
typedef struct Armor {
    int32_t points;
} Armor;

KEEL_STRUCT(tag)
typedef struct Orc Orc;

KEEL_STRUCT(tag)
typedef struct Troll Troll;

KEEL_STRUCT(tag)
typedef struct Dead Dead;

static int32_t total_strength(KeelQuery *query) {
    int32_t total = 0;
    for (KeelView view = keel_query_view(query); keel_view_next(&view);) {
        const Health *healths = keel_view_read(&view, Health);
        const Armor *armors = keel_view_read(&view, Armor); // Null for a chunk that has none.
        for (size_t i = 0; i < view.count; i++) {
            total += healths[i].points + (armors ? armors[i].points : 0);
        }
    }
    return total;
}

int main(void) {
    KeelError error;
    KeelEngine *engine = keel_engine_create(NULL, &error);
    if (!engine) {
        keel_error_log(&error);
        return 1;
    }
    KeelWorld *world = keel_engine_world(engine);

    KeelQuery *enemies =
        keel_query(world, KEEL_READ(Health), KEEL_OPTIONAL(KEEL_READ(Armor)),
                   KEEL_ANY(KEEL_WITH(Orc)), KEEL_ANY(KEEL_WITH(Troll)), KEEL_WITHOUT(Dead));

    keel_entity_create(world, KEEL_VALUE(Health, 100));
    keel_entity_create(world, KEEL_VALUE(Health, 10), KEEL_DEFAULT_VALUE(Orc));
    keel_entity_create(world, KEEL_VALUE(Health, 10), KEEL_VALUE(Armor, 5),
                       KEEL_DEFAULT_VALUE(Orc));
    KeelEntity troll = keel_entity_create(world, KEEL_VALUE(Health, 40), KEEL_DEFAULT_VALUE(Troll));
    printf("%zu enemies of strength %d\n", keel_query_count(enemies), total_strength(enemies));

    keel_entity_add(world, troll, Dead);
    printf("%zu enemies of strength %d\n", keel_query_count(enemies), total_strength(enemies));

    keel_engine_destroy(engine);
    return 0;
}
