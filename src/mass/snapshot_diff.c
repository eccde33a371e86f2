// Finds the first entity, subsystem or processor in which two snapshots differ.
#include "mass/snapshot_state.h"
#include "mass/value_diff.h"

#include <keel/core/memory.h>
#include <keel/mass/identity.h>

#include <stdio.h>

/// Where an entity is in an image. The table is null for a free slot.
typedef struct Seat {
    const ImageTable *table;
    const ImageChunk *chunk;
    uint32_t row;
} Seat;

typedef struct Diff {
    const Image *images[2];
    ValueDiff values;
    KeelEntity entity;
} Diff;

static Seat *list_seats(const Image *image, size_t slot_count) {
    Seat *seats = KEEL_NEW_ARRAY(Seat, slot_count);
    for (size_t i = 0; i < image->tables.count; i++) {
        const ImageTable *table = &image->tables.items[i];
        for (size_t k = 0; k < table->chunk_count; k++) {
            const ImageChunk *chunk = &image->chunks.items[table->first_chunk + k];
            for (uint32_t row = 0; row < chunk->count; row++) {
                seats[chunk->entities[row].index] = (Seat){table, chunk, row};
            }
        }
    }
    return seats;
}

static bool note_only_on(Diff *diff, size_t side, const char *path) {
    keel_string_set(&diff->values.path, path);
    keel_string_set(&diff->values.found[side], "present");
    keel_string_set(&diff->values.found[1 - side], "absent");
    return true;
}

static size_t find_member(const Image *image, Seat seat, const KeelType *type) {
    for (size_t i = 0; i < seat.table->type_count; i++) {
        if (image->types.items[seat.table->first_type + i] == type) {
            return i;
        }
    }
    return KEEL_NOT_FOUND;
}

static const void *value_at(const Image *image, Seat seat, const KeelType *type) {
    const ImageCell *cell =
        &image->cells.items[seat.chunk->first_cell + find_member(image, seat, type)];
    if (type->flags & KEEL_TYPE_SHARED_FRAGMENT) {
        return image->shared.items[cell->shared].data;
    }
    return cell->values + (type->flags & KEEL_TYPE_FRAGMENT ? seat.row * type->size : 0);
}

static bool members_differ(Diff *diff, const Seat seats[2]) {
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < seats[side].table->type_count; i++) {
            const KeelType *type =
                diff->images[side]->types.items[seats[side].table->first_type + i];
            if (find_member(diff->images[1 - side], seats[1 - side], type) == KEEL_NOT_FOUND) {
                return note_only_on(diff, side, type->name);
            }
        }
    }
    for (size_t i = 0; i < seats[0].table->type_count; i++) {
        const KeelType *type = diff->images[0]->types.items[seats[0].table->first_type + i];
        if (!(type->flags & KEEL_TYPE_TAG) &&
            keel_value_diff(&diff->values, type, value_at(diff->images[0], seats[0], type),
                            value_at(diff->images[1], seats[1], type))) {
            return true;
        }
    }
    return false;
}

static KeelEntity entity_in(Seat seat) {
    return seat.table ? seat.chunk->entities[seat.row] : KEEL_NO_ENTITY;
}

static bool slot_differs(Diff *diff, const Seat seats[2]) {
    size_t side = seats[0].table ? 0 : 1;
    diff->entity = entity_in(seats[side]);
    if (!keel_entity_equal(entity_in(seats[0]), entity_in(seats[1]))) {
        return note_only_on(diff, side, "");
    }
    return seats[0].table && members_differ(diff, seats);
}

typedef KEEL_MAP(uint64_t, Seat) SeatsById;

/// Takes the ghosts out of `seats`, and the entities with ids, which it returns.
static SeatsById take_identified(Diff *diff, size_t side, Seat *seats, size_t count) {
    const Image *image = diff->images[side];
    SeatsById identified = {0};
    for (Seat *seat = seats; diff->values.has_ids && seat < seats + count; seat++) {
        if (!seat->table) {
            continue;
        }
        bool has_id = find_member(image, *seat, KEEL_TYPE(KeelIdentity)) != KEEL_NOT_FOUND;
        bool is_ghost = find_member(image, *seat, KEEL_TYPE(KeelGhost)) != KEEL_NOT_FOUND;
        uint64_t id =
            has_id ? ((const KeelIdentity *)value_at(image, *seat, KEEL_TYPE(KeelIdentity)))->id
                   : 0;
        keel_map_add(&diff->values.ids[side], entity_in(*seat), id);
        if (has_id && !is_ghost) {
            keel_map_add(&identified, id, *seat);
        }
        *seat = has_id || is_ghost ? (Seat){0} : *seat;
    }
    return identified;
}

static bool identified_differ(Diff *diff, SeatsById seats[2], size_t side) {
    for (size_t i = 0; i < seats[side].count; i++) {
        const Seat *twin = keel_map_find(&seats[1 - side], seats[side].keys[i]);
        diff->entity = entity_in(seats[side].values[i]);
        if (!twin) {
            return note_only_on(diff, side, "");
        }
        if (side == 0 && members_differ(diff, (const Seat[]){seats[0].values[i], *twin})) {
            return true;
        }
    }
    return false;
}

static bool entities_differ(Diff *diff) {
    size_t first_count = diff->images[0]->world.slot_count;
    size_t second_count = diff->images[1]->world.slot_count;
    size_t count = first_count > second_count ? first_count : second_count;
    Seat *first = list_seats(diff->images[0], count), *second = list_seats(diff->images[1], count);
    SeatsById identified[] = {take_identified(diff, 0, first, count),
                              take_identified(diff, 1, second, count)};
    bool differs = false;
    for (size_t i = 0; !differs && i < count; i++) {
        differs = slot_differs(diff, (const Seat[]){first[i], second[i]});
    }
    differs =
        differs || identified_differ(diff, identified, 0) || identified_differ(diff, identified, 1);
    keel_map_free(&identified[0]);
    keel_map_free(&identified[1]);
    keel_free(first);
    keel_free(second);
    diff->entity = differs ? diff->entity : KEEL_NO_ENTITY;
    return differs;
}

/// Roots of one class are paired in their order.
static void pair_roots(ValueDiff *diff) {
    for (size_t i = 0; i < diff->objects[0]->root_count; i++) {
        const SnapshotObject *root = &diff->objects[0]->all.values[i];
        for (size_t k = 0; k < diff->objects[1]->root_count; k++) {
            const SnapshotObject *other = &diff->objects[1]->all.values[k];
            if (other->type == root->type && !keel_map_contains(&diff->partners[1], other)) {
                keel_value_diff_pair(diff, root, other);
                break;
            }
        }
    }
}

static bool roots_differ(Diff *diff, size_t side) {
    ValueDiff *values = &diff->values;
    for (size_t i = 0; i < values->objects[side]->root_count; i++) {
        const SnapshotObject *root = &values->objects[side]->all.values[i];
        const SnapshotObject **partner = keel_map_find(&values->partners[side], root);
        if (!partner) {
            return note_only_on(diff, side, root->type->name);
        }
        if (side == 0 && keel_value_diff(values, root->type, root->value, (*partner)->value)) {
            return true;
        }
    }
    return false;
}

static void explain(const Diff *diff, KeelDifference *difference) {
    const ValueDiff *values = &diff->values;
    const char *path = keel_string_chars(&values->path);
    KeelString text = {0};
    if (diff->entity.generation) {
        keel_string_append_format(&text, "entity %u%s", diff->entity.index, *path ? ": " : "");
    }
    keel_string_append_format(&text, "%s is %s in the first and %s in the second", path,
                              keel_string_chars(&values->found[0]),
                              keel_string_chars(&values->found[1]));
    difference->entity = diff->entity;
    (void)snprintf(difference->field, sizeof difference->field, "%s", path);
    (void)snprintf(difference->text, sizeof difference->text, "%s", keel_string_chars(&text));
    keel_string_free(&text);
}

bool keel_snapshot_diff(const KeelSnapshot *first, const KeelSnapshot *second,
                        KeelDifference *difference) {
    KEEL_REQUIRE(first && second && first->world && second->world,
                 "keel_snapshot_diff: a KeelSnapshot is null, or has been emptied");
    Diff diff = {.images = {&first->image, &second->image},
                 .values.objects = {&first->objects, &second->objects}};
    diff.values.has_ids = first->image.world.has_identities || second->image.world.has_identities;
    pair_roots(&diff.values);
    bool differs = entities_differ(&diff) || roots_differ(&diff, 0) || roots_differ(&diff, 1);
    if (differs && difference) {
        explain(&diff, difference);
    }
    keel_value_diff_free(&diff.values);
    return differs;
}

bool keel_world_diff(KeelWorld *first, KeelWorld *second, KeelDifference *difference) {
    KeelSnapshot *a = keel_snapshot_take(first), *b = keel_snapshot_take(second);
    bool differs = keel_snapshot_diff(a, b, difference);
    keel_snapshot_free(a);
    keel_snapshot_free(b);
    return differs;
}
