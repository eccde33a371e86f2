/// Calls in both directions: of reflected functions from Lua, and of what scripts declare from C.
#pragma once

#include "script.h"

/// A function of a script's class that overrides a virtual. It belongs to no one engine.
typedef struct ScriptedOverride {
    const char *mod, *class_name, *key;
    const char *virtual_name;
} ScriptedOverride;

/// A script's processor or observer. Its parameters follow those that every such loop takes.
typedef struct ScriptedLoop {
    KeelProcessorDesc desc;
    const char *mod, *name;
    size_t first_parameter;
} ScriptedLoop;

/// What every loop takes. One that runs once a frame has no entities.
enum {
    LOOP_DESC,
    LOOP_WORLD,
    LOOP_RANDOM,
    LOOP_ENTITIES,
    LOOP_FIXED_ARGUMENTS,
};

/// A running override.
typedef struct OverrideCall {
    const ScriptedOverride *override;
    const KeelFunction *function; ///< The virtual.
    void *const *arguments;
    void *result;
} OverrideCall;

// call.c

/// Pushes a Lua function that calls a reflected one. In a mod it must be meant for mods.
void script_push_function(lua_State *lua, const KeelFunction *function);

// dispatch.c

/// The thunk of every override. Its context is a `ScriptedOverride`.
KeelThunk script_call_override;

/// The loop of every processor and observer.
KeelLoop script_run_loop;

/// Writes the value on top of the stack to uninitialised memory, or raises an error and writes
/// none.
void script_take_result(lua_State *lua, KeelResult result);
