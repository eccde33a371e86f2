// Each rank says what it wants to see: a box, and the ids of the ghosts that it has. The owners
// answer with copies. A ghost for which nobody answers has died.
#include "part.h"

#include <math.h>

typedef struct Box {
    KeelPoint from, to;
} Box;

static const Box nowhere = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static bool overlap(Box a, Box b) {
    return a.from.x <= b.to.x && b.from.x <= a.to.x && a.from.y <= b.to.y && b.from.y <= a.to.y &&
           a.from.z <= b.to.z && b.from.z <= a.to.z;
}

static void stretch(float *from, float *to, float coordinate) {
    *from = coordinate < *from ? coordinate : *from;
    *to = coordinate > *to ? coordinate : *to;
}

/// Where this rank's entities are now, which may be well past its borders.
static Box find_bounds(const Part *part) {
    Box box = nowhere;
    const KeelPositionLayout layout = part->layout;
    for (KeelView view = keel_query_view(part->placed); keel_view_next(&view);) {
        const char *positions = keel_view_read_type(&view, layout.type);
        for (size_t row = 0; row < view.count; row++) {
            KeelPoint point = keel_position_read(&layout, positions + row * layout.type->size);
            stretch(&box.from.x, &box.to.x, point.x);
            stretch(&box.from.y, &box.to.y, point.y);
            stretch(&box.from.z, &box.to.z, point.z);
        }
    }
    return box;
}

static KeelPoint move_out(KeelPoint point, float by) {
    float away = by * INFINITY; // Rounding must not take from the reach.
    return (KeelPoint){nextafterf(point.x + by, away), nextafterf(point.y + by, away),
                       nextafterf(point.z + by, away)};
}

static void ask(Part *part, Box wanted) {
    KeelString *message = &part->link->outbox[part->link->rank];
    link_put(message, &wanted);
    for (KeelView view = keel_query_view(part->ghosts); keel_view_next(&view);) {
        keel_string_append_bytes(message, (const char *)keel_view_read(&view, KeelIdentity),
                                 view.count * sizeof(KeelIdentity));
    }
    link_share(part->link, "wanted ghosts");
}

static void add_those_inside(const Part *part, Box box, Entities *entities) {
    const KeelPositionLayout layout = part->layout;
    for (KeelView view = keel_query_view(part->placed); keel_view_next(&view);) {
        const char *positions = keel_view_read_type(&view, layout.type);
        for (size_t row = 0; row < view.count; row++) {
            KeelPoint point = keel_position_read(&layout, positions + row * layout.type->size);
            if (overlap(box, (Box){point, point})) {
                keel_array_add(entities, view.entities[row]);
            }
        }
    }
}

static void answer(Part *part, uint32_t rank, Box bounds) {
    const KeelString *question = &part->link->inbox[rank];
    Entities entities = {0};
    size_t position = 0;
    Box wanted;
    if (link_take(question, &position, &wanted) && overlap(wanted, bounds)) {
        add_those_inside(part, wanted, &entities);
    }
    for (uint64_t id; link_take(question, &position, &id);) {
        const Known *known = part_find(part, id);
        if (known && !keel_entity_has(part->world, known->entity, KeelGhost)) {
            keel_array_add(&entities, known->entity);
        }
    }
    part_pack(part, &entities, DEAD_IDS_ALIKE, &part->link->outbox[rank]);
    keel_array_free(&entities);
}

void part_refresh_ghosts(Part *part, bool around) {
    Link *link = part->link;
    Box bounds = around ? find_bounds(part) : nowhere, wanted = nowhere;
    if (around) {
        KeelSpatialGrid *grid = keel_world_subsystem(part->world, KeelSpatialGrid);
        wanted = (Box){move_out(bounds.from, -grid->reach), move_out(bounds.to, grid->reach)};
        keel_spatial_grid_confine(grid, wanted.from, wanted.to);
    }
    ask(part, wanted);
    for (uint32_t rank = 0; rank < link->count; rank++) {
        if (rank != link->rank) {
            answer(part, rank, bounds);
        }
    }
    link_exchange(link, "ghosts");
    part->round++;
    for (uint32_t rank = 0; rank < link->count; rank++) {
        part_unpack(part, &link->inbox[rank], true);
    }
    part_drop_old_ghosts(part);
}
