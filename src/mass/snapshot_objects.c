#include "mass/snapshot_objects.h"

#include <keel/core/memory.h>
#include <keel/object/collector.h>

#define ANY_REFERENCE (KEEL_TYPE_HOLDS_OBJECTS | KEEL_TYPE_HOLDS_WEAK_OBJECTS)

static void visit_references(SnapshotObjects *objects, const KeelType *type, char *values,
                             size_t count, KeelReferenceVisitor *visitor) {
    for (size_t i = 0; (type->flags & ANY_REFERENCE) && i < count; i++) {
        keel_value_visit(type, values + i * type->size, ANY_REFERENCE, visitor, objects);
    }
}

static void add(SnapshotObjects *objects, void *object) {
    SnapshotObject *entry = keel_map_find_or_add(&objects->all, object);
    if (!entry->object) {
        const KeelAsset *asset = keel_object_cast(object, KeelAsset);
        void *outer = keel_object_outer(object);
        *entry = (SnapshotObject){.object = object,
                                  .outer = outer,
                                  .former_outer = outer,
                                  .type = keel_object_type(object),
                                  .id = asset ? asset->id : (KeelName){0},
                                  .was_destroyed = !keel_object_is_valid(object)};
    }
}

void keel_snapshot_objects_begin(SnapshotObjects *objects, const KeelObjects *roots) {
    for (size_t i = 0; i < roots->count; i++) {
        add(objects, roots->items[i]);
    }
    objects->root_count = objects->all.count;
}

static void meet(void *context, void *reference, const KeelType *type,
                 const KeelProperty *property) {
    (void)property;
    SnapshotObjects *objects = context;
    bool is_weak = type->kind == KEEL_KIND_WEAK_OBJECT;
    void *object =
        is_weak ? keel_weak_object_get(*(KeelWeakObject *)reference) : *(void **)reference;
    if (object) {
        add(objects, object);
    }
    if (object && is_weak) {
        *keel_map_find_or_add(&objects->weak, *(KeelWeakObject *)reference) = object;
    }
}

void keel_snapshot_objects_meet(void *objects, const KeelType *type, void *values, size_t count) {
    visit_references(objects, type, values, count, meet);
}

void keel_snapshot_objects_copy(SnapshotObjects *objects) {
    // The map keeps the order of adding, so it is also the list of work to do.
    for (size_t i = 0; i < objects->all.count; i++) {
        SnapshotObject *entry = &objects->all.values[i];
        if (entry->was_destroyed || !keel_name_is_none(entry->id)) {
            continue;
        }
        const KeelType *type = entry->type;
        void *value = entry->value = keel_alloc_aligned(type->size, type->alignment);
        keel_value_init(type, value);
        keel_value_assign_saved(type, value, entry->object);
        keel_snapshot_objects_meet(objects, type, value, 1);
    }
}

const SnapshotObject *keel_snapshot_objects_follow(const SnapshotObjects *objects,
                                                   const KeelType *type, const void *reference) {
    const void *const *address =
        type->kind == KEEL_KIND_WEAK_OBJECT
            ? keel_map_find(&objects->weak, *(const KeelWeakObject *)reference)
            : (const void *const *)reference;
    return address ? keel_map_find(&objects->all, *address) : NULL;
}

static void relink(void *context, void *reference, const KeelType *type,
                   const KeelProperty *property) {
    (void)property;
    const SnapshotObject *entry = keel_snapshot_objects_follow(context, type, reference);
    if (entry && type->kind == KEEL_KIND_WEAK_OBJECT) {
        *(KeelWeakObject *)reference = keel_object_weak(entry->object);
    } else if (entry) {
        *(void **)reference = entry->object;
    }
}

void keel_snapshot_objects_relink(void *objects, const KeelType *type, void *values, size_t count) {
    visit_references(objects, type, values, count, relink);
}

/// A subsystem is ended only with its owner, which a snapshot cannot bring back.
static bool must_be_made(const SnapshotObject *entry) {
    return entry->value && !keel_object_is_valid(entry->object) &&
           !keel_type_is_a(entry->type, KEEL_TYPE(KeelSubsystem));
}

static SnapshotObject *outer_to_make(const SnapshotObjects *objects, const SnapshotObject *entry) {
    SnapshotObject *outer = keel_map_find(&objects->all, entry->former_outer);
    return outer && must_be_made(outer) ? outer : NULL;
}

static void make(const SnapshotObjects *objects, SnapshotObject *entry, KeelWorld *world) {
    const SnapshotObject *known = keel_map_find(&objects->all, entry->former_outer);
    void *outer = known ? known->object : entry->outer;
    entry->object =
        keel_object_new_or_panic(keel_object_is_valid(outer) ? outer : world, entry->type);
}

static void make_with_outers(const SnapshotObjects *objects, SnapshotObject *entry,
                             KeelWorld *world) {
    KEEL_ARRAY(SnapshotObject *) chain = {0};
    for (; entry; entry = outer_to_make(objects, entry)) {
        keel_array_add(&chain, entry);
    }
    while (chain.count > 0) {
        make(objects, keel_array_pop(&chain), world);
    }
    keel_array_free(&chain);
}

static void give_values(SnapshotObjects *objects, const SnapshotObject *entry) {
    const KeelType *type = entry->type;
    if (!objects->have_moved) {
        keel_value_assign_saved(type, entry->object, entry->value);
        return;
    }
    // On a copy, since the object's transient fields are already right.
    void *value = keel_alloc_aligned(type->size, type->alignment);
    keel_value_copy(type, value, entry->value);
    keel_snapshot_objects_relink(objects, type, value, 1);
    keel_value_assign_saved(type, entry->object, value);
    keel_value_destroy(type, value);
    keel_free(value);
}

KeelObjects keel_snapshot_objects_revive(SnapshotObjects *objects, KeelWorld *world) {
    for (size_t i = 0; i < objects->root_count; i++) {
        SnapshotObject *root = &objects->all.values[i];
        void *processor = keel_world_processor_type(world, root->type); // It may be a new one.
        root->object = processor ? processor : root->object;
    }
    for (size_t i = 0; i < objects->all.count; i++) {
        SnapshotObject *entry = &objects->all.values[i];
        if (must_be_made(entry)) {
            make_with_outers(objects, entry, world);
            objects->have_moved = true; // Its weak handles are new, even at the same address.
        }
        objects->have_moved |= entry->object != objects->all.keys[i];
    }
    KeelObjects revived = {0};
    for (size_t i = 0; i < objects->all.count; i++) {
        const SnapshotObject *entry = &objects->all.values[i];
        if (entry->value && keel_object_is_valid(entry->object)) {
            give_values(objects, entry);
            keel_array_add(&revived, entry->object);
        }
    }
    return revived;
}

void keel_snapshot_objects_report(SnapshotObjects *objects, KeelReferences *references) {
    for (size_t i = 0; i < objects->all.count; i++) {
        keel_references_add_pointers(references, &objects->all.values[i].object, 1, "a snapshot");
        keel_references_add_pointers(references, &objects->all.values[i].outer, 1, "a snapshot");
    }
}

void keel_snapshot_objects_clear(SnapshotObjects *objects) {
    for (size_t i = 0; i < objects->all.count; i++) {
        const SnapshotObject *entry = &objects->all.values[i];
        if (entry->value) {
            keel_value_destroy(entry->type, entry->value);
            keel_free(entry->value);
        }
    }
    keel_map_clear(&objects->all);
    keel_map_clear(&objects->weak);
    objects->root_count = 0;
    objects->have_moved = false;
}

void keel_snapshot_objects_free(SnapshotObjects *objects) {
    keel_snapshot_objects_clear(objects);
    keel_map_free(&objects->all);
    keel_map_free(&objects->weak);
}
