// Draws the ground, and then all that is in sight, from the back to the front.
#include "front.h"

#define LITTER_SPACING 34.0F

KEEL_STRUCT()
typedef struct Sprite {
    const Picture *picture;
    Vector at, size;
    Pose pose;
    float opacity, depth;
} Sprite;

/// What is to be drawn in this tick.
KEEL_CLASS()
typedef struct Scene {
    KeelWorldSubsystem base;
    /// The middle of the screen, and how far its edges are from there.
    KEEL_PROPERTY(transient)
    Vector camera, sight;
    KEEL_PROPERTY(transient)
    KEEL_ARRAY(Sprite) sprites;
} Scene;

/// Frames come at a fixed rate and ticks do not, so a body is drawn between its last two places.
static Vector place_of(const Body *body, const KeelFrame *frame) {
    return plus(body->at, times(body->velocity, (frame->alpha - 1) / 60));
}

static Sprite sprite_at(const Picture *picture, Vector at, int32_t layer) {
    Vector size = {(float)picture->place.w, (float)picture->place.h};
    return (Sprite){picture, at, size, POSE_RIGHT, 1, (float)layer * 2000 + at.y + size.y / 2};
}

static void add_sprite(Scene *scene, Sprite sprite) {
    Vector away = minus(sprite.at, scene->camera);
    if (fabsf(away.x) < scene->sight.x + sprite.size.x &&
        fabsf(away.y) < scene->sight.y + sprite.size.y) {
        keel_array_add(&scene->sprites, sprite);
    }
}

/// One pixel up on every other step. `stride` keeps monsters out of step with each other.
static float hop(const KeelFrame *frame, uint32_t stride) {
    return (float)((frame->number + stride) / 10 % 2);
}

/// The ground has no end, so what lies on it is worked out from the place.
static void add_litter(Scene *scene, const Scenery *scenery) {
    Vector first = times(minus(scene->camera, scene->sight), 1 / LITTER_SPACING);
    Vector last = times(plus(scene->camera, scene->sight), 1 / LITTER_SPACING);
    for (int y = (int)first.y - 2; y <= (int)last.y + 1; y++) {
        for (int x = (int)first.x - 2; x <= (int)last.x + 1; x++) {
            KeelRandom random = keel_random_stream((uint64_t)x, (uint64_t)y);
            Vector at = {(float)x + keel_random_float(&random), 0};
            at.y = (float)y + keel_random_float(&random);
            size_t pick = keel_random_below(&random, 2 * (uint32_t)scenery->litter.count + 1);
            if (pick < scenery->litter.count && scenery->litter.items[pick]) {
                Sprite sprite =
                    sprite_at(scenery->litter.items[pick], times(at, LITTER_SPACING), -2);
                sprite.opacity = 0.55F;
                add_sprite(scene, sprite);
            }
        }
    }
}

KEEL_PROCESSOR(phase = present)
static void begin_scene(Scene *scene, const Scenery *scenery, const Hero *hero,
                        const KeelFrame *frame) {
    scene->camera = place_of(&hero->body, frame);
    scene->sight = times((Vector){SCREEN_WIDTH, SCREEN_HEIGHT}, 0.5F / scenery->zoom);
    keel_array_clear(&scene->sprites);
    add_litter(scene, scenery);

    const Picture *picture = keel_asset_find(hero, Picture, "hero");
    if (picture) {
        Sprite sprite = sprite_at(picture, scene->camera, 0);
        sprite.at.y -= length_of(hero->body.velocity) > 0 ? hop(frame, 0) : 0;
        sprite.pose = hero->since_bite < 0.1F ? POSE_FLASH : hero->facing.x < 0;
        add_sprite(scene, sprite);
    }
}

KEEL_PROCESSOR(phase = present, after = begin_scene, optional = Chaser, optional = Shot,
               optional = Lifetime)
static void add_entity(KeelEntity entity, const Body *body, const Look *look, const Chaser *chaser,
                       const Shot *shot, const Lifetime *lifetime, Scene *scene,
                       const KeelFrame *frame) {
    if (!look->picture) {
        return;
    }
    Sprite sprite = sprite_at(look->picture, place_of(body, frame), look->layer);
    if (chaser) {
        sprite.at.y -= hop(frame, entity.index * 7);
        sprite.pose = chaser->flash > 0 ? POSE_FLASH : body->at.x > scene->camera.x;
    }
    if (lifetime) {
        sprite.opacity = (lifetime->seconds - lifetime->age) / 0.25F;
    }
    if (shot && lifetime && look->picture->ring.length) {
        float width = 2 * shot->radius * fminf(1, 0.4F + 8 * lifetime->age);
        sprite.size = (Vector){width, width};
    }
    add_sprite(scene, sprite);
}

static int compare_depths(const void *left, const void *right) {
    const Sprite *a = left, *b = right;
    return (a->depth > b->depth) - (a->depth < b->depth);
}

KEEL_PROCESSOR(phase = present, after = add_entity)
static void draw_scene(Scene *scene, const Scenery *scenery) {
    const Screen *screen = screen_of(scene);
    const uint8_t *ground = scenery->ground;
    SDL_SetRenderDrawColor(screen->renderer, ground[0], ground[1], ground[2], 255);
    SDL_RenderClear(screen->renderer);

    keel_array_sort(&scene->sprites, compare_depths);
    Vector origin = minus(scene->camera, scene->sight);
    for (size_t i = 0; i < scene->sprites.count; i++) {
        const Sprite *sprite = &scene->sprites.items[i];
        Vector size = times(sprite->size, scenery->zoom);
        Vector corner = minus(times(minus(sprite->at, origin), scenery->zoom), times(size, 0.5F));
        SDL_FRect to = {roundf(corner.x), roundf(corner.y), size.x, size.y};
        draw_picture(screen, sprite->picture, sprite->pose, to, sprite->opacity);
    }
}
