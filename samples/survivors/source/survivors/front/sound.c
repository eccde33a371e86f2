// Listens to the rules' events, and synthesises a sound for each over a bass line.
//
// Samples are queued from `present`. A callback would go on running old code after a reload.
#include "front.h"

#define QUEUED_SAMPLES 2560
#define SECONDS_A_BEAT 0.2

typedef enum Sound {
    SHOT,
    HIT,
    BLAST,
    BITE,
    PICKUP,
    LEVEL,
    BASS,
    SOUND_COUNT
} Sound;

/// A tone that glides from one pitch to another as it fades, mixed with noise.
static const struct {
    float seconds, from_hertz, to_hertz, noise, volume;
} tones[SOUND_COUNT] = {
    [SHOT] = {0.07F, 900, 400, 0, 0.05F},     [HIT] = {0.05F, 220, 110, 0.5F, 0.07F},
    [BLAST] = {0.30F, 130, 40, 0.4F, 0.18F},  [BITE] = {0.25F, 300, 60, 0.3F, 0.25F},
    [PICKUP] = {0.08F, 1200, 1900, 0, 0.07F}, [LEVEL] = {0.50F, 400, 1600, 0, 0.15F},
    [BASS] = {0.19F, 110, 110, 0, 0.12F},
};

/// Semitones above A.
static const int8_t bass_line[] = {0,  0,  12, 0,  3, 0,  7, 5, 0,  0,  12, 0,  3, 0,  10, 7,
                                   -4, -4, 8,  -4, 0, -4, 3, 0, -2, -2, 10, -2, 2, -2, 5,  2};

KEEL_STRUCT()
typedef struct Voice {
    float seconds_left, phase, pitch;
} Voice;

/// Each sound has one voice, so that a thousand hits are no louder than one.
KEEL_CLASS()
typedef struct Mixer {
    KeelWorldSubsystem base;
    KEEL_PROPERTY(transient, default = 1, min = 0, max = 1)
    float volume;
    KEEL_PROPERTY(transient)
    Voice voices[SOUND_COUNT];
    KEEL_PROPERTY(transient)
    uint64_t beat, noise, level;
} Mixer;

static void play(Mixer *mixer, Sound sound, float pitch) {
    if (mixer->voices[sound].seconds_left < tones[sound].seconds / 2) {
        mixer->voices[sound] = (Voice){tones[sound].seconds, 0, pitch};
    }
}

KEEL_OBSERVER(add = Shot)
static void hear_shot(const Body *body, Mixer *mixer) {
    play(mixer, length_of(body->velocity) > 0 ? SHOT : BLAST, 1);
}

KEEL_OBSERVER(event = Hit, with = Chaser)
static void hear_hit(Mixer *mixer) {
    play(mixer, HIT, 1);
}

KEEL_OBSERVER(event = Bite, after = suffer)
static void hear_bite(Mixer *mixer, const Hero *hero) {
    if (hero->since_bite == 0) {
        play(mixer, BITE, 1);
    }
}

KEEL_OBSERVER(event = Touch, with = Pickup)
static void hear_pickup(Mixer *mixer, const Hero *hero) {
    play(mixer, PICKUP, 0.7F + (float)(0.6 * hero->vitals.mana / fmax(hero->vitals.max_mana, 1)));
}

static float next_sample(Mixer *mixer) {
    float sample = 0, noise = (float)(keel_hash_scramble(mixer->noise++) % 2001) / 1000 - 1;
    for (Sound sound = 0; sound < SOUND_COUNT; sound++) {
        Voice *voice = &mixer->voices[sound];
        if (voice->seconds_left > 0) {
            float left = voice->seconds_left / tones[sound].seconds;
            float hertz = tones[sound].from_hertz * left + tones[sound].to_hertz * (1 - left);
            voice->phase = fmodf(voice->phase + hertz * voice->pitch / SAMPLES_A_SECOND, 1);
            voice->seconds_left -= 1.0F / SAMPLES_A_SECOND;
            float triangle = fabsf(4 * voice->phase - 2) - 1;
            sample +=
                (triangle + (noise - triangle) * tones[sound].noise) * tones[sound].volume * left;
        }
    }
    return sample * mixer->volume;
}

KEEL_PROCESSOR(phase = present)
static void mix(Mixer *mixer, const Hero *hero, const KeelFrame *frame) {
    uint64_t beat = (uint64_t)(frame->time / SECONDS_A_BEAT), level = (uint64_t)hero->vitals.level;
    if (beat != mixer->beat) {
        play(mixer, BASS, exp2f((float)bass_line[beat % KEEL_COUNT(bass_line)] / 12));
    }
    if (level > mixer->level) {
        play(mixer, LEVEL, 1);
    }
    mixer->beat = beat;
    mixer->level = level;

    SDL_AudioDeviceID speaker = screen_of(mixer)->speaker;
    float samples[QUEUED_SAMPLES];
    size_t count = 0, queued = SDL_GetQueuedAudioSize(speaker) / sizeof(float);
    while (speaker && queued + count < QUEUED_SAMPLES) {
        samples[count++] = next_sample(mixer);
    }
    SDL_QueueAudio(speaker, samples, (Uint32)(count * sizeof(float)));
}
