// Reads the tables of options that declarations take.
#include "declarations.h"

#include "libraries.h"

#include <string.h>

void script_check_options(lua_State *lua, int options, const char *const *names) {
    if (lua_isnoneornil(lua, options)) {
        return;
    }
    if (!lua_istable(lua, options)) {
        script_raise(lua, "expected a table of options, not %s", script_describe(lua, options));
    }
    for (lua_pushnil(lua); lua_next(lua, options); lua_pop(lua, 1)) {
        KeelSuggestion suggestion = {
            .wanted = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : ""};
        const char *const *name = names;
        for (; *name && strcmp(*name, suggestion.wanted) != 0; name++) {
            keel_suggestion_consider(&suggestion, *name);
        }
        if (!*name && !lua_isinteger(lua, -2)) {
            script_raise(lua, "there is no option \"%s\"%s", suggestion.wanted,
                         keel_suggestion_text(&suggestion));
        }
    }
}

int script_push_option(lua_State *lua, int options, const char *name) {
    if (!lua_istable(lua, options)) {
        lua_pushnil(lua);
        return LUA_TNIL;
    }
    lua_pushstring(lua, name);
    return lua_rawget(lua, options);
}

static void expect_option(lua_State *lua, const char *name, int type) {
    if (lua_type(lua, -1) != type) {
        script_raise(lua, "the option \"%s\" takes a %s, not %s", name, lua_typename(lua, type),
                     script_describe(lua, -1));
    }
}

bool script_flag_option(lua_State *lua, int options, const char *name) {
    if (script_push_option(lua, options, name) != LUA_TNIL) {
        expect_option(lua, name, LUA_TBOOLEAN);
    }
    bool flag = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    script_note_bytes(lua, &flag, sizeof flag);
    return flag;
}

const char *script_text_option(lua_State *lua, int options, const char *name) {
    if (script_push_option(lua, options, name) != LUA_TNIL) {
        expect_option(lua, name, LUA_TSTRING);
    }
    const char *text = script_keep_text(lua, lua_tostring(lua, -1));
    lua_pop(lua, 1);
    return text;
}

const char **script_list_option(lua_State *lua, int options, const char *name) {
    int type = script_push_option(lua, options, name);
    size_t count = type == LUA_TTABLE ? (size_t)lua_rawlen(lua, -1) : (size_t)(type != LUA_TNIL);
    const char **list = count ? script_keep_array(lua, count + 1, sizeof(char *)) : NULL;
    script_note_bytes(lua, &count, sizeof count);
    for (size_t i = 0; i < count; i++) {
        if (type == LUA_TTABLE) {
            lua_rawgeti(lua, -1, (lua_Integer)i + 1);
        } else {
            lua_pushvalue(lua, -1);
        }
        expect_option(lua, name, LUA_TSTRING);
        list[i] = script_keep_text(lua, lua_tostring(lua, -1));
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    return list;
}

KeelNotes script_read_notes(lua_State *lua, int options) {
    KeelNotes notes = {.place = script_place(lua)};
    if (notes.place.file) {
        size_t size = strlen(notes.place.file) + 1;
        notes.place.file = memcpy(script_keep_array(lua, size, 1), notes.place.file, size);
    }
    notes.doc = script_text_option(lua, options, "doc");
    notes.was = script_list_option(lua, options, "was");
    const Script *script = script_of(lua);
    int top = lua_gettop(lua);
    lua_Integer count = 0;
    if (script_push_option(lua, options, "meta") != LUA_TNIL) {
        expect_option(lua, "meta", LUA_TTABLE);
        count = script_push_sorted_keys(lua, -1);
    }
    KeelMeta *meta = script_keep_array(lua, (size_t)count + 3, sizeof(KeelMeta));
    notes.meta = meta;
    for (lua_Integer i = 1; i <= count; i++, meta++) {
        lua_rawgeti(lua, top + 2, i);
        expect_option(lua, "meta", LUA_TSTRING);
        meta->key = script_keep_text(lua, lua_tostring(lua, -1));
        lua_rawget(lua, top + 1);
        meta->value = script_keep_text(lua, script_push_text(lua, -1, NULL));
        lua_pop(lua, 2);
    }
    lua_settop(lua, top);
    if (script_flag_option(lua, options, "mods")) {
        *meta++ = (KeelMeta){"mods", "true"};
    }
    if (script_is_mod(script)) {
        *meta = (KeelMeta){"declared_by", script_keep_text(lua, script->mod.chars)};
    }
    return notes;
}
