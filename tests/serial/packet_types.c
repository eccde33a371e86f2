#include "packet_types.h"

void bard_sing(Bard *bard, Song *song, int32_t verses, const char *dedication) {
    bard->song = song;
    bard->verses += verses;
    keel_string_set(&bard->dedication, dedication);
}

void bard_forget(Bard *bard) {
    bard->verses = 0;
}

KeelProtocol test_protocol(void) {
    static const KeelType *types[2];
    types[0] = KEEL_TYPE(Everything);
    types[1] = KEEL_TYPE(Asleep);
    return (KeelProtocol){types, KEEL_COUNT(types)};
}

Song *add_song(void *root) {
    Song *song = keel_object_new(root, Song);
    song->base.id = keel_name("ballad");
    keel_asset_add(&song->base, NULL);
    keel_gameplay_tag_register("Status.Wet", NULL, NULL);
    return song;
}

static const char *random_word(KeelRandom *random) {
    static const char *const words[] = {"", "oak", "élan", "a longer run of words", "x"};
    return words[keel_random_below(random, KEEL_COUNT(words))];
}

static void change_numbers(Everything *value, KeelRandom *random) {
    uint64_t bits = keel_random_uint64(random) >> keel_random_below(random, 64);
    bits = keel_random_chance(random, 0.5) ? bits : ~bits;
    value->flag = bits & 1;
    value->i8 = (int8_t)bits;
    value->i16 = (int16_t)bits;
    value->i32 = (int32_t)bits;
    value->i64 = (int64_t)bits;
    value->u8 = (uint8_t)bits;
    value->u16 = (uint16_t)bits;
    value->u32 = (uint32_t)bits;
    value->u64 = bits;
    value->single = keel_random_float(random);
    value->wide = keel_random_double(random);
    value->mood = (Mood)keel_random_int(random, MOOD_SAD, MOOD_GLAD);
    value->entity = (KeelEntity){(uint32_t)bits, (uint32_t)(bits >> 32)};
}

static void change_words(Everything *value, KeelRandom *random) {
    keel_string_set(&value->string, random_word(random));
    value->name = keel_name(random_word(random));
    keel_text_free(&value->text);
    value->text = keel_text(random_word(random));
    value->tag = keel_gameplay_tag_find(keel_random_chance(random, 0.5) ? "Status.Wet" : "");
}

static void change_references(void *root, Everything *value, bool is_set) {
    value->song = is_set ? keel_asset_find(root, Song, "ballad") : NULL;
    value->object = (KeelObject *)value->song;
    value->weak = keel_object_weak(value->song);
    value->type = is_set ? KEEL_TYPE(Bard) : NULL;
    value->school.type = is_set ? KEEL_TYPE(Flame) : NULL;
}

static void change_spells(void *root, Everything *value, KeelRandom *random) {
    keel_array_resize(&value->spells, 1 + keel_random_below(random, 3));
    Flame *flame = keel_object_new(root, Flame);
    keel_string_set(&flame->word, random_word(random));
    flame->base.next =
        keel_random_chance(random, 0.5) ? &keel_object_new(flame, Flame)->base : NULL;
    keel_array_last(&value->spells) = &flame->base;
}

static void change_extras(Everything *value, KeelRandom *random) {
    if (value->extras.count == 0 || keel_random_chance(random, 0.3)) {
        keel_array_add(&value->extras, (KeelAny){0});
    }
    KeelAny *any = &value->extras.items[keel_random_below(random, (uint32_t)value->extras.count)];
    keel_any_free(any);
    *any = keel_random_chance(random, 0.6)
               ? keel_any(KEEL_VALUE(Spot, 1, keel_random_float(random)))
           : keel_random_chance(random, 0.5) ? keel_any(KEEL_DEFAULT_VALUE(Asleep))
                                             : (KeelAny){0};
}

static void change_containers(Everything *value, KeelRandom *random) {
    value->grid[keel_random_below(random, 2)][keel_random_below(random, 3)] -= 100;
    keel_array_resize(&value->bytes, 1 + keel_random_below(random, 9));
    keel_array_last(&value->bytes) = (uint8_t)keel_random_uint32(random);
    Unit unit = KEEL_DEFAULT(Unit);
    unit.weight = keel_random_double(random);
    keel_array_add(&value->units, unit);
    if (keel_random_chance(random, 0.7)) {
        keel_array_remove(&value->units, 0);
    }
    keel_set_add(&value->names, keel_name(random_word(random)));
    keel_set_remove(&value->names, keel_name(random_word(random)));
    keel_map_add(&value->places, keel_string_borrow(random_word(random)),
                 (Spot){keel_random_float(random), 2});
    keel_map_remove(&value->places, keel_string_borrow(random_word(random)));
    Tree *tree = &value->tree;
    while (tree->branches.count > 0 && keel_random_chance(random, 0.7)) {
        tree = &keel_array_last(&tree->branches);
    }
    keel_array_add(&tree->branches, (Tree){0});
}

void mutate_everything(void *root, Everything *value, KeelRandom *random) {
    switch (keel_random_below(random, 6)) {
    case 0:
        change_numbers(value, random);
        break;
    case 1:
        change_words(value, random);
        break;
    case 2:
        change_references(root, value, keel_random_chance(random, 0.7));
        break;
    case 3:
        change_spells(root, value, random);
        break;
    case 4:
        change_extras(value, random);
        break;
    default:
        change_containers(value, random);
    }
}

Everything random_everything(void *root, KeelRandom *random) {
    Everything value;
    keel_value_init(KEEL_TYPE(Everything), &value);
    for (int i = 0; i < 24; i++) {
        mutate_everything(root, &value, random);
    }
    return value;
}
