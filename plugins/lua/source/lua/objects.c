// The methods of every object, and the functions of `keel` that make and find things.
#include "values.h"

#include "libraries.h"
#include "sandbox.h"

#include <string.h>

/// What making an object costs a mod, in instructions, beside one for each byte.
#define COST_OF_AN_OBJECT 100

static void *check_any_object(lua_State *lua, int index) {
    return script_check_object(lua, index, KEEL_TYPE(KeelObject));
}

static const KeelType *check_class(lua_State *lua, int index) {
    const KeelType *type = script_check_type(lua, index);
    if (type->kind != KEEL_KIND_CLASS) {
        script_raise(lua, "%s is not a class", type->name);
    }
    return type;
}

static void refuse_if_the_engines(lua_State *lua, const KeelType *type) {
    const KeelType *const managed[] = {KEEL_TYPE(KeelEngine),      KEEL_TYPE(KeelGameInstance),
                                       KEEL_TYPE(KeelLocalPlayer), KEEL_TYPE(KeelWorld),
                                       KEEL_TYPE(KeelSubsystem),   KEEL_TYPE(KeelProcessor),
                                       KEEL_TYPE(KeelScriptHost)};
    for (size_t i = 0; i < KEEL_COUNT(managed); i++) {
        if (keel_type_is_a(type, managed[i])) {
            script_raise(lua, "only the engine makes and ends a %s", type->name);
        }
    }
}

static int object_is_a(lua_State *lua) {
    lua_pushboolean(lua, keel_object_is_type(check_any_object(lua, 1), check_class(lua, 2)));
    return 1;
}

static int object_outer(lua_State *lua) {
    script_push_object(lua, keel_object_outer(check_any_object(lua, 1)));
    return 1;
}

static int object_destroy(lua_State *lua) {
    void *object = check_any_object(lua, 1);
    const KeelType *type = keel_object_type(object);
    const KeelAsset *asset = keel_object_enclosing(object, KeelAsset);
    refuse_if_the_engines(lua, type);
    if (object == keel_class_default_type(object, type) ||
        (asset && !keel_name_is_none(asset->id))) {
        script_raise(lua, "a default object, an asset and what is in one cannot be destroyed");
    }
    keel_object_destroy(object);
    return 0;
}

static void *subsystem_of(const void *owner, const KeelType *type) {
    const KeelWorld *world = keel_object_cast(owner, KeelWorld);
    if (world) {
        return world->state ? keel_world_subsystem_type(world, type) : NULL;
    }
    if (keel_object_is(owner, KeelGameInstance)) {
        return keel_game_instance_subsystem_type(owner, type);
    }
    if (keel_object_is(owner, KeelLocalPlayer)) {
        return keel_local_player_subsystem_type(owner, type);
    }
    const KeelEngine *engine = keel_object_cast(owner, KeelEngine);
    if (!engine || !engine->state) {
        return NULL;
    }
    return keel_type_is_a(type, KEEL_TYPE(KeelEditorSubsystem))
               ? keel_editor_subsystem_type(engine, type)
               : keel_engine_subsystem_type(engine, type);
}

static const KeelType *check_subsystem_class(lua_State *lua, int index) {
    const KeelType *type = script_check_type(lua, index);
    if (!keel_type_is_a(type, KEEL_TYPE(KeelSubsystem))) {
        script_raise(lua, "%s is not a subsystem", type->name);
    }
    return type;
}

static int object_subsystem(lua_State *lua) {
    script_push_object(lua, subsystem_of(check_any_object(lua, 1), check_subsystem_class(lua, 2)));
    return 1;
}

void script_open_objects(lua_State *lua) {
    static const luaL_Reg methods[] = {{"is_a", object_is_a},
                                       {"outer", object_outer},
                                       {"destroy", object_destroy},
                                       {"subsystem", object_subsystem},
                                       {NULL, NULL}};
    script_add_methods(lua, TABLE_OBJECT_METHODS, methods);
}

static KeelEngine *check_engine(lua_State *lua, const char *what) {
    script_require_game(lua, what);
    return script_of(lua)->engine;
}

static int find_subsystem(lua_State *lua) {
    const KeelEngine *engine = check_engine(lua, "keel.subsystem");
    const KeelType *type = check_subsystem_class(lua, 1);
    const KeelGameInstance *game = keel_engine_game_instance(engine);
    bool has_player = game && keel_game_instance_player_count(game) > 0;
    const void *const owners[] = {script_world(script_of(lua)), game, engine,
                                  has_player ? keel_game_instance_player_at(game, 0) : NULL};
    const void *found = NULL;
    for (size_t i = 0; !found && i < KEEL_COUNT(owners); i++) {
        found = subsystem_of(owners[i], type);
    }
    script_push_object(lua, found);
    return 1;
}

static int list_players(lua_State *lua) {
    const KeelGameInstance *game = keel_engine_game_instance(check_engine(lua, "keel.players"));
    lua_newtable(lua);
    for (size_t i = 0; game && i < keel_game_instance_player_count(game); i++) {
        script_push_object(lua, keel_game_instance_player_at(game, i));
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

/// Many uses of an object walk its outers, which no budget counts.
static void *check_outer(lua_State *lua, int index) {
    void *outer = check_any_object(lua, index);
    int depth = 0;
    for (const void *each = outer; each; each = keel_object_outer(each)) {
        if (++depth > MAX_VALUE_DEPTH) {
            script_raise(lua, "an object cannot lie in more than %d others", MAX_VALUE_DEPTH);
        }
    }
    return outer;
}

static int new_object(lua_State *lua) {
    KeelEngine *engine = check_engine(lua, "keel.new");
    const KeelType *type = check_class(lua, 1);
    refuse_if_the_engines(lua, type);
    script_charge(lua, COST_OF_AN_OBJECT + type->size);
    KeelWorld *world = script_world(script_of(lua));
    void *outer = !lua_isnoneornil(lua, 3) ? check_outer(lua, 3) : world ? (void *)world : engine;
    KeelError error;
    void *object = keel_object_new_type(outer, type, &error);
    if (!object) {
        script_raise(lua, "%s", error.cause);
    }
    if (!lua_isnoneornil(lua, 2)) {
        script_read(lua, 2, (Target){type, object, .name = "keel.new", .is_new = true});
    }
    script_push_object(lua, object);
    return 1;
}

static int find_default(lua_State *lua) {
    script_require_trust(lua, "keel.default");
    KeelEngine *engine = check_engine(lua, "keel.default");
    const KeelType *type = check_class(lua, 1);
    if (keel_type_is_a(type, KEEL_TYPE(KeelEngine)) || type == KEEL_TYPE(KeelGameInstance)) {
        refuse_if_the_engines(lua, type);
    }
    script_push_object(lua, keel_class_default_type(engine, type));
    return 1;
}

static int find_asset(lua_State *lua) {
    const KeelEngine *engine = check_engine(lua, "keel.asset");
    const KeelType *type = check_class(lua, 1);
    luaL_argcheck(lua, keel_asset_family(type), 1, "it is no class of assets");
    script_push_object(lua, keel_asset_find_type(engine, type, luaL_checkstring(lua, 2)));
    return 1;
}

static int list_assets(lua_State *lua) {
    const KeelEngine *engine = check_engine(lua, "keel.assets");
    const KeelType *type = check_class(lua, 1);
    script_charge(lua, keel_asset_count(engine));
    lua_newtable(lua);
    lua_Integer count = 0;
    for (size_t i = 0; i < keel_asset_count(engine); i++) {
        if (keel_object_is_type(keel_asset_at(engine, i), type)) {
            script_push_object(lua, keel_asset_at(engine, i));
            lua_rawseti(lua, -2, ++count);
        }
    }
    return 1;
}

static int find_type(lua_State *lua) {
    const KeelType *type = script_find_type(script_check_type_name(lua, 1));
    if (!type) {
        lua_pushnil(lua);
        return 1;
    }
    const char *const texts[][2] = {{"__name", type->name},
                                    {"name", type->name},
                                    {"parent", type->parent ? type->parent->name : NULL},
                                    {"doc", type->notes.doc}};
    lua_newtable(lua);
    for (size_t i = 0; i < KEEL_COUNT(texts); i++) {
        lua_pushstring(lua, texts[i][1]);
        lua_setfield(lua, -2, texts[i][0]);
    }
    lua_newtable(lua);
    for (size_t i = 0; i < type->property_count; i++) {
        if (!(type->properties[i].flags & KEEL_PROPERTY_HIDDEN)) {
            lua_pushstring(lua, type->properties[i].type->name);
            lua_setfield(lua, -2, type->properties[i].name);
        }
    }
    lua_setfield(lua, -2, "fields");
    return 1;
}

static int name_type_of(lua_State *lua) {
    lua_pushstring(lua, script_describe(lua, 1));
    return 1;
}

static int ask_is_valid(lua_State *lua) {
    Handle unpacked;
    const Handle *handle = script_to_handle(lua, 1, &unpacked);
    EntityHandle found;
    Place place;
    lua_pushboolean(lua, script_to_entity(lua, 1, &found)
                             ? found.world && keel_entity_alive(found.world, found.entity)
                             : handle && !script_resolve(lua, handle, false, &place));
    return 1;
}

static int copy_to_table(lua_State *lua) {
    Place place = script_check_place(lua, 1, false);
    luaL_argcheck(lua, place.type->kind != KEEL_KIND_CLASS, 1, "an object cannot be copied");
    script_push_copy(lua, (KeelValue){place.type, place.address}, place.world);
    return 1;
}

static int collect_garbage(lua_State *lua) {
    script_require_trust(lua, "keel.collect");
    keel_engine_collect(check_engine(lua, "keel.collect"));
    return 0;
}

static int quit_game(lua_State *lua) {
    script_require_trust(lua, "keel.quit");
    keel_engine_quit(check_engine(lua, "keel.quit"));
    return 0;
}

static int request_level(lua_State *lua) {
    script_require_trust(lua, "keel.request_level");
    keel_engine_request_level(check_engine(lua, "keel.request_level"), luaL_checkstring(lua, 1));
    return 0;
}

/// The `__index` of `keel`, for what changes.
static int find_in_keel(lua_State *lua) {
    static const char *const names[] = {"world", "frame", "game", "engine"};
    const char *key = luaL_checkstring(lua, 2);
    KeelSuggestion suggestion = {.wanted = key};
    size_t which = 0;
    for (; which < KEEL_COUNT(names) && strcmp(names[which], key) != 0; which++) {
        keel_suggestion_consider(&suggestion, names[which]);
    }
    if (which == KEEL_COUNT(names)) {
        script_raise(lua, "there is no keel.%s%s", key, keel_suggestion_text(&suggestion));
    }
    const KeelEngine *engine = check_engine(lua, lua_pushfstring(lua, "keel.%s", key));
    const KeelWorld *world = script_world(script_of(lua));
    const KeelValue values[] = {
        keel_object_value(world),
        world && world->state ? KEEL_VALUE_AT(KeelFrame, keel_world_frame(world)) : KEEL_NO_VALUE,
        keel_object_value(keel_engine_game_instance(engine)), keel_object_value(engine)};
    script_push_copy(lua, values[which], NULL);
    return 1;
}

void script_open_keel(lua_State *lua) {
    static const luaL_Reg functions[] = {{"new", new_object},
                                         {"default", find_default},
                                         {"subsystem", find_subsystem},
                                         {"players", list_players},
                                         {"asset", find_asset},
                                         {"assets", list_assets},
                                         {"type", find_type},
                                         {"type_of", name_type_of},
                                         {"is_valid", ask_is_valid},
                                         {"copy", copy_to_table},
                                         {"collect", collect_garbage},
                                         {"quit", quit_game},
                                         {"request_level", request_level},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
    lua_newtable(lua);
    lua_pushcfunction(lua, find_in_keel);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
}
