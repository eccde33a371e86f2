// A search visits its cells and keeps the matches with the lowest keys, a batch at a time. Once
// that would cost more than looking at every entity, it does that instead, in the same order.
#include "mass/grid_state.h"

#include <math.h>
#include <string.h>

/// The cells along one axis, both ends included.
typedef struct Reach {
    int64_t low, high;
} Reach;

// In doubles, which no float can overflow.
KEEL_ALWAYS_INLINE double distance_squared(const KeelNeighbourSearch *search, KeelPoint point) {
    double x = (double)point.x - search->x, y = (double)point.y - search->y;
    double z = (double)point.z - search->z;
    return x * x + y * y + z * z;
}

static bool has_type(const Grid *grid, const GridEntry *entry, const KeelType *type) {
    const KeelType *const *member = &grid->kinds.items[entry->kind];
    while (*member && *member != type) {
        member++;
    }
    return *member != NULL;
}

KEEL_ALWAYS_INLINE bool matches(const Grid *grid, const KeelNeighbourSearch *search,
                                const GridEntry *entry) {
    return distance_squared(search, entry->position) <= (double)search->radius * search->radius &&
           !keel_entity_equal(entry->entity, search->except) &&
           (!search->with || has_type(grid, entry, search->with)) &&
           (!search->without || !has_type(grid, entry, search->without));
}

static Reach reach_of(const Grid *grid, double centre, double radius) {
    double padded = radius * (1 + 0x1p-40); // A distance may have been rounded down.
    return (Reach){keel_grid_cell(grid, centre - padded), keel_grid_cell(grid, centre + padded)};
}

static double length_of(Reach reach) {
    return (double)(reach.high - reach.low + 1);
}

/// Puts a key, above its index in `by_bucket`, into the sorted batch. A full one loses its last.
static void insert(KeelNeighbours *near, uint64_t found) {
    uint64_t *batch = near->place.batch;
    uint32_t count = near->place.count - (near->place.count == KEEL_NEIGHBOUR_BATCH), at = count;
    while (at > 0 && batch[at - 1] > found) {
        at--;
    }
    if (at == 0 || batch[at - 1] != found) { // Two cells may share a bucket.
        memmove(batch + at + 1, batch + at, (count - at) * sizeof *batch);
        batch[at] = found;
        near->place.count = count + 1;
    }
}

static uint32_t first_from(const GridEntry *entries, uint32_t begin, uint32_t end, uint32_t key) {
    while (key > 0 && begin < end) {
        uint32_t middle = begin + (end - begin) / 2;
        if (entries[middle].key < key) {
            begin = middle + 1;
        } else {
            end = middle;
        }
    }
    return begin;
}

static void visit_bucket(KeelNeighbours *near, uint32_t bucket) {
    const Grid *grid = near->place.grid;
    const GridEntry *entries = grid->by_bucket.items;
    uint32_t begin = grid->starts.items[bucket], end = grid->starts.items[bucket + 1];
    for (uint32_t i = first_from(entries, begin, end, near->place.next_key); i < end; i++) {
        uint64_t found = (uint64_t)entries[i].key << 32 | i;
        if (near->place.count == KEEL_NEIGHBOUR_BATCH &&
            found >= near->place.batch[KEEL_NEIGHBOUR_BATCH - 1]) {
            return;
        }
        if (matches(grid, &near->place.search, &entries[i])) {
            insert(near, found);
        }
    }
}

/// Fills the batch from the cells, or leaves it empty because there are too many of them.
static void refill(KeelNeighbours *near) {
    const Grid *grid = near->place.grid;
    const KeelNeighbourSearch *search = &near->place.search;
    Reach across = reach_of(grid, search->x, search->radius);
    Reach down = reach_of(grid, search->y, search->radius);
    Reach up = grid->layout.has_z ? reach_of(grid, search->z, search->radius) : (Reach){0, 0};
    near->place.taken = near->place.count = 0;
    near->place.cells += length_of(across) * length_of(down) * length_of(up);
    if (near->place.cells > (double)grid->by_key.count) {
        near->place.scans = true;
        return;
    }
    for (int64_t z = up.low; z <= up.high; z++) {
        for (int64_t y = down.low; y <= down.high; y++) {
            for (int64_t x = across.low; x <= across.high; x++) {
                visit_bucket(near, keel_grid_bucket(grid, x, y, z));
            }
        }
    }
}

static const GridEntry *scan(const KeelNeighbours *near) {
    const Grid *grid = near->place.grid;
    for (size_t key = near->place.next_key; key < grid->by_key.count; key++) {
        const GridEntry *entry = &grid->by_key.items[key];
        if (entry->entity.generation && matches(grid, &near->place.search, entry)) {
            return entry;
        }
    }
    return NULL;
}

static const GridEntry *next_entry(KeelNeighbours *near) {
    if (near->place.taken == KEEL_NEIGHBOUR_BATCH) {
        refill(near);
    }
    if (near->place.taken < near->place.count) {
        return &near->place.grid->by_bucket.items[(uint32_t)near->place.batch[near->place.taken++]];
    }
    return near->place.scans ? scan(near) : NULL;
}

static bool lies_between(double centre, double radius, float from, float to) {
    return centre - radius >= from && centre + radius <= to;
}

static void require_known(const Grid *grid, const KeelNeighbourSearch *search) {
    KeelPoint from = grid->known_from, to = grid->known_to;
    KEEL_REQUIRE(lies_between(search->x, search->radius, from.x, to.x) &&
                     lies_between(search->y, search->radius, from.y, to.y) &&
                     lies_between(search->z, search->radius, from.z, to.z),
                 "keel_neighbours: a search of radius %g at (%g, %g) goes past what this rank "
                 "knows; raise KeelSpatialGrid.reach",
                 (double)search->radius, (double)search->x, (double)search->y);
}

KeelNeighbours keel_neighbours_search(const KeelSpatialGrid *grid,
                                      const KeelNeighbourSearch *search) {
    KEEL_REQUIRE(grid, "keel_neighbours: the KeelSpatialGrid is null");
    KEEL_REQUIRE(grid->state || keel_world_processor(keel_world_of(grid), KeelGridRebuild),
                 "keel_neighbours: nothing rebuilds the KeelSpatialGrid; take it as a parameter of "
                 "a processor, or call keel_world_add_processor(world, \"KeelGridRebuild\", …)");
    KeelNeighbours near = {.place = {.grid = grid->state, .search = *search}};
    float z = near.place.search.z = grid->state && grid->state->layout.has_z ? search->z : 0;
    if (grid->state && search->radius >= 0 && isfinite(search->x) && isfinite(search->y) &&
        isfinite(z)) {
        if (grid->state->is_confined) {
            require_known(grid->state, &near.place.search);
        }
        near.place.taken = KEEL_NEIGHBOUR_BATCH; // As if a full batch had just run out.
    }
    return near;
}

bool keel_neighbours_next(KeelNeighbours *neighbours) {
    const GridEntry *entry = next_entry(neighbours);
    if (!entry) {
        neighbours->place.scans = false;
        return false;
    }
    neighbours->entity = entry->entity;
    neighbours->position = entry->position;
    neighbours->distance_squared =
        (float)distance_squared(&neighbours->place.search, entry->position);
    neighbours->place.next_key = entry->key + 1;
    return true;
}

bool keel_neighbours_nearest(KeelNeighbours *neighbours) {
    if (!keel_neighbours_next(neighbours)) {
        return false;
    }
    KeelNeighbours rest = *neighbours;
    while (keel_neighbours_next(&rest)) {
        if (rest.distance_squared < neighbours->distance_squared) {
            neighbours->entity = rest.entity;
            neighbours->position = rest.position;
            neighbours->distance_squared = rest.distance_squared;
        }
    }
    neighbours->place = rest.place;
    return true;
}
