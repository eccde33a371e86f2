// A level is one night: waves arrive until dawn, and the hero takes their gains to the next.
#include "rules.h"

#include <stdio.h>

/// What the hero had at the last dawn. It outlasts the world.
KEEL_CLASS()
typedef struct Campaign {
    KeelGameInstanceSubsystem base;
    bool has_begun;
    KeelVitals vitals;
    KeelInventory inventory;
} Campaign;

static Campaign *campaign_of(const Hero *hero) {
    return keel_game_instance_subsystem(keel_game_instance_of(hero), Campaign);
}

KEEL_FUNCTION(override = keel_world_subsystem_begin_play)
static void enter_night(Hero *hero) {
    const Campaign *campaign = campaign_of(hero);
    if (campaign->has_begun) {
        keel_value_assign(KEEL_TYPE(KeelVitals), &hero->vitals, &campaign->vitals);
        keel_value_assign(KEEL_TYPE(KeelInventory), &hero->inventory, &campaign->inventory);
        hero->vitals.health = hero->vitals.max_health;
    }
}

KEEL_PROCESSOR(serial, phase = frame_end, after = judge)
static void leave_night(const Hero *hero, const Night *night) {
    KeelEngine *engine = keel_engine_of(hero);
    if (hero->controls.order == ORDER_RETRY) {
        keel_engine_request_level(engine, keel_name_chars(keel_engine_level(engine)->base.id));
    } else if (hero->controls.order == ORDER_GO_ON && night->fate == FATE_WON && night->next) {
        Campaign *campaign = campaign_of(hero);
        campaign->has_begun = true;
        keel_value_assign(KEEL_TYPE(KeelVitals), &campaign->vitals, &hero->vitals);
        keel_value_assign(KEEL_TYPE(KeelInventory), &campaign->inventory, &hero->inventory);
        keel_engine_request_level(engine, keel_name_chars(night->next->base.id));
    }
}

/// How many of the wave's monsters have arrived by a moment.
static int32_t arrivals_by(const Wave *wave, float moment) {
    float seconds = fminf(moment, wave->until) - wave->from;
    if (seconds <= 0) {
        return 0;
    }
    float climb = (wave->last_rate - wave->first_rate) / (wave->until - wave->from);
    return (int32_t)(seconds * (wave->first_rate + climb * seconds / 2));
}

KEEL_PROCESSOR(phase = start_physics, after = walk)
static void send_waves(const Night *night, const Hero *hero, const KeelFrame *frame,
                       KeelRandom *random, KeelCommands *commands) {
    int32_t room = night->fate == FATE_OPEN ? night->most_chasers - night->chasers : 0;
    for (size_t i = 0; i < night->waves.count; i++) {
        const Wave *wave = &night->waves.items[i];
        int32_t due =
            arrivals_by(wave, night->elapsed + frame->delta) - arrivals_by(wave, night->elapsed);
        for (; due > 0 && room > 0 && wave->config; due--, room--) {
            Vector away = {keel_random_range(random, night->near, night->far), 0};
            Vector at = plus(hero->body.at, turned(away, keel_random_range(random, 0, FULL_TURN)));
            keel_commands_spawn(commands, wave->config, KEEL_VALUE(Body, .at = at));
        }
    }
}

KEEL_PROCESSOR(serial, phase = frame_end)
static void judge(Night *night, const Hero *hero, const KeelFrame *frame) {
    if (night->fate != FATE_OPEN) {
        return;
    }
    night->elapsed += frame->delta;
    if (hero->vitals.health <= 0 || night->elapsed >= night->seconds) {
        night->fate = hero->vitals.health > 0 ? FATE_WON : FATE_LOST;
        printf("%s: %s after %d s, at level %d, with %d slain and %d left\n",
               keel_text_chars(&night->name), night->fate == FATE_WON ? "won" : "lost",
               (int)night->elapsed, hero->vitals.level, hero->kills, night->chasers);
    }
}
