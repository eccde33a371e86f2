// Has the two collectors agree.
//
// An object lives while Lua reaches its handle. A function bound to a delegate lives while the
// delegate's owner does, and is no root: or else one that captures its owner would never go. So
// once Keel has marked all that it can, Lua collects with only the marked owners as roots, and the
// handles that it reaches are reported. If that marks more owners, it is repeated. The other owners
// wait in a table that only a finaliser holds, so that Lua frees nothing too early.
#include "handle.h"
#include "libraries.h"

/// Each round is a whole collection in Lua. After so many, all that is in doubt is kept.
#define MAX_ROUNDS 8

typedef struct Round {
    KeelReferences *references;
    uint32_t number;
} Round;

static void *object_at(lua_State *lua, int index) {
    return keel_weak_object_get(((const Handle *)lua_touserdata(lua, index))->as.object.weak);
}

/// Clears the key on top of the stack in the table below it, and keeps the key.
static void clear_key(lua_State *lua) {
    lua_pushvalue(lua, -1);
    lua_pushnil(lua);
    lua_rawset(lua, -4);
}

static void drop_lapsed_bindings(lua_State *lua) {
    script_push_table(lua, TABLE_BINDINGS);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        bool has_owner = object_at(lua, -2);
        for (lua_pushnil(lua); lua_next(lua, -2);) {
            lua_copy(lua, -2, -1);
            if (!script_pop_is_listening(lua) || !has_owner) {
                clear_key(lua);
            }
        }
    }
    lua_pop(lua, 1);
}

/// Lua clears weak values before it calls finalisers, but weak keys after.
static void list_handles_again(lua_State *lua) {
    script_push_table(lua, TABLE_OBJECTS);
    script_push_table(lua, TABLE_HANDLES);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        const Handle *handle = lua_touserdata(lua, -2);
        bool is_taken = lua_rawgetp(lua, -4, handle->as.object.weak.slot) != LUA_TNIL;
        lua_pop(lua, 1);
        if (!is_taken && object_at(lua, -2)) {
            lua_pushvalue(lua, -2);
            lua_rawsetp(lua, -5, handle->as.object.weak.slot);
        }
    }
    lua_pop(lua, 2);
}

/// The finaliser of the table of owners, which it puts back.
static int restore_owners(lua_State *lua) {
    lua_settop(lua, 1);
    lua_rawseti(lua, LUA_REGISTRYINDEX, script_of(lua)->tables[TABLE_OWNERS]);
    return 0;
}

/// Pushes a table of the owners that are marked, and gives their number.
static size_t push_reached_owners(lua_State *lua, const Round *round) {
    size_t count = 0;
    lua_newtable(lua);
    script_push_table(lua, TABLE_OWNERS);
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        const void *owner = object_at(lua, -2);
        lua_pop(lua, 1);
        if (!owner) {
            clear_key(lua);
        } else if (round->number >= MAX_ROUNDS ||
                   keel_references_have_reached(round->references, owner)) {
            lua_pushvalue(lua, -1);
            lua_rawseti(lua, -4, (lua_Integer)++count);
        }
    }
    lua_pop(lua, 1);
    return count;
}

static void collect_without_owners(lua_State *lua) {
    script_push_table(lua, TABLE_OWNERS);
    lua_createtable(lua, 0, 1);
    lua_pushcfunction(lua, restore_owners);
    lua_setfield(lua, -2, "__gc");
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
    lua_pushboolean(lua, false);
    lua_rawseti(lua, LUA_REGISTRYINDEX, script_of(lua)->tables[TABLE_OWNERS]);
    lua_gc(lua, LUA_GCCOLLECT);
}

static void report_handles(lua_State *lua, KeelReferences *references) {
    const Script *script = script_of(lua);
    script_push_table(lua, TABLE_OBJECTS);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        void *object = object_at(lua, -1);
        keel_references_add_pointers(
            references, &object, 1, script_is_mod(script) ? script->mod.chars : "a script's value");
    }
    lua_pop(lua, 1);
}

static int report_round(lua_State *lua) {
    Script *script = script_of(lua);
    const Round *round = lua_touserdata(lua, 1);
    if (round->number == 0) {
        drop_lapsed_bindings(lua);
    }
    size_t reached = push_reached_owners(lua, round);
    if (round->number == 0 || reached != script->reached_owners) {
        script->reached_owners = reached;
        collect_without_owners(lua);
        report_handles(lua, round->references);
        list_handles_again(lua);
    }
    return 0;
}

void script_report_references(void *host, KeelReferences *references, uint32_t round) {
    const Host *state = host;
    for (size_t i = 0; i < state->scripts.count; i++) {
        Script *script = state->scripts.items[i];
        // No script runs here, so there is no budget to keep, and no error to expect.
        size_t memory_limit = script->memory_limit;
        int64_t instructions_left = script->instructions_left;
        script->memory_limit = 0;
        lua_State *lua = script->lua;
        KEEL_REQUIRE(lua_checkstack(lua, 2), "lua: no stack is left to report references");
        lua_pushcfunction(lua, report_round);
        lua_pushlightuserdata(lua, &(Round){references, round});
        KEEL_REQUIRE(lua_pcall(lua, 1, 0, 0) == LUA_OK, "lua: reporting references failed: %s",
                     lua_tostring(lua, -1));
        script->memory_limit = memory_limit;
        script->instructions_left = instructions_left;
    }
}
