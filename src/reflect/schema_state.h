/// A schema's own table of types.
#pragma once

#include "reflect/registry.h"

#include <keel/reflect/schema.h>

struct KeelSchema {
    KEEL_MAP(KeelString, KeelTypeEntry *) types; ///< A type's position is its `id`.
    KeelStore store;
};

/// The entry of that name, which is added undefined if it is new. It is a `KeelEntryMaker`.
KeelTypeEntry *keel_schema_entry(void *table, const char *name, KeelSpelling spelling);

/// A schema with the built-in types alone.
KeelSchema *keel_schema_of_builtins(void);

/// Gives an enum a copy of these values. Returns the first name that repeats, or null.
const char *keel_schema_set_values(KeelSchema *schema, KeelType *type, const KeelEnumValue *values,
                                   size_t count);

/// Makes room for a struct's properties.
void keel_schema_reserve_properties(KeelSchema *schema, KeelType *type, size_t count);

/// Adds a property, whose name is copied. False if another has that name.
bool keel_schema_add_property(KeelSchema *schema, KeelType *type, KeelProperty property);
