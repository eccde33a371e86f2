#include "bench.h"
#include "rows/scripts.h"

#include <lauxlib.h>
#include <lua.h>
#include <string.h>

typedef struct Character {
    float health, armor, speed, mana;
} Character;

static const char script[] =
    "local add, character = ...\n" SCRIPT_LOOPS "local entities = {}\n"
    "function spawn(count)\n"
    "  for i = 1, count do\n"
    "    entities[i] = { position = { x = 0.0, y = 0.0, z = 0.0 },\n"
    "                    velocity = { x = i % 7 + 0.0, y = 2.0, z = 4.0 } }\n"
    "  end\n"
    "end\n"
    "function move()\n"
    "  local entities = entities\n"
    "  for i = 1, #entities do\n"
    "    local entity = entities[i]\n"
    "    local position, velocity = entity.position, entity.velocity\n" SCRIPT_MOVE "  end\n"
    "end\n"
    "function total()\n"
    "  local sum = 0\n"
    "  for i = 1, #entities do\n"
    "    local at = entities[i].position\n"
    "    sum = sum + at.x + at.y + at.z\n"
    "  end\n"
    "  return sum\n"
    "end\n";

static lua_State *state;
static double result;

static int add(lua_State *lua) {
    lua_pushnumber(lua, luaL_checknumber(lua, 1) + luaL_checknumber(lua, 2));
    return 1;
}

static float *check_field(lua_State *lua) {
    Character *character = luaL_checkudata(lua, 1, "Character");
    const char *key = luaL_checkstring(lua, 2);
    float *field = strcmp(key, "health") == 0  ? &character->health
                   : strcmp(key, "armor") == 0 ? &character->armor
                   : strcmp(key, "speed") == 0 ? &character->speed
                   : strcmp(key, "mana") == 0  ? &character->mana
                                               : NULL;
    if (!field) {
        luaL_error(lua, "Character has no field %s", key);
        __builtin_unreachable();
    }
    return field;
}

static int read_field(lua_State *lua) {
    lua_pushnumber(lua, *check_field(lua));
    return 1;
}

static int write_field(lua_State *lua) {
    *check_field(lua) = (float)luaL_checknumber(lua, 3);
    return 0;
}

static void call(const char *function, int count) {
    lua_getglobal(state, function);
    lua_pushinteger(state, count);
    lua_call(state, 1, 1);
    result = lua_tonumber(state, -1);
    lua_pop(state, 1);
}

static void start(void) {
    static const luaL_Reg methods[] = {{"__index", read_field}, {"__newindex", write_field}, {0}};
    state = luaL_newstate();
    luaL_loadstring(state, script);
    lua_pushcfunction(state, add);
    *(Character *)lua_newuserdatauv(state, sizeof(Character), 0) = (Character){0};
    luaL_newmetatable(state, "Character");
    luaL_setfuncs(state, methods, 0);
    lua_setmetatable(state, -2);
    lua_call(state, 2, 0);
}

static void start_with_entities(void) {
    start();
    call("spawn", SCRIPT_ENTITIES);
}

static void run_calls(void) {
    call("call", SCRIPT_CALLS);
}

static void run_fields(void) {
    call("field", SCRIPT_WRITES);
}

static void run_query(void) {
    call("move", 0);
}

static uint64_t last_result(void) {
    return (uint64_t)(result * 2);
}

static uint64_t sum_of_positions(void) {
    call("total", 0);
    return last_result();
}

BENCH_PEER(lua_call, .setup = start, .run = run_calls, .checksum = last_result);
BENCH_PEER(lua_field, .setup = start, .run = run_fields, .checksum = last_result);
BENCH_PEER(lua_query, .setup = start_with_entities, .run = run_query, .checksum = sum_of_positions);
