// Loads the entities of an archetype in which some member has become another kind of fragment.
//
// Every entity keeps the value that it saw. Where that was its own and is now a chunk's or is
// shared, each saved chunk is split into groups of rows that agree.
#include "engine/save_reading.h"

/// Rows of one saved chunk.
typedef struct Part {
    const SavedTable *table;
    size_t chunk;
    KEEL_ARRAY(size_t) rows; ///< Counted through the whole table.
} Part;

static uint64_t number_of(const Part *part, const SavedMember *member) {
    return part->table->chunks.items[part->chunk].members.items[member->position];
}

static const void *value_of(const Image *image, const Part *part, const SavedMember *member,
                            size_t row) {
    switch (member->kind) {
    case KEEL_TYPE_FRAGMENT:
        return member->values + row * member->type->size;
    case KEEL_TYPE_CHUNK_FRAGMENT:
        return member->values + part->chunk * member->type->size;
    case KEEL_TYPE_SHARED_FRAGMENT:
        return image->shared.items[number_of(part, member)].data;
    default:
        return member->type->defaults;
    }
}

static bool check_shared_numbers(const Reading *reading, const Part *part) {
    const Image *image = &reading->saved->image;
    for (size_t i = 0; i < part->table->members.count; i++) {
        const SavedMember *member = &part->table->members.items[i];
        if (member->kind == KEEL_TYPE_SHARED_FRAGMENT &&
            !keel_image_check_shared(image, member->type, number_of(part, member),
                                     reading->error)) {
            return false;
        }
    }
    return true;
}

static bool rows_agree(const SavedTable *table, size_t a, size_t b) {
    for (size_t i = 0; i < table->members.count; i++) {
        const SavedMember *member = &table->members.items[i];
        const KeelType *type = member->type;
        if (member->kind == KEEL_TYPE_FRAGMENT &&
            (type->flags & (KEEL_TYPE_CHUNK_FRAGMENT | KEEL_TYPE_SHARED_FRAGMENT)) &&
            !keel_value_equal(type, member->values + a * type->size,
                              member->values + b * type->size)) {
            return false;
        }
    }
    return true;
}

/// Moves the first of the rows that are left, and all that agree with it, to `group`.
static void take_group(Part *left, Part *group) {
    size_t first = left->rows.items[0], count = 0;
    keel_array_clear(&group->rows);
    for (size_t i = 0; i < left->rows.count; i++) {
        size_t row = left->rows.items[i];
        if (i == 0 || rows_agree(left->table, first, row)) {
            keel_array_add(&group->rows, row);
        } else {
            left->rows.items[count++] = row;
        }
    }
    left->rows.count = count;
}

static bool fill_cell(Reading *reading, const Part *group, const SavedMember *member,
                      ImageCell *cell) {
    Image *image = &reading->saved->image;
    const KeelType *type = member->type;
    uint32_t kind = type->flags & MEMBER_FLAGS;
    if (!keel_reading_charge(reading, 1, CELL_OVERHEAD + SPARE_ROWS * type->size)) {
        return false;
    }
    if (kind == KEEL_TYPE_TAG || (kind == KEEL_TYPE_SHARED_FRAGMENT && kind == member->kind)) {
        cell->shared = (uint32_t)number_of(group, member);
        return true;
    }
    size_t count = kind == KEEL_TYPE_FRAGMENT ? group->rows.count : 1;
    char *values = keel_reading_allocate(reading, type, count);
    if (!values) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        keel_value_copy(type, values + i * type->size,
                        value_of(image, group, member, group->rows.items[i]));
    }
    uint64_t changed = kind == member->kind ? number_of(group, member) : image->world.clock;
    if (kind == KEEL_TYPE_SHARED_FRAGMENT) {
        cell->shared = (uint32_t)image->shared.count;
        keel_array_add(&image->shared, (ImageValue){.type = type, .data = values});
        keel_array_add(&image->world.shared, (KeelImageShared){.changed = changed});
    } else {
        *cell = (ImageCell){.values = values, .changed = changed};
    }
    return true;
}

static bool add_chunk(Reading *reading, const Part *group) {
    const SavedTable *table = group->table;
    KeelEntity *entities =
        (KeelEntity *)keel_reading_allocate(reading, KEEL_TYPE(KeelEntity), group->rows.count);
    if (!entities) {
        return false;
    }
    for (size_t i = 0; i < group->rows.count; i++) {
        entities[i] = table->entities[group->rows.items[i]];
    }
    Image *image = &reading->saved->image;
    size_t first_cell = image->cells.count;
    keel_array_add(&image->chunks,
                   (ImageChunk){.entities = entities,
                                .count = (uint32_t)group->rows.count,
                                .open_rank = 1,
                                .arrived = table->chunks.items[group->chunk].arrived,
                                .first_cell = first_cell});
    keel_array_resize(&image->cells, first_cell + table->members.count);
    keel_array_last(&image->tables).chunk_count++;
    bool ok = true;
    for (size_t i = 0; ok && i < table->members.count; i++) {
        ok = fill_cell(reading, group, &table->members.items[i],
                       &image->cells.items[first_cell + i]);
    }
    return ok;
}

static bool add_groups(Reading *reading, Part *left) {
    Part group = {.table = left->table, .chunk = left->chunk};
    bool ok = true;
    while (ok && left->rows.count > 0) {
        take_group(left, &group);
        bool splits = left->rows.count > 0;
        ok = keel_reading_count_chunks(reading, splits) && add_chunk(reading, &group);
    }
    keel_array_free(&group.rows);
    return ok;
}

bool keel_reading_regroup(Reading *reading, const SavedTable *table) {
    Part left = {.table = table};
    bool ok = true;
    for (size_t row = 0; ok && left.chunk < table->chunks.count; left.chunk++) {
        for (size_t i = 0; i < table->chunks.items[left.chunk].rows; i++) {
            keel_array_add(&left.rows, row++);
        }
        ok = check_shared_numbers(reading, &left) && add_groups(reading, &left);
    }
    keel_array_free(&left.rows);
    return ok;
}

void keel_image_drop_unshared(Image *image) {
    KEEL_ARRAY(uint32_t) numbers = {0};
    uint32_t count = 0;
    for (size_t i = 0; i < image->shared.count; i++) {
        ImageValue value = image->shared.items[i];
        keel_array_add(&numbers, count);
        if (value.type->flags & KEEL_TYPE_SHARED_FRAGMENT) {
            image->world.shared.items[count] = image->world.shared.items[i];
            image->shared.items[count++] = value;
        } else {
            keel_value_destroy(value.type, value.data);
        }
    }
    image->shared.count = image->world.shared.count = count;
    for (size_t i = 0; count < numbers.count && i < image->cells.count; i++) {
        uint32_t *shared = &image->cells.items[i].shared;
        *shared = *shared < numbers.count ? numbers.items[*shared] : *shared;
    }
    keel_array_free(&numbers);
}
