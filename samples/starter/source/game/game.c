#include "game.h"

#include <stdio.h>

// Runs every frame for each entity that has a Ball and has not landed.
KEEL_PROCESSOR(without = Landed)
static void fall(KeelEntity entity, Ball *ball, const Planet *planet, const KeelFrame *frame,
                 KeelCommands *commands) {
    ball->speed += planet->gravity * frame->delta;
    ball->height -= ball->speed * frame->delta;
    if (ball->height <= 0) {
        keel_commands_add(commands, entity, Landed);
    }
}

KEEL_OBSERVER(add = Ball)
static void count_drop(Planet *planet) {
    planet->dropped++;
}

KEEL_OBSERVER(add = Landed)
static void count_landing(Planet *planet, const KeelFrame *frame) {
    if (++planet->landed == planet->dropped) {
        printf("%d balls landed after %.1f seconds\n", planet->landed, frame->time);
        keel_engine_quit(keel_engine_of(planet));
    }
}
