/// A fragment may own strings and containers. Keel copies them deeply, and frees them.

#include <keel/keel.h>

#include <stdio.h>

KEEL_STRUCT(fragment)
typedef struct Diary {
    KeelString text;
} Diary;

KEEL_STRUCT(tag)
typedef struct Retired Retired;

int main(void) {
    KeelError error;
    KeelEngine *engine = keel_engine_create(NULL, &error);
    if (!engine) {
        keel_error_log(&error);
        return 1;
    }
    KeelWorld *world = keel_engine_world(engine);

    Diary blank = {keel_string("born")};
    KeelEntity twins[2];
    keel_entity_spawn_many(world, NULL, KEEL_VALUES(KEEL_VALUE_AT(Diary, &blank)), 2, twins);
    keel_string_free(&blank.text); // Each twin has a copy.

    keel_string_append(&keel_entity_get(world, twins[0], Diary)->text, ", sailed");
    keel_entity_add(world, twins[0], Retired); // The text moves with the entity.
    for (int i = 0; i < 2; i++) {
        puts(keel_string_chars(&keel_entity_get(world, twins[i], Diary)->text));
    }

    keel_engine_destroy(engine);
    return 0;
}
