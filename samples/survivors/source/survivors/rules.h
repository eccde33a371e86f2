/// All the state of a game. The files in rules/ advance it, and know nothing of SDL.
#pragma once

#include "vector.h"

#include <items.h>

// Entities

KEEL_STRUCT(fragment)
typedef struct Body {
    Vector at, velocity;
} Body;

/// A monster.
KEEL_STRUCT(fragment)
typedef struct Chaser {
    float health;
    /// Seconds for which it still shows its last hit.
    float flash;
} Chaser;

/// What all monsters of a kind have in common.
KEEL_STRUCT(shared_fragment)
typedef struct Breed {
    float speed, bite;
    /// A heavy one is knocked back less.
    KEEL_PROPERTY(default = 1, min = 0.1F)
    float weight;
} Breed;

/// A projectile or a blast.
KEEL_STRUCT(fragment)
typedef struct Shot {
    float damage, radius, knockback;
    /// How many more monsters it can hit.
    KEEL_PROPERTY(default = 1000000)
    int32_t hits;
    /// Seconds from one strike to the next, and until the next.
    float interval, wait;
} Shot;

/// It circles the hero, as far away as it would fly in a second.
KEEL_STRUCT(tag)
typedef struct Orbiting Orbiting;

KEEL_STRUCT(fragment)
typedef struct Lifetime {
    KEEL_PROPERTY(default = 1, min = 0.01F)
    float seconds;
    float age;
} Lifetime;

/// An item on the ground.
KEEL_STRUCT(fragment)
typedef struct Pickup {
    KeelItemDefinition *item;
    /// It has felt the hero's pull, and flies after them from then on.
    bool is_drawn;
} Pickup;

KEEL_STRUCT()
typedef struct Drop {
    KeelEntityConfig *config;
    KEEL_PROPERTY(default = 1, min = 0, max = 1)
    float chance;
} Drop;

/// What an entity leaves behind: a monster its loot, a bomb its blast.
KEEL_STRUCT(shared_fragment)
typedef struct Remains {
    KEEL_ARRAY(Drop) drops;
} Remains;

// Events

/// To a monster.
KEEL_STRUCT()
typedef struct Hit {
    float damage;
    Vector push;
} Hit;

/// From a monster that touches the hero.
KEEL_STRUCT()
typedef struct Bite {
    float damage;
} Bite;

/// To a pickup that has reached the hero.
KEEL_STRUCT()
typedef struct Touch {
    KeelItemDefinition *item;
} Touch;

// Capabilities of items. An upgrade's rank is how many of it the hero has.

/// Factors on damage, rate of fire, the size of shots, walking speed and the pull on pickups.
KEEL_STRUCT()
typedef struct Powers {
    float might, haste, reach, pace, pull;
} Powers;

/// It is offered when the hero gains a level.
KEEL_CLASS()
typedef struct Upgrade {
    KeelItemCapability base;
    KeelText summary;
    /// What each rank adds.
    Powers bonus;
} Upgrade;

/// It fires by itself, at the nearest monster.
KEEL_CLASS()
typedef struct Weapon {
    KeelItemCapability base;
    KeelEntityConfig *shot;
    KEEL_PROPERTY(default = 1, min = 0.02F)
    float seconds;
    float speed;
    /// A volley has this many for each rank.
    KEEL_PROPERTY(default = 1, min = 1, max = 100)
    int32_t shots;
    /// Radians between two of them; 0 spreads them all round.
    float spread;
} Weapon;

// Subsystems

/// What the player can decide, besides where to go.
KEEL_ENUM()
typedef enum Order {
    ORDER_NONE,
    ORDER_DASH,
    ORDER_TAKE_FIRST,
    ORDER_TAKE_SECOND,
    ORDER_TAKE_THIRD,
    ORDER_RETRY,
    ORDER_GO_ON,
} Order;

/// All the input of one frame. Nothing else reaches the rules, so these are all that is recorded.
KEEL_STRUCT()
typedef struct Controls {
    KEEL_PROPERTY(min = -1, max = 1)
    int32_t x, y;
    Order order;
} Controls;

#define DASH_RECOVERY 2.5F
#define OFFERS 3

KEEL_CLASS()
typedef struct Hero {
    KeelWorldSubsystem base;
    Controls controls;
    Body body;
    KEEL_PROPERTY(default = {.x = 1})
    Vector facing;
    /// Mana is experience: a full bar buys a level.
    KeelVitals vitals;
    KeelInventory inventory;
    KEEL_PROPERTY(default = {1, 1, 1, 1, 1})
    Powers powers;
    /// The upgrades to choose from, after a level is gained.
    KEEL_ARRAY(KeelItemDefinition *) offers;
    /// Seconds since each.
    KEEL_PROPERTY(default = 10)
    float since_dash, since_bite;
    int32_t kills;
} Hero;

/// Monsters that arrive between two moments, at a rate that climbs from one number to another.
KEEL_STRUCT()
typedef struct Wave {
    KeelEntityConfig *config;
    float from, until;
    /// Monsters a second.
    KEEL_PROPERTY(min = 0, max = 100000)
    float first_rate, last_rate;
} Wave;

KEEL_ENUM()
typedef enum Fate {
    FATE_OPEN,
    FATE_WON,
    FATE_LOST,
} Fate;

/// A level's plan, which its content sets, and how far it has come.
KEEL_CLASS()
typedef struct Night {
    KeelWorldSubsystem base;
    KeelText name;
    /// The hero wins by living this long.
    KEEL_PROPERTY(default = 60, min = 1)
    float seconds;
    KEEL_ARRAY(Wave) waves;
    /// Monsters arrive between these distances from the hero.
    KEEL_PROPERTY(default = 400, min = 0)
    float near, far;
    KEEL_PROPERTY(default = 20000, min = 0)
    int32_t most_chasers;
    /// Null after the last.
    KeelLevel *next;

    float elapsed;
    int32_t chasers;
    Fate fate;
} Night;

/// The hero's controls from one frame on.
KEEL_STRUCT()
typedef struct Turn {
    uint64_t frame;
    Controls controls;
} Turn;

/// Enough to play a game again.
KEEL_STRUCT()
typedef struct Recording {
    const KeelLevel *level;
    uint64_t seed, frames;
    KEEL_ARRAY(Turn) turns;
} Recording;

/// Who has the controls: the player, a recording or the bot.
KEEL_CLASS()
typedef struct Pilot {
    KeelGameInstanceSubsystem base;
    /// Files to write the controls to, and to take them from.
    KEEL_PROPERTY(transient)
    KeelString record, replay;
    KEEL_PROPERTY(transient)
    bool bot;
    /// What the player wants of the next frame.
    KEEL_PROPERTY(transient)
    Controls wish;
    KEEL_PROPERTY(transient)
    Recording recorded, replayed;
    KEEL_PROPERTY(transient)
    size_t turns_replayed;
} Pilot;

/// The game's pilot, from any of its objects.
Pilot *pilot_of(const void *object);

/// Whether a person has the controls.
bool is_played_by_hand(const Pilot *pilot);

/// What the bot would do now.
Controls ask_bot(const Hero *hero, const Night *night, const KeelSpatialGrid *grid);

#include "rules.gen.h"
