/// Changes the class defaults of a heap in a way that can be taken back.
#pragma once

#include "serial/reader.h"

/// A field of a default object, and a value for it.
typedef struct KeelDefaultValue {
    KeelValueSlot slot;
    void *value;
} KeelDefaultValue;

/// The values that were replaced, oldest first. Start with a zeroed one.
typedef KEEL_ARRAY(KeelDefaultValue) KeelFormerDefaults;

/// Applies an object such as `{"Volcano": {"damage": 50}}`, base classes first.
void keel_defaults_apply(KeelReader *reader, const KeelNode *defaults, KeelFormerDefaults *former);

/// Applies a setting such as `Volcano.damage=50`.
void keel_defaults_apply_setting(KeelReader *reader, const char *setting,
                                 KeelFormerDefaults *former);

/// Puts the former values back.
void keel_defaults_restore(const KeelFormerDefaults *former);

/// Frees the former values, and leaves the list empty.
void keel_defaults_forget(KeelFormerDefaults *former);
