// The hero walks, dashes and is bitten.
#include "rules.h"

#define WALKING_SPEED 62.0F
#define DASHING_SPEED 300.0F
#define DASH_SECONDS 0.22F
#define SECONDS_BETWEEN_BITES 0.4F

KEEL_PROCESSOR(phase = start_physics, after = take_controls)
static void walk(Hero *hero, const Night *night, const KeelFrame *frame) {
    Vector stick = {(float)hero->controls.x, (float)hero->controls.y};
    if (length_of(stick) > 0) {
        hero->facing = resized(stick, 1);
    }
    hero->since_bite += frame->delta;
    hero->since_dash += frame->delta;
    if (hero->controls.order == ORDER_DASH && hero->since_dash >= DASH_RECOVERY) {
        hero->since_dash = 0;
    }

    Body *body = &hero->body;
    body->velocity = night->fate == FATE_LOST ? (Vector){0, 0}
                     : hero->since_dash < DASH_SECONDS
                         ? times(hero->facing, DASHING_SPEED)
                         : resized(stick, WALKING_SPEED * hero->powers.pace);
    body->at = plus(body->at, times(body->velocity, frame->delta));
}

KEEL_OBSERVER(event = Bite)
static void suffer(const Bite *bite, Hero *hero) {
    if (hero->since_bite >= SECONDS_BETWEEN_BITES && hero->since_dash >= 2 * DASH_SECONDS) {
        hero->since_bite = 0;
        hero->vitals.health = fmax(0, hero->vitals.health - bite->damage);
    }
}
