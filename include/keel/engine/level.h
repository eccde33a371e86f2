/// Levels: what a world starts with, written as content.
#pragma once

#include <keel/engine/spawner.h>
#include <keel/mass/world.h>

KEEL_BEGIN_DECLARATIONS

/// A world's first entities, and the settings of its subsystems.
KEEL_CLASS()
typedef struct KeelLevel {
    KeelAsset base;
    KEEL_ARRAY(KeelSpawner) spawners;
    /// Values that world subsystems start with. They merge with the parent's by type.
    KEEL_PROPERTY(instanced, meta.merge = type)
    KEEL_ARRAY(KeelWorldSubsystem *) subsystems;
} KeelLevel;

/// The level's spawner of that name, borrowed; or null. Any thread.
KEEL_API const KeelSpawner *keel_level_spawner(const KeelLevel *level, const char *name);

KEEL_END_DECLARATIONS

#include <keel/engine/level.gen.h>
