// Turns Lua values into C values that have no parts.
#include "values.h"

#include "sandbox.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define OUT_OF_RANGE ", which is out of range"

static void read_large_unsigned(lua_State *lua, int index, Target target) {
    size_t length = 0;
    const char *digits =
        lua_type(lua, index) == LUA_TSTRING ? lua_tolstring(lua, index, &length) : "";
    uint64_t number;
    if (!keel_parse_uint64(digits, length, &number) || number <= INT64_MAX) {
        script_raise_misfit(lua, index, target, "");
    }
    *(uint64_t *)target.address = number;
}

static void read_integer(lua_State *lua, int index, Target target) {
    bool is_uint64 = target.type->kind == KEEL_KIND_UINT64;
    if (lua_type(lua, index) != LUA_TNUMBER) {
        if (!is_uint64) {
            script_raise_misfit(lua, index, target, "");
        }
        read_large_unsigned(lua, index, target);
        return;
    }
    int is_whole;
    lua_Integer number = lua_tointegerx(lua, index, &is_whole);
    if (!is_whole) {
        lua_Number real = lua_tonumber(lua, index);
        script_raise_misfit(lua, index, target,
                            real == floor(real) ? OUT_OF_RANGE : ", which is not a whole number");
    }
    if ((is_uint64 && number < 0) ||
        !keel_value_write_integer(target.type, target.address, number)) {
        script_raise_misfit(lua, index, target, OUT_OF_RANGE);
    }
}

static void read_real(lua_State *lua, int index, Target target) {
    if (lua_type(lua, index) != LUA_TNUMBER) {
        script_raise_misfit(lua, index, target, "");
    }
    double number = lua_tonumber(lua, index);
    if (target.type->kind == KEEL_KIND_DOUBLE) {
        *(double *)target.address = number;
    } else if (isfinite(number) && fabs(number) > FLT_MAX) {
        script_raise_misfit(lua, index, target, OUT_OF_RANGE);
    } else {
        *(float *)target.address = (float)number;
    }
}

static void read_number(lua_State *lua, int index, Target target) {
    (target.type->kind >= KEEL_KIND_FLOAT ? read_real : read_integer)(lua, index, target);
    KeelError error;
    if (target.property && !keel_property_check_bounds(
                               target.property, (KeelValue){target.type, target.address}, &error)) {
        script_raise(lua, "%s", error.cause);
    }
}

static int64_t read_enum_part(lua_State *lua, int index, Target target) {
    const KeelType *type = target.type;
    if (lua_isinteger(lua, index)) {
        lua_Integer number = lua_tointeger(lua, index);
        bool is_known = type->flags & KEEL_TYPE_FLAG_ENUM;
        for (size_t i = 0; i < type->value_count; i++) {
            is_known |= type->values[i].value == number;
        }
        if (is_known) {
            return number;
        }
    }
    if (lua_type(lua, index) != LUA_TSTRING) {
        script_raise_misfit(lua, index, target, "");
    }
    KeelSuggestion suggestion = {.wanted = lua_tostring(lua, index)};
    const KeelEnumValue *value =
        script_find_enum_value(type->values, type->value_count, suggestion.wanted);
    if (value) {
        return value->value;
    }
    for (size_t i = 0; i < type->value_count; i++) {
        keel_suggestion_consider(&suggestion, type->values[i].name);
    }
    script_raise(lua, "%s has no value \"%s\"%s", type->name, suggestion.wanted,
                 keel_suggestion_text(&suggestion));
}

static void read_enum(lua_State *lua, int index, Target target) {
    int64_t number = 0;
    if ((target.type->flags & KEEL_TYPE_FLAG_ENUM) && lua_istable(lua, index)) {
        for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
            script_charge(lua, 1);
            number |= read_enum_part(lua, lua_gettop(lua), target);
        }
    } else {
        number = read_enum_part(lua, index, target);
    }
    if (!keel_value_write_integer(target.type, target.address, number)) {
        script_raise_misfit(lua, index, target, OUT_OF_RANGE);
    }
}

static void read_text(lua_State *lua, int index, Target target) {
    KeelTypeKind kind = target.type->kind;
    if (kind == KEEL_KIND_TEXT && lua_istable(lua, index)) {
        KeelTextParts parts = script_check_text_parts(lua, index);
        keel_text_free(target.address);
        *(KeelText *)target.address = keel_text_from(&parts);
        return;
    }
    if (lua_type(lua, index) != LUA_TSTRING) {
        script_raise_misfit(lua, index, target, "");
    }
    size_t length;
    const char *text = lua_tolstring(lua, index, &length);
    script_charge(lua, length);
    if (kind != KEEL_KIND_STRING && strlen(text) != length) {
        script_raise_misfit(lua, index, target, " with a zero byte");
    }
    KeelError error;
    bool ok = true;
    keel_value_destroy(target.type, target.address);
    if (kind == KEEL_KIND_STRING) {
        *(KeelString *)target.address = keel_string_from(text, length);
    } else if (kind == KEEL_KIND_TEXT) {
        *(KeelText *)target.address = keel_text(text);
    } else if (kind == KEEL_KIND_NAME || length == 0) {
        ok = keel_name_parse(text, length, target.address, &error);
    } else {
        ok = keel_gameplay_tag_register(text, target.address, &error);
    }
    if (!ok) {
        script_raise(lua, "%s", error.cause);
    }
}

static void read_entity(lua_State *lua, int index, Target target) {
    EntityHandle found = {0};
    if (!lua_isnil(lua, index) && !script_to_entity(lua, index, &found)) {
        script_raise_misfit(lua, index, target, "");
    }
    if (!lua_isnil(lua, index) && !found.world) {
        script_raise(lua, "the entity's world has ended");
    }
    *(KeelEntity *)target.address = found.entity;
}

static void *read_object(lua_State *lua, int index, Target target, const KeelType *base) {
    if (lua_isnil(lua, index)) {
        return NULL;
    }
    Handle unpacked;
    const Handle *handle = script_to_handle(lua, index, &unpacked);
    bool is_object = handle && handle->kind == HANDLE_OBJECT;
    void *object = is_object ? keel_weak_object_get(handle->as.object.weak) : NULL;
    if (!keel_object_is_type(object, base)) {
        script_raise_misfit(lua, index, target, "");
    }
    return object;
}

static void read_type(lua_State *lua, int index, Target target) {
    const KeelType *type = lua_isnil(lua, index) ? NULL : script_check_type(lua, index);
    if (type && target.type->element && !keel_type_is_a(type, target.type->element)) {
        script_raise_misfit(lua, index, target, "");
    }
    *(const KeelType **)target.address = type;
}

void script_read_scalar(lua_State *lua, int index, Target target) {
    switch (target.type->kind) {
    case KEEL_KIND_BOOL:
        if (!lua_isboolean(lua, index)) {
            script_raise_misfit(lua, index, target, "");
        }
        *(bool *)target.address = lua_toboolean(lua, index);
        break;
    case KEEL_KIND_STRING:
    case KEEL_KIND_NAME:
    case KEEL_KIND_TEXT:
    case KEEL_KIND_GAMEPLAY_TAG:
        read_text(lua, index, target);
        break;
    case KEEL_KIND_ENTITY:
        read_entity(lua, index, target);
        break;
    case KEEL_KIND_WEAK_OBJECT:
        *(KeelWeakObject *)target.address =
            keel_object_weak(read_object(lua, index, target, KEEL_TYPE(KeelObject)));
        break;
    case KEEL_KIND_OBJECT_POINTER:
        *(void **)target.address = read_object(lua, index, target, target.type->element);
        break;
    case KEEL_KIND_TYPE_POINTER:
        read_type(lua, index, target);
        break;
    case KEEL_KIND_ENUM:
        read_enum(lua, index, target);
        break;
    default:
        if (!keel_type_is_number(target.type)) {
            script_raise_misfit(lua, index, target, "");
        }
        read_number(lua, index, target);
    }
}
