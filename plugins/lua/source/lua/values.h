/// Carries values between Lua and C.
#pragma once

#include "members.h"

// push.c

/// Whether scripts reach values of the type through a handle, and not as a copy.
KEEL_ALWAYS_INLINE bool script_is_compound(const KeelType *type) {
    return type->kind == KEEL_KIND_STRUCT || type->kind == KEEL_KIND_ANY ||
           type->kind >= KEEL_KIND_FIXED_ARRAY;
}

/// Whether it is a `KeelDelegate` or a `KeelMulticast`.
bool script_is_delegate(const KeelType *type);

/// Pushes a deep copy: structs and containers become tables. An object, as from
/// `keel_object_value`, stays a handle. `world` is as in a `Place`.
void script_push_copy(lua_State *lua, KeelValue value, KeelWorld *world);

// read.c

/// Where a Lua value goes.
typedef struct Target {
    const KeelType *type;
    void *address;                ///< A live value. After an error it is valid, but half written.
    const KeelProperty *property; ///< For its bounds and its name; or null.
    const char *name;             ///< What messages call it otherwise.
    bool is_new;                  ///< It is being made, so even its `readonly` fields may be given.
    uint32_t depth;
} Target;

/// Writes the value at `index` onto the target. A table changes only the fields that it names.
void script_read(lua_State *lua, int index, Target target);

/// A new temporary with the value at `index`.
void *script_read_new(lua_State *lua, int index, const KeelType *type, const char *name);

/// Writes the value at `index` to the place, whole or not at all.
void script_assign(lua_State *lua, int index, Place place);

/// Moves a temporary's value into uninitialised memory, and leaves the temporary empty.
void script_move(const KeelType *type, void *to, void *temporary);

/// Raises the error for a value that the target cannot take.
KEEL_NO_RETURN void script_raise_misfit(lua_State *lua, int index, Target target, const char *how);

// read_scalar.c

/// `script_read` for a type that is not compound.
void script_read_scalar(lua_State *lua, int index, Target target);

// containers.c

/// These serve the metamethods of arrays, maps and sets, whose arguments are on the stack.
int script_index_container(lua_State *lua, Place container);
void script_write_container(lua_State *lua, Place container);
int script_next_in_container(lua_State *lua, Place container, size_t position);
size_t script_container_count(Place container);

// access.c

/// Turns the handle on top of the stack into what a script sees of `place`, to which it leads: for
/// a `KeelAny`, that is its content.
void script_open_any(lua_State *lua, Place place);

/// `script_check_place` for a write to `field` of the value; or, if that is null, to the value.
Place script_check_writable(lua_State *lua, int index, const KeelProperty *field);

// entities.c

/// `entity.Type = value`, with the three on the stack.
void script_write_fragment(lua_State *lua, const KeelType *type);

/// The living world at `index`, or an error.
KeelWorld *script_check_world(lua_State *lua, int index);

// texts.c

/// Pushes a string, or a table of the parts if it has more than its source.
void script_push_text_value(lua_State *lua, const KeelText *text);

/// The parts of such a value, which borrow from it. Anything else raises an error.
KeelTextParts script_check_text_parts(lua_State *lua, int index);
