#include "live/target.h"

#include "session.h"

#include <keel/mass/entity.h>
#include <keel/object/heap.h>
#include <keel/serial/content.h>

#include <string.h>

static void *find_default(const KeelEngine *engine, const char *class_name) {
    const KeelType *type = keel_content_find_type(class_name);
    return type && type->kind == KEEL_KIND_CLASS ? keel_class_default_type(engine, type) : NULL;
}

static void *find_asset(const KeelEngine *engine, const char *class_and_id) {
    size_t length = strcspn(class_and_id, ":");
    KeelString class_name = keel_string_from(class_and_id, length);
    const KeelType *type = keel_content_find_type(keel_string_chars(&class_name));
    keel_string_free(&class_name);
    return type && keel_asset_family(type) && class_and_id[length]
               ? keel_asset_find_type(engine, type, class_and_id + length + 1)
               : NULL;
}

static void *find_object(const Request *request, const char *name) {
    static const char of_default[] = "default:", of_asset[] = "asset:";
    if (strncmp(name, of_default, strlen(of_default)) == 0) {
        return find_default(request->engine, name + strlen(of_default));
    }
    if (strncmp(name, of_asset, strlen(of_asset)) == 0) {
        return find_asset(request->engine, name + strlen(of_asset));
    }
    return handles_find_object(&request->session->handles, name);
}

bool target_find(Request *request, const char *name, Target *target) {
    *target = (Target){0};
    if (!name) {
        return false;
    }
    if (handles_parse_entity(name, &target->entity)) {
        target->world = request_world(request);
        return target->world && (keel_entity_alive(target->world, target->entity) ||
                                 refuse(request, STATUS_NOT_FOUND, "%s is not alive", name));
    }
    target->object = find_object(request, name);
    return target->object || refuse(request, STATUS_NOT_FOUND,
                                    "\"%s\" names nothing, or something that is gone", name);
}

const KeelType *target_find_fragment(Request *request, const char *name) {
    const uint32_t of_entities =
        KEEL_TYPE_FRAGMENT | KEEL_TYPE_CHUNK_FRAGMENT | KEEL_TYPE_SHARED_FRAGMENT | KEEL_TYPE_TAG;
    const KeelType *type = name ? keel_content_find_type(name) : NULL;
    if (!type || !(type->flags & of_entities)) {
        refuse(request, STATUS_NOT_FOUND, "no fragment or tag is called \"%s\"", name ? name : "");
        return NULL;
    }
    return type;
}

Slot target_fragment(KeelWorld *world, KeelEntity entity, const KeelType *type) {
    return slot_of_value(type, (void *)keel_entity_get_type(world, entity, type), world);
}
