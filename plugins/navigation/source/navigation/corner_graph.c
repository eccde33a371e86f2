#include "corner_graph.h"

#include <keel/core/memory.h>

typedef enum Heading {
    EAST,
    WEST,
    SOUTH,
    NORTH,
} Heading;

static const KeelCell steps[] = {
    [EAST] = {1, 0}, [WEST] = {-1, 0}, [SOUTH] = {0, 1}, [NORTH] = {0, -1}};

static ptrdiff_t offset_of(const CornerGraph *graph, KeelCell step) {
    return step.y * graph->stride + step.x;
}

static bool both_sides_open(const CellInfo *cell, ptrdiff_t across, ptrdiff_t down) {
    return cell[across].region == cell->region && cell[down].region == cell->region;
}

/// With one of the offsets 0, this is a straight step.
static bool can_step(const CellInfo *cell, ptrdiff_t across, ptrdiff_t down) {
    return both_sides_open(cell, across, down) && cell[across + down].region == cell->region;
}

/// Diagonal steps cut no corner, so they join nothing that straight ones do not.
static void flood_region(CornerGraph *graph, const KeelGrid *grid, KeelCell first) {
    KeelTerrain terrain = keel_grid_get(grid, first);
    uint32_t region = ++graph->region_count;
    KEEL_ARRAY(KeelCell) pending = {0};
    cell_info(graph, first)->region = region;
    keel_array_add(&pending, first);
    while (pending.count > 0) {
        KeelCell cell = keel_array_pop(&pending);
        for (Heading heading = EAST; heading <= NORTH; heading++) {
            KeelCell next = {cell.x + steps[heading].x, cell.y + steps[heading].y};
            if (!cell_info(graph, next)->region && keel_grid_get(grid, next) == terrain) {
                cell_info(graph, next)->region = region;
                keel_array_add(&pending, next);
            }
        }
    }
    keel_array_free(&pending);
}

static void find_regions(CornerGraph *graph, const KeelGrid *grid) {
    for (KeelCell cell = {0}; cell.y < grid->height; cell.y++) {
        for (cell.x = 0; cell.x < grid->width; cell.x++) {
            if (keel_grid_get(grid, cell) != KEEL_TERRAIN_WALL && !cell_info(graph, cell)->region) {
                flood_region(graph, grid, cell);
            }
        }
    }
}

static bool is_corner(const CornerGraph *graph, const CellInfo *cell) {
    for (ptrdiff_t down = -graph->stride; down <= graph->stride; down += 2 * graph->stride) {
        for (ptrdiff_t across = -1; across <= 1; across += 2) {
            if (cell[across + down].region != cell->region && both_sides_open(cell, across, down)) {
                return true;
            }
        }
    }
    return false;
}

static size_t number_corners(CornerGraph *graph, size_t cell_count) {
    uint32_t count = 0;
    for (CellInfo *cell = graph->cells; cell < graph->cells + cell_count; cell++) {
        if (cell->region && is_corner(graph, cell)) {
            cell->corner = ++count;
        }
    }
    return count;
}

/// The neighbour in that heading must have been measured.
static void measure_reach(const CornerGraph *graph, CellInfo *cell, Heading heading) {
    if (cell->region) {
        const CellInfo *next = cell + offset_of(graph, steps[heading]);
        if (next->region == cell->region) {
            cell->reach[heading] = (uint16_t)(next->corner ? 1 : next->reach[heading] + 1);
        }
    }
}

static void measure_reaches(CornerGraph *graph, size_t cell_count) {
    for (size_t i = 0; i < cell_count; i++) {
        measure_reach(graph, &graph->cells[i], WEST);
        measure_reach(graph, &graph->cells[i], NORTH);
        measure_reach(graph, &graph->cells[cell_count - 1 - i], EAST);
        measure_reach(graph, &graph->cells[cell_count - 1 - i], SOUTH);
    }
}

/// Looks straight ahead for a corner, at most `limit` steps. Returns how many steps are clear.
static int32_t look_ahead(const CornerGraph *graph, const CellInfo *cell, Heading heading,
                          int32_t limit, CornerList *found) {
    int32_t reach = cell->reach[heading];
    if (reach > limit) {
        return limit;
    }
    uint32_t corner = cell[reach * offset_of(graph, steps[heading])].corner;
    if (reach == 0 || !corner) {
        return reach;
    }
    keel_array_add(found, corner - 1);
    return reach - 1;
}

/// Sweeps the quarter between two headings. What one line meets hides all beyond it from the next.
static void look_between(const CornerGraph *graph, const CellInfo *cell, Heading level,
                         Heading upright, const int32_t *clear, CornerList *found) {
    ptrdiff_t across = offset_of(graph, steps[level]), down = offset_of(graph, steps[upright]);
    int32_t clear_level = clear[level], clear_upright = clear[upright];
    while (can_step(cell, across, down)) {
        cell += across + down;
        if (cell->corner) {
            keel_array_add(found, cell->corner - 1);
            return;
        }
        clear_level = look_ahead(graph, cell, level, clear_level, found);
        clear_upright = look_ahead(graph, cell, upright, clear_upright, found);
    }
}

void keel_corner_graph_look_around(const CornerGraph *graph, KeelCell cell, CornerList *found) {
    const CellInfo *info = cell_info(graph, cell);
    int32_t clear[KEEL_COUNT(steps)];
    for (Heading heading = EAST; heading <= NORTH; heading++) {
        clear[heading] = look_ahead(graph, info, heading, KEEL_GRID_MAX_SIDE, found);
    }
    look_between(graph, info, EAST, SOUTH, clear, found);
    look_between(graph, info, EAST, NORTH, clear, found);
    look_between(graph, info, WEST, SOUTH, clear, found);
    look_between(graph, info, WEST, NORTH, clear, found);
}

bool keel_corner_graph_is_direct(const CornerGraph *graph, KeelCell from, KeelCell to) {
    while (!same_cell(from, to)) {
        KeelCell step = direct_step(from, to);
        if (!can_step(cell_info(graph, from), step.x, step.y * graph->stride)) {
            return false;
        }
        from = (KeelCell){from.x + step.x, from.y + step.y};
    }
    return true;
}

static bool fits_budget(const CornerGraph *graph, size_t bytes, KeelError *error) {
    return bytes <= keel_memory_budget() ||
           keel_fail(error, KEEL_ERROR_LIMIT,
                     "finding paths on this map of %d x %d cells needs more than the memory budget "
                     "of %zu bytes; use a smaller map",
                     graph->width, graph->height, keel_memory_budget());
}

static bool link_corners(CornerGraph *graph, size_t bytes_used, KeelError *error) {
    for (KeelCell cell = {0}; cell.y < graph->height; cell.y++) {
        for (cell.x = 0; cell.x < graph->width; cell.x++) {
            if (cell_info(graph, cell)->corner) {
                size_t first = graph->links.count;
                keel_corner_graph_look_around(graph, cell, &graph->links);
                keel_array_add(&graph->corners, (Corner){cell, first, graph->links.count - first});
            }
        }
        if (!fits_budget(graph, bytes_used + graph->links.capacity * sizeof(uint32_t), error)) {
            return false;
        }
    }
    return true;
}

bool keel_corner_graph_build(CornerGraph *graph, const KeelGrid *grid, size_t extra_bytes,
                             KeelError *error) {
    *graph = (CornerGraph){.width = grid->width, .height = grid->height, .stride = grid->width + 2};
    size_t cell_count = (size_t)graph->stride * ((size_t)grid->height + 2);
    size_t bytes = cell_count * sizeof(CellInfo);
    if (!fits_budget(graph, bytes, error)) {
        return false;
    }
    graph->cells = KEEL_NEW_ARRAY(CellInfo, cell_count);
    find_regions(graph, grid);

    size_t corner_count = number_corners(graph, cell_count);
    bytes += corner_count * (sizeof(Corner) + extra_bytes);
    if (!fits_budget(graph, bytes, error)) {
        return false;
    }
    keel_array_reserve(&graph->corners, corner_count);
    measure_reaches(graph, cell_count);
    return link_corners(graph, bytes, error);
}

void keel_corner_graph_free(CornerGraph *graph) {
    keel_free(graph->cells);
    keel_array_free(&graph->corners);
    keel_array_free(&graph->links);
}
