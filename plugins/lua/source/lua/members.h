/// What `value.key` means, and the names that scripts use for types and functions.
#pragma once

#include "handle.h"

typedef enum MemberKind {
    // Fields that can be read with no further look at their property.
    MEMBER_FLOAT,
    MEMBER_DOUBLE,
    MEMBER_INT32,
    MEMBER_FIELD,        ///< Any other.
    MEMBER_FRAGMENT,     ///< A fragment or a tag of an entity.
    MEMBER_METHOD,       ///< `TABLE_METHODS` has its function.
    MEMBER_CLASS_METHOD, ///< `TABLE_METHODS` has the table of its class.
} MemberKind;

/// A slot of a state's cache. It lasts until the next `script_member`.
typedef struct Member {
    const KeelType *owner;
    const void *key; ///< The Lua string. Lua has one copy of each short one.
    uint32_t offset;
    uint8_t kind;
    bool is_unchecked; ///< Any value of the field's type may be written to it.
    union {
        const KeelProperty *property;
        const KeelType *fragment;
    };
} Member;

enum {
    MEMBER_SLOTS = 2048
};

KEEL_ALWAYS_INLINE size_t script_member_slot(const KeelType *owner, const void *key) {
    return (size_t)((((uintptr_t)owner ^ (uintptr_t)key << 3) * KEEL_HASH_STEP) >> 53);
}

/// The member if it has been used before; otherwise null.
KEEL_ALWAYS_INLINE const Member *script_known_member(const Script *script, const KeelType *owner,
                                                     const void *key) {
    for (size_t slot = script_member_slot(owner, key);; slot = (slot + 1) % MEMBER_SLOTS) {
        const Member *member = &script->members[slot];
        if (KEEL_LIKELY(member->key == key && member->owner == owner)) {
            return member;
        }
        if (!member->key) {
            return NULL;
        }
    }
}

/// The member that the string at `key` names. If there is none, it raises an error.
const Member *script_member(lua_State *lua, const KeelType *owner, int key);

/// Pushes the function of a method. `key` is where its name is.
void script_push_method(lua_State *lua, const Member *member, int key);

/// Empties the cache, and brings the views up to date.
void script_forget_members(lua_State *lua);

/// The characters of the string at `index`, at one address for as long as the state lasts.
const char *script_keep_name(lua_State *lua, int index);

// names.c

/// `KeelTreeTask` gives `keel_tree_task`. The caller frees it.
KeelString script_snake_case(const char *name);

/// A function's name without the first words that it shares with the type that it works on: `tick`
/// for `keel_subsystem_tick` and `KeelSubsystem`.
const char *script_short_name(const char *function, const char *type);

/// Whether `key` is the function's name, long or short.
bool script_is_named(const char *function, const char *type, const char *key);

/// Whether scripts can call the function.
bool script_can_call(const KeelFunction *function);

/// Whether the state may call the function or the delegate that has these notes. A mod may call its
/// own, and those with `meta.mods = true`.
bool script_may_call(const Script *script, const KeelNotes *notes);

/// The registered type of that name, with or without the prefix `Keel`; or null.
const KeelType *script_find_type(const char *name);

/// The name at `index`: a string, or the table of a class or of `keel.type`.
const char *script_check_type_name(lua_State *lua, int index);

/// Raises the error for a name that no type has.
KEEL_NO_RETURN void script_raise_unknown_type(lua_State *lua, const char *name);

/// The type that the value at `index` names. If there is none, it raises an error.
const KeelType *script_check_type(lua_State *lua, int index);

/// The same, for a fragment of any kind or a tag.
const KeelType *script_check_fragment(lua_State *lua, int index);

/// Whether an entity can have it.
KEEL_INLINE bool script_is_fragment(const KeelType *type) {
    return type->flags & (KEEL_TYPE_FRAGMENT | KEEL_TYPE_TAG | KEEL_TYPE_CHUNK_FRAGMENT |
                          KEEL_TYPE_SHARED_FRAGMENT);
}

/// The enum's value with that name, or with one that ends in it in any case. Null unless it is one.
const KeelEnumValue *script_find_enum_value(const KeelEnumValue *values, size_t count,
                                            const char *name);
