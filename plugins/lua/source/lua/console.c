#include "console.h"

#include "libraries.h"
#include "values.h"

#include <keel/core/platform/clock.h>
#include <keel/core/platform/process.h>
#include <keel/core/platform/thread.h>

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

typedef struct Console {
    KeelEngine *engine;
    bool is_in_real_time;
    KeelString text; ///< The lines of a statement so far.
    bool is_incomplete, has_ended, has_failed;
    atomic_bool has_line;
    int task; ///< A reference to the statement's coroutine.
} Console;

static void read_line(void *context) {
    Console *console = context;
    int character;
    size_t length = console->text.length;
    while ((character = getchar()) != EOF && character != '\n') {
        keel_string_append_char(&console->text, (char)character);
    }
    console->has_ended = character == EOF && console->text.length == length;
    keel_string_append_char(&console->text, '\n');
    console->has_line = true;
}

static bool pass_frame(const Console *console) {
    fflush(stdout);
    if (console->is_in_real_time) {
        keel_sleep(keel_engine_frame_seconds(console->engine));
    }
    return keel_engine_step(console->engine);
}

static bool await_line(Console *console) {
    if (keel_stderr_is_terminal()) {
        fputs(console->is_incomplete ? ">> " : "> ", stderr);
    }
    console->has_line = false;
    KeelThread *reader = console->is_in_real_time
                             ? keel_thread_start("keel console", read_line, console, NULL)
                             : NULL;
    if (!reader) {
        read_line(console);
    }
    bool is_running = true;
    while (is_running && !console->has_line) {
        is_running = pass_frame(console);
    }
    if (!is_running) {
        keel_log(KEEL_LOG_INFO, "the game has ended; press Enter");
    }
    keel_thread_join(reader);
    return is_running && !console->has_ended;
}

/// A reflected value is shown as content spells it.
static void print_value(lua_State *lua, int index) {
    Handle unpacked;
    const Handle *handle = script_to_handle(lua, index, &unpacked);
    Place place;
    if (handle && !script_resolve(lua, handle, false, &place)) {
        KeelString text = keel_string_format("%s ", place.type->name);
        keel_json_append_value(&text, (KeelValue){place.type, place.address});
        fputs(text.chars, stdout);
        keel_string_free(&text);
    } else {
        fputs(script_push_text(lua, index, NULL), stdout);
        lua_pop(lua, 1);
    }
}

static int print_results(lua_State *lua, int status, lua_KContext context) {
    (void)status;
    (void)context;
    int count = lua_gettop(lua);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    for (int index = 1; index <= count; index++) {
        print_value(lua, index);
        fputs(index < count ? "\t" : "\n", stdout);
    }
    return 0;
}

static int run_statement(lua_State *lua) {
    lua_callk(lua, 0, LUA_MULTRET, 0, print_results);
    return print_results(lua, LUA_OK, 0);
}

static int start_statement(lua_State *lua) {
    Console *console = script_context(lua);
    KeelError error;
    lua_pushcfunction(lua, run_statement);
    KeelString expression = keel_string_format("return %s", console->text.chars);
    bool is_compiled = script_compile(lua, &expression, "=console", &error) ||
                       script_compile(lua, &console->text, "=console", &error);
    keel_string_free(&expression);
    console->is_incomplete = !is_compiled && strstr(error.cause, "<eof>");
    if (console->is_incomplete) {
        return 0;
    }
    keel_string_clear(&console->text);
    if (is_compiled) {
        // Whoever makes a mistake twice wants to be told twice.
        keel_set_clear(&script_of(lua)->logged_places);
        script_start_task(lua, 1, false);
        console->task = luaL_ref(lua, LUA_REGISTRYINDEX);
    } else {
        keel_error_log(&error);
        console->has_failed = true;
    }
    return 0;
}

static int look_at_statement(lua_State *lua) {
    Console *console = script_context(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, console->task);
    if (lua_status(lua_tothread(lua, -1)) != LUA_YIELD) {
        luaL_unref(lua, LUA_REGISTRYINDEX, console->task);
        console->task = LUA_NOREF;
    }
    return 0;
}

bool script_run_console(KeelEngine *engine, bool is_in_real_time) {
    Console console = {engine, is_in_real_time, .task = LUA_NOREF};
    Script *script = script_host_of(engine)->scripts.items[0];
    bool is_running = keel_engine_tick(engine, 0);
    while (is_running && await_line(&console)) {
        script_enter(script, &(Entry){.body = start_statement, .context = &console}, NULL);
        while (is_running && console.task != LUA_NOREF) {
            script_enter(script, &(Entry){.body = look_at_statement, .context = &console}, NULL);
            is_running =
                console.task == LUA_NOREF ? keel_engine_tick(engine, 0) : pass_frame(&console);
        }
        fflush(stdout);
    }
    if (console.is_incomplete) {
        keel_log(KEEL_LOG_ERROR, "the input ends in the middle of a statement");
    }
    keel_string_free(&console.text);
    return !console.has_failed && !keel_lua_take_error(engine, NULL) && !console.is_incomplete;
}
