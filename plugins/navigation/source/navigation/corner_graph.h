/// A shortest path need only turn beside the corners of obstacles, so the search runs on those.
///
/// This is the simple subgoal graph of Uras, Koenig and Hernandez (ICAPS 2013).
#pragma once

#include "navigation.h"

#include <stdlib.h>

/// A length in fixed point, so that equal ways tie exactly in whatever order they are summed.
typedef int64_t Cost;

#define STRAIGHT_COST (INT64_C(1) << 32)
#define DIAGONAL_COST INT64_C(6074001000)
#define NO_CORNER UINT32_MAX

/// Indices of corners.
typedef KEEL_ARRAY(uint32_t) CornerList;

/// What is known of one cell. Walls are all zero.
typedef struct CellInfo {
    /// From 1, and equal for cells that a path joins.
    uint32_t region;
    /// The index of the corner here, plus 1; or 0.
    uint32_t corner;
    /// Steps east, west, south and north to the next corner, or else to the region's edge.
    uint16_t reach[4];
} CellInfo;

/// A cell that touches the corner of an obstacle diagonally.
typedef struct Corner {
    KeelCell cell;
    /// Its neighbours are `links[first_link]` onwards.
    size_t first_link, link_count;
} Corner;

typedef struct CornerGraph {
    int32_t width, height;
    /// Row by row, with a border of wall, so that looking at a neighbour needs no check.
    CellInfo *cells;
    ptrdiff_t stride;
    uint32_t region_count;
    KEEL_ARRAY(Corner) corners;
    CornerList links;
} CornerGraph;

/// Builds the graph, unless it and `extra_bytes` for each corner would pass the memory budget.
/// Free it in either case.
bool keel_corner_graph_build(CornerGraph *graph, const KeelGrid *grid, size_t extra_bytes,
                             KeelError *error);

void keel_corner_graph_free(CornerGraph *graph);

/// Appends the corners to which every direct way from `cell` is open and passes no other corner.
void keel_corner_graph_look_around(const CornerGraph *graph, KeelCell cell, CornerList *found);

/// Whether the direct way, diagonal first and then straight, is open.
bool keel_corner_graph_is_direct(const CornerGraph *graph, KeelCell from, KeelCell to);

KEEL_INLINE CellInfo *cell_info(const CornerGraph *graph, KeelCell cell) {
    return graph->cells + (cell.y + 1) * graph->stride + cell.x + 1;
}

/// The cost between two cells with nothing in the way.
KEEL_INLINE Cost direct_cost(KeelCell a, KeelCell b) {
    int32_t across = abs(a.x - b.x), down = abs(a.y - b.y);
    return (across < down ? across : down) * DIAGONAL_COST + abs(across - down) * STRAIGHT_COST;
}

/// The first step of the direct way.
KEEL_INLINE KeelCell direct_step(KeelCell from, KeelCell to) {
    return (KeelCell){(to.x > from.x) - (to.x < from.x), (to.y > from.y) - (to.y < from.y)};
}

KEEL_INLINE bool same_cell(KeelCell a, KeelCell b) {
    return a.x == b.x && a.y == b.y;
}
