#include <keel/engine/generator.h>

#include <math.h>

KEEL_FUNCTION(override = keel_generator_generate, hidden)
static void keel_grid_generator_generate(const KeelGridGenerator *grid,
                                         const KeelGeneration *generation) {
    size_t columns = grid->columns ? grid->columns : (size_t)ceil(sqrt((double)generation->count));
    for (size_t i = 0; i < generation->count; i++) {
        size_t column = i % columns, row = i / columns;
        generation->points[i] =
            (KeelPoint){grid->origin.x + (float)column * grid->spacing,
                        grid->origin.y + (float)row * grid->spacing, grid->origin.z};
    }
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
