/// The game instance, which outlasts each world, and its local players.
///
/// Call these on the engine's thread, outside processors and observers, unless one says otherwise.
#pragma once

#include <keel/subsystem/subsystem.h>

KEEL_BEGIN_DECLARATIONS

/// One session of a game, across all its levels. Each engine has one.
KEEL_CLASS()
typedef struct KeelGameInstance {
    KeelObject base;
    KEEL_PROPERTY(ignore)
    struct KeelGameInstanceState *state;
} KeelGameInstance;

/// Somebody who plays on this machine.
KEEL_CLASS()
typedef struct KeelLocalPlayer {
    KeelObject base;
    /// The lowest number that no other player had when this one was added.
    KEEL_PROPERTY(readonly)
    int32_t number;
    KEEL_PROPERTY(ignore)
    KeelSubsystemCollection subsystems;
} KeelLocalPlayer;

/// The base of subsystems that are made and ended with the game instance.
KEEL_CLASS(abstract)
typedef struct KeelGameInstanceSubsystem {
    KeelSubsystem base;
} KeelGameInstanceSubsystem;

/// The base of subsystems that are made and ended with each local player.
KEEL_CLASS(abstract)
typedef struct KeelLocalPlayerSubsystem {
    KeelSubsystem base;
} KeelLocalPlayerSubsystem;

/// The subsystem of that class; null if there is none, or no game instance.
KEEL_API void *keel_game_instance_subsystem_type(const KeelGameInstance *game,
                                                 const KeelType *type);

/// The game instance's `T`, or null.
#define keel_game_instance_subsystem(game, T)                                                      \
    ((T *)keel_game_instance_subsystem_type(game, KEEL_TYPE(T)))

/// The game instance that a world, a player or any object inside one belongs to; or null. Any
/// thread.
KEEL_API KeelGameInstance *keel_game_instance_of(const void *object);

/// Adds a player, which the game instance owns, and initialises its subsystems. Null if the game
/// instance is ending.
KEEL_API KeelLocalPlayer *keel_game_instance_add_player(KeelGameInstance *game);

/// Deinitialises the player's subsystems and destroys it. False if it is not one of the game's.
KEEL_API bool keel_game_instance_remove_player(KeelGameInstance *game, KeelLocalPlayer *player);

/// How many local players there are.
KEEL_API size_t keel_game_instance_player_count(const KeelGameInstance *game);

/// The players in the order in which they were added. An index out of range panics.
KEEL_API KeelLocalPlayer *keel_game_instance_player_at(const KeelGameInstance *game, size_t index);

/// The subsystem of that class; null if there is none, or no player.
KEEL_API void *keel_local_player_subsystem_type(const KeelLocalPlayer *player,
                                                const KeelType *type);

/// The player's `T`, or null.
#define keel_local_player_subsystem(player, T)                                                     \
    ((T *)keel_local_player_subsystem_type(player, KEEL_TYPE(T)))

/// The player that a subsystem, or any object inside one, belongs to; or null. Any thread.
KEEL_API KeelLocalPlayer *keel_local_player_of(const void *object);

KEEL_END_DECLARATIONS

#include <keel/engine/game_instance.gen.h>
