/// The objects that exist before a load, and so are known by keys such as `world/Volcano`.
#pragma once

#include "mass/kept.h"

#include <keel/engine/engine.h>

/// Which saves hold a resident's values. Any save can refer to it.
typedef enum Scope {
    SCOPE_NONE,
    SCOPE_WORLD,
    SCOPE_GAME,
} Scope;

typedef struct Resident {
    void *object;
    Scope scope;
} Resident;

typedef KEEL_MAP(KeelString, Resident) Residents;

/// Those of a world and of its engine, if it has one. The caller frees the map.
Residents keel_residents_list(KeelWorld *world);

/// The scope of a section that holds a resident, or else `SCOPE_NONE`.
Scope keel_residents_scope(const char *key);

/// The key as it is for a class that may have been renamed since. The caller frees it.
KeelString keel_residents_rekey(const char *key, const KeelType *type);

/// Whether the key is that of a processor.
bool keel_residents_is_processor(const char *key);

/// Where a scope keeps what a save had and the game lacks.
KeptObjects *keel_residents_kept(KeelWorld *world, Scope scope);
