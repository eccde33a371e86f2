#include "declarations.h"

#include "sandbox.h"

#include <keel/core/platform/thread.h>

#include <string.h>

/// Types are the process's, so engines with the same scripts must register the same descriptor.
static KEEL_ARRAY(Declarations *) shared;
static KeelMutex sharing;

void script_declarations_release(Declarations *declarations) {
    if (!declarations) {
        return;
    }
    keel_mutex_lock(&sharing);
    bool is_last = --declarations->users == 0;
    for (size_t i = shared.count; is_last && i-- > 0;) {
        if (shared.items[i] == declarations) {
            keel_array_remove(&shared, i);
        }
    }
    if (shared.count == 0) {
        keel_array_free(&shared);
    }
    keel_mutex_unlock(&sharing);
    if (is_last) {
        while (declarations->blocks.count > 0) {
            keel_free(keel_array_pop(&declarations->blocks));
        }
        keel_array_free(&declarations->blocks);
        keel_array_free(&declarations->types);
        keel_array_free(&declarations->functions);
        keel_free(declarations);
    }
}

static void release_module(KeelScriptModule *module) {
    script_declarations_release((Declarations *)module);
}

Declarations *script_declarations_create(void) {
    Declarations *declarations = KEEL_NEW(Declarations);
    declarations->users = 1;
    declarations->files = &declarations->file;
    declarations->module =
        (KeelScriptModule){{KEEL_ABI, KEEL_SCRIPTS, &declarations->files, 1, true}, release_module};
    return declarations;
}

KeelScriptModule *script_declarations_share(Declarations *declarations) {
    declarations->file =
        (KeelDeclarations){declarations->types.items, declarations->types.count,
                           declarations->functions.items, declarations->functions.count};
    keel_mutex_lock(&sharing);
    Declarations *same = NULL;
    for (size_t i = 0; i < shared.count; i++) {
        same = shared.items[i]->fingerprint == declarations->fingerprint ? shared.items[i] : same;
    }
    if (!same) {
        same = declarations;
        keel_array_add(&shared, same);
    }
    same->users++;
    keel_mutex_unlock(&sharing);
    return &same->module;
}

Declarations *script_declaring(lua_State *lua) {
    const Host *host = script_of(lua)->host;
    if (!host->is_loading) {
        script_raise(lua, "only a file in scripts/ can declare, as it is loaded");
    }
    return host->declarations;
}

void *script_keep_array(lua_State *lua, size_t count, size_t size) {
    Declarations *declarations = script_declaring(lua);
    script_charge(lua, count * size + KEEL_DEFAULT_ALIGNMENT);
    keel_array_add(&declarations->blocks, keel_alloc_array(count, size, KEEL_DEFAULT_ALIGNMENT));
    return keel_array_last(&declarations->blocks);
}

void script_note_bytes(lua_State *lua, const void *bytes, size_t size) {
    Declarations *declarations = script_declaring(lua);
    declarations->fingerprint = keel_hash_bytes(bytes, size, declarations->fingerprint + 1);
}

const char *script_keep_text(lua_State *lua, const char *text) {
    size_t size = text ? strlen(text) + 1 : 0;
    script_note_bytes(lua, text ? text : "", size);
    return text ? memcpy(script_keep_array(lua, size, 1), text, size) : NULL;
}

const KeelTypeDesc *script_find_declared(lua_State *lua, const char *name) {
    const Declarations *declarations = script_declaring(lua);
    script_charge(lua, declarations->types.count);
    for (size_t i = 0; i < declarations->types.count; i++) {
        if (strcmp(declarations->types.items[i].name, name) == 0) {
            return &declarations->types.items[i];
        }
    }
    return NULL;
}

const KeelType *script_find_native(const char *name) {
    const KeelType *type = script_find_type(name);
    bool is_scripted =
        type && type->registration && strcmp(type->registration->name, KEEL_SCRIPTS) == 0;
    return is_scripted ? NULL : type;
}
