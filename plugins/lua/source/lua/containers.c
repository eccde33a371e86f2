// Arrays, maps and sets, as scripts use them through handles. Positions count from 1.
#include "values.h"

#include "libraries.h"
#include "sandbox.h"

#include <string.h>

size_t script_container_count(Place container) {
    return container.type->key ? ((const KeelMap *)container.address)->count
                               : script_elements(container.type, container.address).count;
}

static Place element_of(Place container, void *items, size_t position) {
    container.type = container.type->element;
    container.address = (char *)items + position * container.type->size;
    return container;
}

static void push_element(lua_State *lua, Place array, size_t position) {
    Place element = element_of(array, script_elements(array.type, array.address).items, position);
    if (script_is_compound(element.type)) {
        script_push_step(lua, 1, HANDLE_ELEMENT, 0)->as.element = position;
        script_open_any(lua, element);
    } else {
        script_push_copy(lua, (KeelValue){element.type, element.address}, element.world);
    }
}

/// `key` is where the key is as a Lua value, which keeps an object alive.
static void push_entry(lua_State *lua, Place container, size_t position, int key) {
    const KeelMap *map = (const KeelMap *)container.address;
    const KeelType *key_type = container.type->key;
    Place value = element_of(container, map->values, position);
    if (!script_is_compound(value.type)) {
        script_push_copy(lua, (KeelValue){value.type, value.address}, value.world);
        return;
    }
    const void *bytes = (const char *)map->keys + position * key_type->size;
    size_t size = key_type->size;
    if (key_type->kind == KEEL_KIND_STRING) {
        size = ((const KeelString *)bytes)->length;
        bytes = keel_string_chars(bytes);
    }
    Handle *handle = script_push_step(lua, 1, HANDLE_ENTRY, size + 1);
    handle->as.key.type = key_type;
    handle->as.key.size = size;
    ((char *)memcpy(handle + 1, bytes, size))[size] = '\0';
    lua_pushvalue(lua, key);
    lua_setiuservalue(lua, -2, 2);
    script_open_any(lua, value);
}

static lua_Integer check_position(lua_State *lua, int index) {
    int is_whole = false;
    lua_Integer position =
        lua_type(lua, index) == LUA_TNUMBER ? lua_tointegerx(lua, index, &is_whole) : 0;
    if (!is_whole) {
        script_raise(lua, "a position is a whole number, and this is %s",
                     script_describe(lua, index));
    }
    return position;
}

/// The position at `index`, counted from 0. It must be one of `count`.
static size_t check_among(lua_State *lua, int index, size_t count) {
    lua_Integer position = check_position(lua, index);
    if (position < 1 || (size_t)position > count) {
        script_raise(lua, "position %lld is outside 1 to %zu", (long long)position, count);
    }
    return (size_t)position - 1;
}

static int index_map(lua_State *lua, Place container) {
    size_t temporaries = script_of(lua)->temporaries.count;
    const void *key = script_read_new(lua, 2, container.type->key, "the key");
    size_t position = keel_map_find_raw((const KeelMap *)container.address, key,
                                        script_map_layout(container.type));
    script_release_temporaries(script_of(lua), temporaries);
    if (container.type->kind == KEEL_KIND_SET) {
        lua_pushboolean(lua, position != KEEL_NOT_FOUND);
    } else if (position == KEEL_NOT_FOUND) {
        lua_pushnil(lua);
    } else {
        push_entry(lua, container, position, 2);
    }
    return 1;
}

int script_index_container(lua_State *lua, Place container) {
    if (container.type->key) {
        return index_map(lua, container);
    }
    if (lua_type(lua, 2) == LUA_TSTRING) {
        script_push_method(lua, script_member(lua, container.type, 2), 2);
        return 1;
    }
    lua_Integer position = check_position(lua, 2);
    if (position >= 1 && (size_t)position <= script_container_count(container)) {
        push_element(lua, container, (size_t)position - 1);
    } else {
        lua_pushnil(lua);
    }
    return 1;
}

int script_next_in_container(lua_State *lua, Place container, size_t position) {
    if (position >= script_container_count(container)) {
        return 0;
    }
    const KeelType *key = container.type->key;
    if (!key) {
        lua_pushinteger(lua, (lua_Integer)position + 1);
        push_element(lua, container, position);
        return 2;
    }
    const char *keys = ((const KeelMap *)container.address)->keys;
    script_push_copy(lua, (KeelValue){key, keys + position * key->size}, container.world);
    if (lua_isnil(lua, -1)) {
        lua_pushboolean(lua, false); // Nil would end the loop.
    }
    if (container.type->kind == KEEL_KIND_SET) {
        lua_pushboolean(lua, true);
    } else {
        push_entry(lua, container, position, lua_gettop(lua));
    }
    return 2;
}

static void *read_element(lua_State *lua, int index, Place container) {
    const KeelType *type = container.type->element;
    script_charge(lua, type->size);
    void *value = script_temporary(script_of(lua), type, NULL);
    script_read(lua, index, (Target){type, value, .property = container.property, .is_new = true});
    return value;
}

static KeelLayout element_layout(Place array) {
    return (KeelLayout){array.type->element->size, array.type->element->alignment};
}

static void insert_at(lua_State *lua, Place array, size_t position, int index) {
    size_t temporaries = script_of(lua)->temporaries.count;
    script_charge(lua, (script_container_count(array) - position) / 8);
    void *value = read_element(lua, index, array);
    void *slot = keel_array_insert_raw((KeelArray *)array.address, position, element_layout(array));
    script_move(array.type->element, slot, value);
    script_release_temporaries(script_of(lua), temporaries);
}

static void remove_at(lua_State *lua, Place array, size_t position) {
    KeelArray *raw = (KeelArray *)array.address;
    script_charge(lua, (raw->count - position) / 8);
    keel_value_destroy(array.type->element, element_of(array, raw->items, position).address);
    keel_array_remove_raw(raw, position, element_layout(array));
}

static void write_array(lua_State *lua, Place container) {
    KeelArray array = script_elements(container.type, container.address);
    bool grows = container.type->kind == KEEL_KIND_ARRAY;
    size_t position = check_among(lua, 2, array.count + grows);
    if (position == array.count) {
        if (!lua_isnil(lua, 3)) {
            insert_at(lua, container, position, 3);
        }
    } else if (grows && position + 1 == array.count && lua_isnil(lua, 3)) {
        remove_at(lua, container, position);
    } else {
        script_assign(lua, 3, element_of(container, array.items, position));
    }
}

static void write_map(lua_State *lua, Place container) {
    const KeelType *element = container.type->element;
    KeelMap *map = (KeelMap *)container.address;
    KeelMapLayout layout = script_map_layout(container.type);
    const void *key = script_read_new(lua, 2, container.type->key, "the key");
    size_t position = keel_map_find_raw(map, key, layout);
    if (!element && !lua_isnil(lua, 3) && !lua_isboolean(lua, 3)) {
        script_raise(lua, "a set takes true, false or nil, not %s", script_describe(lua, 3));
    }
    if (element ? lua_isnil(lua, 3) : !lua_toboolean(lua, 3)) {
        if (element && position != KEEL_NOT_FOUND) {
            keel_value_destroy(element, element_of(container, map->values, position).address);
        }
        keel_map_remove_raw(map, key, layout);
    } else if (!element) {
        script_charge(lua, layout.key.size);
        keel_map_add_raw(map, key, layout);
    } else if (position != KEEL_NOT_FOUND) {
        script_assign(lua, 3, element_of(container, map->values, position));
    } else {
        void *value = read_element(lua, 3, container);
        script_move(element, keel_map_find_or_add_raw(map, key, layout), value);
    }
}

void script_write_container(lua_State *lua, Place container) {
    size_t temporaries = script_of(lua)->temporaries.count;
    (container.type->key ? write_map : write_array)(lua, container);
    script_release_temporaries(script_of(lua), temporaries);
}

static Place check_array(lua_State *lua) {
    Place array = script_check_writable(lua, 1, NULL);
    if (array.type->kind != KEEL_KIND_ARRAY) {
        script_raise(lua, "expected an array that can grow, not %s", array.type->name);
    }
    return array;
}

static int array_add(lua_State *lua) {
    Place array = check_array(lua);
    luaL_checkany(lua, 2);
    insert_at(lua, array, script_container_count(array), 2);
    return 0;
}

static int array_insert(lua_State *lua) {
    Place array = check_array(lua);
    luaL_checkany(lua, 3);
    insert_at(lua, array, check_among(lua, 2, script_container_count(array) + 1), 3);
    return 0;
}

static int array_remove(lua_State *lua) {
    Place array = check_array(lua);
    remove_at(lua, array, check_among(lua, 2, script_container_count(array)));
    return 0;
}

static int array_clear(lua_State *lua) {
    Place array = check_array(lua);
    keel_value_destroy(array.type, array.address);
    return 0;
}

void script_open_arrays(lua_State *lua) {
    static const luaL_Reg methods[] = {{"add", array_add},
                                       {"insert", array_insert},
                                       {"remove", array_remove},
                                       {"clear", array_clear},
                                       {NULL, NULL}};
    script_add_methods(lua, TABLE_ARRAY_METHODS, methods);
}
