#include "saved_types.h"

#include <keel/object/path.h>

#include <float.h>
#include <math.h>

static void add_numbers(Ledger *ledger) {
    static const float floats[] = {1.5F, 1e-30F, -0.0F, NAN, -NAN, INFINITY, FLT_MAX, FLT_TRUE_MIN};
    static const double doubles[] = {0.1, 1e-30, -0.0, NAN, -INFINITY, DBL_MAX, DBL_TRUE_MIN};
    keel_array_append(&ledger->floats, floats, KEEL_COUNT(floats));
    keel_array_append(&ledger->doubles, doubles, KEEL_COUNT(doubles));
    keel_array_add(&ledger->doubles, __builtin_nan("77"));
}

static void add_containers(Ledger *ledger) {
    keel_array_add(&ledger->lines, keel_string_from("zero\0and\1", 9));
    keel_array_add(&ledger->lines, keel_string("not \xff UTF-8"));
    keel_array_add(&ledger->lines, keel_string(" \t"));
    keel_array_add(&ledger->lines, (KeelString){0});
    keel_set_add(&ledger->seen, keel_name("zebra"));
    keel_set_add(&ledger->seen, keel_name("aardvark"));
    keel_map_add(&ledger->places, keel_string_borrow("well"), (Spot){3, 4});
    keel_map_add(&ledger->places, keel_string_borrow("$type"), (Spot){5, 6});
    keel_map_add(&ledger->debts, ((KeelEntity){4, 1}), -9);
    keel_array_add(&ledger->extras, keel_any(KEEL_VALUE(Spot, .x = 7)));
    keel_array_add(&ledger->extras, keel_any(KEEL_DEFAULT_VALUE(Asleep)));
    keel_array_add(&ledger->extras, (KeelAny){0});
    keel_array_resize(&ledger->nest.inner, 2);
    keel_array_resize(&ledger->nest.inner.items[1].inner, 1);
}

Ledger ledger_sample(void) {
    Ledger ledger = {
        .is_open = true,
        .tiny = INT8_MIN,
        .small = -300,
        .gold = 42,
        .large = 9007199254740993,
        .byte = 200,
        .word = UINT16_MAX,
        .count = UINT32_MAX,
        .huge = UINT64_MAX,
        .mood = MOOD_ANGRY,
        .senses = SENSE_SIGHT | SENSE_SMELL | 64,
        .spot = {1.5F, -2},
        .padded = {{1, 0.25, {2, 3}, true}},
        .grid = {{1, 2, 3}, {4, 5, 6}},
        .note = keel_string(" <a & \"b\">]]>\r\n\\ Grüße 😀 "),
        .name = keel_name("Old Oak"),
        .title = keel_text_copy(&KEEL_TEXT_KEYED("menu", "open", "Open")),
        .entity = {UINT32_MAX, 2},
        .favourite.type = KEEL_TYPE(Spark),
        .cache = 5,
    };
    keel_gameplay_tag_register("Status.Burning", &ledger.tag, NULL);
    add_numbers(&ledger);
    add_containers(&ledger);
    return ledger;
}

Room *rooms_sample(void *outer) {
    Room *hall = keel_object_new(outer, Room), *cellar = keel_object_new(hall, Room);
    keel_object_rename(cellar, "Cellar", NULL);
    Bundle *bundle = keel_object_new(hall, Bundle), *inner = keel_object_new(bundle, Bundle);
    Spark *spark = keel_object_new(inner, Spark);
    spark->heat = 2.5F;
    keel_array_add(&inner->charms, &spark->base);
    keel_array_add(&bundle->charms, NULL);
    keel_array_add(&bundle->charms, &inner->base);
    hall->next = hall->other = cellar;
    cellar->next = hall;
    cellar->size = 4;
    cellar->watched = keel_object_weak(spark);
    hall->charm = cellar->charm = &bundle->base;
    return hall;
}
