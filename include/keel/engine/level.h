/// Levels: what a world starts with, written as content.
#pragma once

#include <keel/mass/config.h>
#include <keel/mass/world.h>

KEEL_BEGIN_DECLARATIONS

/// Makes entities from a config when its level opens.
KEEL_STRUCT()
typedef struct KeelSpawner {
    KeelEntityConfig *config;
    KEEL_PROPERTY(default = 1, min = 0)
    int64_t count;
    /// Changes to the config's fragments, field by field, and further ones.
    KEEL_PROPERTY(meta.merge = type, meta.base = config.fragments)
    KEEL_ARRAY(KeelAny) fragments;
} KeelSpawner;

/// A world's first entities, and the settings of its subsystems.
KEEL_CLASS()
typedef struct KeelLevel {
    KeelAsset base;
    KEEL_ARRAY(KeelSpawner) spawners;
    /// Values that world subsystems start with. They merge with the parent's by type.
    KEEL_PROPERTY(instanced, meta.merge = type)
    KEEL_ARRAY(KeelWorldSubsystem *) subsystems;
} KeelLevel;

KEEL_END_DECLARATIONS

#include <keel/engine/level.gen.h>
