// Copies C values into Lua.
#include "values.h"

#include "sandbox.h"

#include <inttypes.h>
#include <stdio.h>

static void push_value(lua_State *lua, KeelValue value, KeelWorld *world, uint32_t depth);

bool script_is_delegate(const KeelType *type) {
    return type == KEEL_TYPE(KeelDelegate) || type == KEEL_TYPE(KeelMulticast);
}

/// A Lua integer cannot hold the upper half, and a float would lose digits.
static void push_unsigned(lua_State *lua, uint64_t number) {
    if (number <= INT64_MAX) {
        lua_pushinteger(lua, (lua_Integer)number);
        return;
    }
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    lua_pushstring(lua, digits);
}

static void push_flags(lua_State *lua, const KeelType *type, int64_t bits) {
    lua_newtable(lua);
    lua_Integer count = 0;
    for (size_t i = 0; i < type->value_count; i++) {
        int64_t flag = type->values[i].value;
        if (flag != 0 && (bits & flag) == flag) {
            bits &= ~flag;
            lua_pushstring(lua, type->values[i].name);
            lua_rawseti(lua, -2, ++count);
        }
    }
    if (bits != 0) {
        lua_pushinteger(lua, bits);
        lua_rawseti(lua, -2, count + 1);
    }
}

static void push_enum(lua_State *lua, const KeelType *type, int64_t number) {
    if (type->flags & KEEL_TYPE_FLAG_ENUM) {
        push_flags(lua, type, number);
        return;
    }
    for (size_t i = 0; i < type->value_count; i++) {
        if (type->values[i].value == number) {
            lua_pushstring(lua, type->values[i].name);
            return;
        }
    }
    lua_pushinteger(lua, number);
}

static void push_struct(lua_State *lua, KeelValue value, KeelWorld *world, uint32_t depth) {
    lua_createtable(lua, 0, (int)value.type->property_count);
    for (size_t i = 0; i < value.type->property_count; i++) {
        const KeelProperty *property = &value.type->properties[i];
        if (!(property->flags & KEEL_PROPERTY_HIDDEN) && !script_is_delegate(property->type)) {
            push_value(lua, keel_property_get(property, value.data), world, depth);
            lua_setfield(lua, -2, property->name);
        }
    }
}

static void push_any(lua_State *lua, const KeelAny *any, KeelWorld *world, uint32_t depth) {
    if (!any->type) {
        lua_pushnil(lua);
        return;
    }
    push_struct(lua, (KeelValue){any->type, any->data}, world, depth);
    lua_pushstring(lua, any->type->name);
    lua_setfield(lua, -2, "$type");
}

static KeelValue element_at(const KeelType *type, const void *items, size_t index) {
    return (KeelValue){type, (const char *)items + index * type->size};
}

static void push_array(lua_State *lua, KeelValue value, KeelWorld *world, uint32_t depth) {
    KeelArray array = script_elements(value.type, value.data);
    script_charge(lua, array.count);
    lua_createtable(lua, array.count < INT32_MAX ? (int)array.count : 0, 0);
    for (size_t i = 0; i < array.count; i++) {
        push_value(lua, element_at(value.type->element, array.items, i), world, depth);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
}

static void push_map(lua_State *lua, KeelValue value, KeelWorld *world, uint32_t depth) {
    const KeelMap *map = value.data;
    script_charge(lua, map->count);
    lua_newtable(lua);
    for (size_t i = 0; i < map->count; i++) {
        push_value(lua, element_at(value.type->key, map->keys, i), world, depth);
        if (lua_isnil(lua, -1)) {
            lua_pop(lua, 1);
            continue;
        }
        if (value.type->kind == KEEL_KIND_SET) {
            lua_pushboolean(lua, true);
        } else {
            push_value(lua, element_at(value.type->element, map->values, i), world, depth);
        }
        lua_rawset(lua, -3);
    }
}

static void push_compound(lua_State *lua, KeelValue value, KeelWorld *world, uint32_t depth) {
    if (depth > MAX_VALUE_DEPTH) {
        script_raise(lua, "a value lies deeper than the limit of %d", MAX_VALUE_DEPTH);
    }
    luaL_checkstack(lua, 8, NULL);
    if (value.type->kind == KEEL_KIND_STRUCT) {
        push_struct(lua, value, world, depth);
    } else if (value.type->kind == KEEL_KIND_ANY) {
        push_any(lua, value.data, world, depth);
    } else if (value.type->key) {
        push_map(lua, value, world, depth);
    } else {
        push_array(lua, value, world, depth);
    }
}

static void push_value(lua_State *lua, KeelValue value, KeelWorld *world, uint32_t depth) {
    const void *data = value.data;
    switch (value.type->kind) {
    case KEEL_KIND_BOOL:
        lua_pushboolean(lua, *(const bool *)data);
        break;
    case KEEL_KIND_UINT64:
        push_unsigned(lua, *(const uint64_t *)data);
        break;
    case KEEL_KIND_FLOAT:
        lua_pushnumber(lua, *(const float *)data);
        break;
    case KEEL_KIND_DOUBLE:
        lua_pushnumber(lua, *(const double *)data);
        break;
    case KEEL_KIND_STRING:
        lua_pushlstring(lua, keel_string_chars(data), ((const KeelString *)data)->length);
        break;
    case KEEL_KIND_NAME:
    case KEEL_KIND_GAMEPLAY_TAG:
        lua_pushstring(lua, keel_name_chars(*(const KeelName *)data));
        break;
    case KEEL_KIND_TEXT:
        script_push_text_value(lua, data);
        break;
    case KEEL_KIND_ENTITY:
        script_push_entity(lua, world, *(const KeelEntity *)data);
        break;
    case KEEL_KIND_WEAK_OBJECT:
        script_push_object(lua, keel_weak_object_get(*(const KeelWeakObject *)data));
        break;
    case KEEL_KIND_CLASS:
        script_push_object(lua, data);
        break;
    case KEEL_KIND_OBJECT_POINTER:
        script_push_object(lua, *(void *const *)data);
        break;
    case KEEL_KIND_TYPE_POINTER: {
        const KeelType *type = *(const KeelType *const *)data;
        lua_pushstring(lua, type ? type->name : NULL);
        break;
    }
    case KEEL_KIND_ENUM:
        push_enum(lua, value.type, keel_value_read_integer(value.type, data));
        break;
    default:
        if (script_is_compound(value.type)) {
            push_compound(lua, value, world, depth + 1);
        } else {
            lua_pushinteger(lua, keel_value_read_integer(value.type, data));
        }
    }
}

void script_push_copy(lua_State *lua, KeelValue value, KeelWorld *world) {
    if (!value.type || (!value.data && value.type->kind == KEEL_KIND_CLASS)) {
        lua_pushnil(lua);
        return;
    }
    value.data = value.data ? value.data : value.type->defaults;
    push_value(lua, value, world, 0);
}
