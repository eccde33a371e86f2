// The functions of `math`, with the same results on every processor and in every run.
#include "libraries.h"

#include <math.h>

/// The state of `math.random` outside processors, so that saves and the hash cover it.
KEEL_CLASS()
typedef struct KeelLuaRandom {
    KeelWorldSubsystem base;
    /// How many numbers have been drawn, counted from what `math.randomseed` gave.
    KEEL_PROPERTY(hidden)
    uint64_t position;
} KeelLuaRandom;

/// A game with no scripts keeps its hash when `--exec` brings the plugin in.
KEEL_FUNCTION(override = keel_subsystem_should_create, hidden)
static bool keel_lua_random_is_needed(const KeelLuaRandom *random, const KeelObject *owner) {
    (void)random;
    const Host *host = script_host_of(owner);
    return host && host->files.count > 0;
}

static uint64_t *position_in(Script *script, const KeelWorld *world) {
    KeelLuaRandom *saved =
        world && !script->entry->is_presenting ? keel_world_subsystem(world, KeelLuaRandom) : NULL;
    return saved ? &saved->position : &script->random.state;
}

static KeelRandom next_generator(Script *script) {
    if (script->entry->random) {
        return keel_random_seed(keel_random_uint64(script->entry->random));
    }
    const KeelWorld *world = script_world(script);
    world = world && world->state && !script->host->is_loading ? world : NULL;
    return keel_random_stream(keel_hash_mix(1, world ? keel_world_seed(world) : 0),
                              (*position_in(script, world))++);
}

static int math_random(lua_State *lua) {
    int count = lua_gettop(lua);
    luaL_argcheck(lua, count <= 2, 3, "it takes at most two numbers");
    lua_Integer low = count == 2 ? luaL_checkinteger(lua, 1) : 1;
    lua_Integer high = count > 0 ? luaL_checkinteger(lua, count) : 1;
    bool wants_all_bits = count == 1 && high == 0;
    luaL_argcheck(lua, low <= high || wants_all_bits, count, "the interval is empty");
    KeelRandom generator = next_generator(script_of(lua));
    if (count == 0) {
        lua_pushnumber(lua, keel_random_double(&generator));
        return 1;
    }
    uint64_t span = (uint64_t)high - (uint64_t)low, offset;
    uint64_t mask = span ? UINT64_MAX >> __builtin_clzll(span) : 0;
    do {
        offset = keel_random_uint64(&generator) & mask;
    } while (offset > span);
    uint64_t chosen = (uint64_t)low + offset;
    lua_pushinteger(lua, (lua_Integer)chosen);
    return 1;
}

static int math_randomseed(lua_State *lua) {
    Script *script = script_of(lua);
    uint64_t position = keel_hash_scramble((uint64_t)luaL_checkinteger(lua, 1));
    const KeelWorld *world = script->host->is_loading ? NULL : script_world(script);
    *(script->entry->random ? &script->entry->random->state : position_in(script, world)) =
        position;
    return 0;
}

static int push_result(lua_State *lua, double result) {
    lua_pushnumber(lua, result);
    return 1;
}

static int math_sin(lua_State *lua) {
    return push_result(lua, keel_math_sin(luaL_checknumber(lua, 1)));
}

static int math_cos(lua_State *lua) {
    return push_result(lua, keel_math_cos(luaL_checknumber(lua, 1)));
}

static int math_tan(lua_State *lua) {
    double angle = luaL_checknumber(lua, 1);
    return push_result(lua, keel_math_sin(angle) / keel_math_cos(angle));
}

static int math_asin(lua_State *lua) {
    double sine = luaL_checknumber(lua, 1);
    return push_result(lua, keel_math_atan2(sine, sqrt((1 - sine) * (1 + sine))));
}

static int math_acos(lua_State *lua) {
    double cosine = luaL_checknumber(lua, 1);
    return push_result(lua, keel_math_atan2(sqrt((1 - cosine) * (1 + cosine)), cosine));
}

static int math_atan(lua_State *lua) {
    return push_result(lua, keel_math_atan2(luaL_checknumber(lua, 1), luaL_optnumber(lua, 2, 1)));
}

static int math_exp(lua_State *lua) {
    return push_result(lua, keel_math_exp(luaL_checknumber(lua, 1)));
}

static int math_log(lua_State *lua) {
    double number = luaL_checknumber(lua, 1), logarithm = keel_math_log(number);
    if (lua_isnoneornil(lua, 2)) {
        return push_result(lua, logarithm);
    }
    // A whole power gives its exponent exactly, as it does in Lua for the bases 2 and 10.
    double base = luaL_checknumber(lua, 2), exponent = logarithm / keel_math_log(base);
    bool is_whole = isfinite(exponent) && keel_math_pow(base, round(exponent)) == number;
    return push_result(lua, is_whole ? round(exponent) : exponent);
}

static int math_pow(lua_State *lua) {
    return push_result(lua, keel_math_pow(luaL_checknumber(lua, 1), luaL_checknumber(lua, 2)));
}

void script_open_mathematics(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"random", math_random},
        {"randomseed", math_randomseed},
        {"sin", math_sin},
        {"cos", math_cos},
        {"tan", math_tan},
        {"asin", math_asin},
        {"acos", math_acos},
        {"atan", math_atan},
        {"exp", math_exp},
        {"log", math_log},
        {"pow", math_pow},
        // Some builds of Lua keep these from 5.2, with libm's results.
        {"sinh", NULL},
        {"cosh", NULL},
        {"tanh", NULL},
        {"log10", NULL},
        {NULL, NULL}};
    lua_getglobal(lua, "math");
    for (const luaL_Reg *function = functions; function->name; function++) {
        if (function->func) {
            lua_pushcfunction(lua, function->func);
        } else {
            lua_pushnil(lua);
        }
        lua_setfield(lua, -2, function->name);
    }
    lua_pop(lua, 1);
}
