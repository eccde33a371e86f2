#include "rows/scripts.h"

#include "bench.h"
#include "bodies.h"

#include <keel_lua.h>

KEEL_API KeelModuleEntry keel_module_lua;

KEEL_CLASS()
typedef struct ScriptedCharacter {
    KeelObject base;
    float health, armor, speed, mana;
} ScriptedCharacter;

KEEL_FUNCTION()
static double add_numbers(double a, double b) {
    return a + b;
}

static const char script_text[] =
    "local add, character = keel.functions.add_numbers, "
    "keel.new('ScriptedCharacter')\n" SCRIPT_LOOPS "function spawn(count)\n"
    "  for i = 1, count do\n"
    "    keel.world:create { Position = true, Velocity = { x = i % 7, y = 2, z = 4 } }\n"
    "  end\n"
    "  return 0\n"
    "end\n"
    "function move()\n"
    "  for _, position, velocity in keel.world:query('Position', 'Velocity') do\n" SCRIPT_MOVE
    "  end\n"
    "  return 0\n"
    "end\n"
    "function total()\n"
    "  local sum = 0\n"
    "  for _, at in keel.world:query('Position') do sum = sum + at.x + at.y + at.z end\n"
    "  return sum\n"
    "end\n";

static KeelEngine *scripted_engine;
static double script_result;

static void call_script(const char *function, int32_t count) {
    KeelError error;
    KEEL_REQUIRE(keel_lua_call(scripted_engine, function, KEEL_VALUES(KEEL_VALUE(int32_t, count)),
                               KEEL_RESULT(double, &script_result), &error),
                 "%s", error.cause);
}

static void start_scripts(void) {
    static KeelModuleDesc plugin;
    plugin = *keel_module_lua();
    plugin.loadable = false; // With no project, an engine takes only what is part of the program.
    KeelError error;
    scripted_engine = keel_type_register_module(&plugin, &error)
                          ? keel_engine_create(&(KeelEngineDesc){.tasks.threads = 1}, &error)
                          : NULL;
    KEEL_REQUIRE(scripted_engine && keel_lua_run(scripted_engine, script_text, NULL, &error), "%s",
                 error.cause);
}

static void start_with_entities(void) {
    start_scripts();
    call_script("spawn", SCRIPT_ENTITIES);
}

static void run_calls(void) {
    call_script("call", SCRIPT_CALLS);
}

static void run_fields(void) {
    call_script("field", SCRIPT_WRITES);
}

static void run_query(void) {
    call_script("move", 0);
}

static uint64_t last_result(void) {
    return (uint64_t)(script_result * 2);
}

static uint64_t sum_of_positions(void) {
    call_script("total", 0);
    return last_result();
}

BENCH_ROW(lua_call, .group = "lua", .peer_name = "lua_CFunction", .goal = 0.7,
          .operations = SCRIPT_CALLS,
          .keel = {.setup = start_scripts, .run = run_calls, .checksum = last_result});
BENCH_ROW(lua_field, .group = "lua", .peer_name = "__index by hand", .goal = 1.0,
          .operations = SCRIPT_WRITES,
          .keel = {.setup = start_scripts, .run = run_fields, .checksum = last_result});
BENCH_ROW(lua_query, .group = "lua", .peer_name = "Lua tables", .goal = 0.25,
          .operations = SCRIPT_ENTITIES,
          .keel = {.setup = start_with_entities, .run = run_query, .checksum = sum_of_positions});
