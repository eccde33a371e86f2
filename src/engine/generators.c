#include <keel/engine/generator.h>

#include <math.h>

static bool check_finite(KeelPoint point, const char *path, KeelAssetProblems *problems) {
    bool is_finite = isfinite(point.x) && isfinite(point.y) && isfinite(point.z);
    if (!is_finite) {
        keel_asset_problems_add(problems, path, "\"%s\" would give a point that is not finite",
                                path);
    }
    return is_finite;
}

static size_t columns_of(const KeelGridGenerator *grid, size_t count) {
    return grid->columns ? grid->columns : (size_t)ceil(sqrt((double)count));
}

static KeelPoint grid_point(const KeelGridGenerator *grid, size_t column, size_t row) {
    return (KeelPoint){grid->origin.x + (float)column * grid->spacing,
                       grid->origin.y + (float)row * grid->spacing, grid->origin.z};
}

KEEL_FUNCTION(override = keel_generator_validate, hidden)
static void keel_grid_generator_validate(const KeelGridGenerator *grid, size_t count,
                                         KeelAssetProblems *problems) {
    if (check_finite(grid->origin, "origin", problems) && count > 0) {
        size_t columns = columns_of(grid, count),
               last_column = (count < columns ? count : columns) - 1;
        check_finite(grid_point(grid, last_column, (count - 1) / columns), "spacing", problems);
    }
}

KEEL_FUNCTION(override = keel_generator_generate, hidden)
static void keel_grid_generator_generate(const KeelGridGenerator *grid,
                                         const KeelGeneration *generation) {
    size_t columns = columns_of(grid, generation->count);
    for (size_t i = 0; i < generation->count; i++) {
        generation->points[i] = grid_point(grid, i % columns, i / columns);
    }
}

KEEL_FUNCTION(override = keel_generator_validate, hidden)
static void keel_area_generator_validate(const KeelAreaGenerator *area, size_t count,
                                         KeelAssetProblems *problems) {
    (void)count;
    check_finite(area->from, "from", problems);
    check_finite(area->to, "to", problems);
}

static float between(double from, double to, KeelRandom *random) {
    return (float)(from + (to - from) * keel_random_double(random));
}

KEEL_FUNCTION(override = keel_generator_generate, hidden)
static void keel_area_generator_generate(const KeelAreaGenerator *area,
                                         const KeelGeneration *generation) {
    for (size_t i = 0; i < generation->count; i++) {
        KeelPoint *point = &generation->points[i];
        point->x = between(area->from.x, area->to.x, generation->random);
        point->y = between(area->from.y, area->to.y, generation->random);
        point->z = between(area->from.z, area->to.z, generation->random);
    }
}
