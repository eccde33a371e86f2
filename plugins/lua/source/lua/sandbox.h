/// What holds a mod: a state without files, and a budget of instructions and memory.
///
/// Work that C does for a mod is charged as instructions. A mod that exceeds either budget is
/// stopped until the scripts are next loaded.
#pragma once

#include "script.h"

enum {
    /// Lua counts instructions in steps of this many, for each coroutine by itself.
    INSTRUCTIONS_A_STEP = 100,
    COST_OF_A_COROUTINE = INSTRUCTIONS_A_STEP,
};

// budget.c

/// The allocator of a mod's state. Its context is the `Script`.
void *script_allocate(void *context, void *block, size_t old_size, size_t size);

/// Sets a mod's budgets, and lets it run again if it was stopped.
void script_set_budget(Script *script, const KeelLua *settings);

void script_charge_mod(lua_State *lua, size_t instructions);

/// Takes from a mod's budget, and raises an error if that is used up.
KEEL_ALWAYS_INLINE void script_charge(lua_State *lua, size_t instructions) {
    if (script_of(lua)->instruction_limit > 0) {
        script_charge_mod(lua, instructions);
    }
}

/// Charges for a change of an entity. These are also summed over the frame, since each may lead to
/// further calls into the mod, with a budget of their own.
void script_charge_for_change(lua_State *lua);

/// Charges for the bytes of a deep copy. Null data costs nothing.
void script_charge_for_copy(lua_State *lua, KeelValue value);

// sandbox.c

/// Takes from the standard library what a mod must not have, and has the rest charge for its work.
void script_open_sandbox(lua_State *lua);

// pattern_cost.c

/// A search by a Lua pattern.
typedef struct PatternSearch {
    const char *subject, *pattern;
    size_t subject_length, pattern_length;
    size_t start;
    bool finds_all;
} PatternSearch;

/// About how many steps the search will take. It stops counting soon after `limit`.
uint64_t script_pattern_cost(const PatternSearch *search, uint64_t limit);
