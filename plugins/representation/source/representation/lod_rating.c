#include "lod_rating.h"

#include "lod_budget.h"
#include "positions.h"

#include <math.h>

/// Entities are measured this many at a time, in loops of a fixed length that become vector code.
#define LOD_BLOCK 64

/// A viewpoint, in the world's coordinates.
typedef struct Eye {
    KeelPoint position;
    float half_width, half_height;
} Eye;

/// It holds nothing from one frame to the next but memory.
typedef struct LodScratch {
    KeelPositionLayout layout;
    KEEL_ARRAY(Eye) eyes;
    KEEL_ARRAY(Contenders) contenders; ///< For each worker.
} LodScratch;

typedef struct LodBlock {
    float x[LOD_BLOCK], y[LOD_BLOCK], z[LOD_BLOCK];
    int32_t level[LOD_BLOCK], seen[LOD_BLOCK];
    float squared_distance[LOD_BLOCK];
} LodBlock;

static void measure_block(LodBlock *block, const LodScratch *scratch, float margin) {
    float stretch[LOD_BLOCK];
    for (size_t i = 0; i < LOD_BLOCK; i++) {
        stretch[i] = 1 + (float)block->seen[i] * (margin - 1);
        block->seen[i] = 0;
        block->squared_distance[i] = INFINITY;
    }
    for (size_t k = 0; k < scratch->eyes.count; k++) {
        Eye eye = scratch->eyes.items[k];
        for (size_t i = 0; i < LOD_BLOCK; i++) {
            float x = block->x[i] - eye.position.x, y = block->y[i] - eye.position.y,
                  z = block->z[i] - eye.position.z;
            float squared = x * x + y * y + z * z, nearest = block->squared_distance[i];
            block->squared_distance[i] = squared < nearest ? squared : nearest;
            block->seen[i] |= (fabsf(x) <= eye.half_width * stretch[i]) &
                              (fabsf(y) <= eye.half_height * stretch[i]);
        }
    }
}

/// Gives each entity the first level that it is near enough for. It chooses with masks, which
/// the compiler turns into vector code where it would keep a branch.
static void grade_block(const LodBlock *block, const KeelLodRules *rules,
                        int32_t *restrict levels) {
    float stretch = lod_margin(rules) * lod_margin(rules);
    for (size_t i = 0; i < LOD_BLOCK; i++) {
        levels[i] = KEEL_LOD_OFF;
    }
    for (int32_t level = KEEL_LOD_LOW; level >= KEEL_LOD_HIGH; level--) {
        float seen = rules->distances[level];
        float unseen = rules->unseen_distances[level] < 0 ? seen : rules->unseen_distances[level];
        float seen_to_enter = seen * seen, seen_to_stay = seen_to_enter * stretch;
        float unseen_to_enter = unseen * unseen, unseen_to_stay = unseen_to_enter * stretch;
        for (size_t i = 0; i < LOD_BLOCK; i++) {
            float squared = block->squared_distance[i];
            int32_t has_it = -(block->level[i] <= level), is_seen = -block->seen[i];
            int32_t if_seen = -(squared < seen_to_enter) | (has_it & -(squared < seen_to_stay));
            int32_t if_unseen =
                -(squared < unseen_to_enter) | (has_it & -(squared < unseen_to_stay));
            int32_t within = (is_seen & if_seen) | (~is_seen & if_unseen);
            levels[i] = (within & level) | (~within & levels[i]);
        }
    }
}

static void rate_view(void *context, const KeelView *view) {
    const KeelLodRating *rating = context;
    const KeelLodRules *rules = keel_view_read_type(view, rating->settings_type);
    const uint32_t budgets[] = {rules->max_counts[0], rules->max_counts[1], rules->max_counts[2],
                                0};
    char *states = keel_view_write_type(view, rating->state_type);
    size_t state_size = rating->state_type->size;
    Positions positions = positions_of(view, &rating->scratch->layout);
    Contenders *contenders = &rating->scratch->contenders.items[view->worker];

    LodBlock block = {0};
    int32_t levels[LOD_BLOCK];
    for (size_t first = 0; first < view->count; first += LOD_BLOCK) {
        size_t count = view->count - first < LOD_BLOCK ? view->count - first : LOD_BLOCK;
        for (size_t i = 0; i < count; i++) {
            const KeelLodState *state = (const void *)(states + (first + i) * state_size);
            KeelPoint point = position_at(&positions, first + i);
            block.x[i] = point.x;
            block.y[i] = point.y;
            block.z[i] = point.z;
            block.level[i] = (int32_t)state->level;
            block.seen[i] = state->seen;
        }
        measure_block(&block, rating->scratch, lod_margin(rules));
        grade_block(&block, rules, levels);
        for (size_t i = 0; i < count; i++) {
            KeelLodState *state = (void *)(states + (first + i) * state_size);
            state->level = (KeelLod)levels[i];
            state->seen = block.seen[i];
            if (KEEL_UNLIKELY(budgets[levels[i]] > 0)) {
                keel_array_add(contenders,
                               (Contender){rules, state, block.squared_distance[i],
                                           (KeelLod)block.level[i],
                                           .entity_index = view->entities[first + i].index});
            }
        }
    }
}

static float half_of_side(float side) {
    return side > 0 ? side / 2 : INFINITY;
}

static void find_eyes(KeelQuery *query, LodScratch *scratch) {
    keel_array_clear(&scratch->eyes);
    for (KeelView view = keel_query_view(query); keel_view_next(&view);) {
        const KeelViewpoint *viewpoints = keel_view_read(&view, KeelViewpoint);
        Positions positions = positions_of(&view, &scratch->layout);
        for (size_t i = 0; i < view.count; i++) {
            KeelPoint at = viewpoints[i].position;
            if (positions.fragments && !viewpoints[i].follows_camera) {
                KeelPoint origin = position_at(&positions, i);
                at = (KeelPoint){origin.x + at.x, origin.y + at.y, origin.z + at.z};
            }
            keel_array_add(&scratch->eyes, (Eye){at, half_of_side(viewpoints[i].width),
                                                 half_of_side(viewpoints[i].height)});
        }
    }
}

static void settle_budgets(LodScratch *scratch) {
    Contenders *all = &scratch->contenders.items[0];
    for (size_t worker = 1; worker < scratch->contenders.count; worker++) {
        Contenders *own = &scratch->contenders.items[worker];
        keel_array_append(all, own->items, own->count);
        keel_array_clear(own);
    }
    lod_apply_budgets(all);
    keel_array_clear(all);
}

void lod_rating_configure(KeelLodRating *rating, const KeelType *state, const KeelType *settings) {
    rating->state_type = state;
    rating->settings_type = settings;
    rating->viewpoints = positions_query(
        rating, (KeelTerm){.presence = KEEL_PRESENCE_OPTIONAL, .access = KEEL_ACCESS_READ},
        KEEL_TERMS(KEEL_READ(KeelViewpoint)));
    rating->entities = positions_query(
        rating, (KeelTerm){.access = KEEL_ACCESS_READ},
        KEEL_TERMS({state, .access = KEEL_ACCESS_WRITE}, {settings, .access = KEEL_ACCESS_READ}));
}

KEEL_FUNCTION(override = keel_processor_execute, hidden)
static void keel_lod_rating_execute(KeelLodRating *rating, const KeelExecution *execution) {
    KeelPositionLayout layout;
    if (!positions_require(execution->world, rating->entities, "level of detail", &layout)) {
        return;
    }
    if (!rating->scratch) {
        rating->scratch = KEEL_NEW(LodScratch);
        keel_array_resize(&rating->scratch->contenders,
                          keel_tasks_thread_count(keel_world_tasks(execution->world)));
    }
    rating->scratch->layout = layout;
    find_eyes(rating->viewpoints, rating->scratch);
    keel_query_each(rating->entities, rate_view, rating);
    settle_budgets(rating->scratch);
}

KEEL_FUNCTION(override = keel_object_finish_destroy, hidden)
static void keel_lod_rating_finish_destroy(KeelLodRating *rating) {
    LodScratch *scratch = rating->scratch;
    if (scratch) {
        for (size_t i = 0; i < scratch->contenders.count; i++) {
            keel_array_free(&scratch->contenders.items[i]);
        }
        keel_array_free(&scratch->contenders);
        keel_array_free(&scratch->eyes);
        keel_free(scratch);
    }
    KEEL_SUPER(keel_lod_rating_finish_destroy)(rating);
}

void lod_rules_check(const KeelLodRules *rules, KeelTraitBuilder *builder) {
    const float *distances = rules->distances;
    if (distances[0] > distances[1] || distances[1] > distances[2]) {
        keel_trait_refuse(builder, "lod.distances",
                          "the distances for high, medium and low are %g, %g and %g; none may be "
                          "less than the one before",
                          (double)distances[0], (double)distances[1], (double)distances[2]);
    }
}
