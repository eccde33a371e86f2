#include "object/heap_state.h"

#include <keel/object/collector.h>
#include <keel/object/path.h>

#include <string.h>

static void *find_inner(const KeelNames *names, const void *outer, KeelName name) {
    void *const *found = keel_map_find(&names->by_name, (KeelInnerName){outer, name, 0});
    return found ? *found : NULL;
}

static void forget(KeelNames *names, const void *object) {
    const KeelInnerName *filed = keel_map_find(&names->by_object, object);
    if (!filed) {
        return;
    }
    // Another may have taken the name of a destroyed object.
    if (find_inner(names, filed->outer, filed->name) == object) {
        keel_map_remove(&names->by_name, *filed);
    }
    keel_map_remove(&names->by_object, object);
}

static void file(KeelNames *names, const void *object, KeelInnerName inner) {
    keel_map_add(&names->by_object, object, inner);
    keel_map_add(&names->by_name, inner, (void *)object);
}

/// False, with nothing changed, if another valid object has the name in that outer.
static bool give_name(KeelNames *names, const void *object, KeelName name) {
    const void *outer = keel_object_outer(object);
    const void *holder = find_inner(names, outer, name);
    if (holder != object && keel_object_is_valid(holder)) {
        return false;
    }
    forget(names, object);
    file(names, object, (KeelInnerName){outer, name, 0});
    return true;
}

KeelName keel_names_peek(const KeelNames *names, const void *object) {
    const KeelInnerName *filed = keel_map_find(&names->by_object, object);
    return filed ? filed->name : (KeelName){0};
}

void keel_names_refresh(KeelNames *names, const KeelHeap *heap) {
    // Backwards, because a removal moves the last pair into the gap.
    for (size_t i = names->by_object.count; i-- > 0;) {
        const void *object = names->by_object.keys[i];
        KeelInnerName filed = names->by_object.values[i];
        if (keel_heap_is_dead(heap, object) ||
            (filed.outer != keel_object_outer(object) && !give_name(names, object, filed.name))) {
            forget(names, object);
        }
    }
}

void keel_names_move(KeelNames *names, const void *from, void *to) {
    const KeelInnerName *filed = keel_map_find(&names->by_object, from);
    if (filed) {
        KeelInnerName inner = *filed;
        bool holds_name = find_inner(names, inner.outer, inner.name) == from;
        forget(names, from);
        if (holds_name) {
            file(names, to, inner);
        }
    }
}

void keel_names_free(KeelNames *names) {
    keel_map_free(&names->by_object);
    keel_map_free(&names->by_name);
}

static KeelName generate_name(KeelNames *names, const KeelType *type) {
    enum {
        MAX_CLASS_LENGTH = KEEL_NAME_MAX_LENGTH - sizeof "_18446744073709551615"
    };
    KeelString text = keel_string_format("%.*s_%llu", MAX_CLASS_LENGTH, type->name,
                                         (unsigned long long)++names->generated);
    KeelName name = keel_name(text.chars);
    keel_string_free(&text);
    return name;
}

KeelName keel_object_name(const void *object) {
    KeelHeap *heap = keel_heap_to_change(object, __func__);
    KeelName name = keel_names_peek(&heap->names, object);
    if (keel_name_is_none(name) && !keel_heap_is_dead(heap, object)) {
        do {
            name = generate_name(&heap->names, keel_object_type(object));
        } while (!give_name(&heap->names, object, name));
    }
    return name;
}

bool keel_object_rename(void *object, const char *name, KeelError *error) {
    KeelHeap *heap = keel_heap_to_change(object, __func__);
    const char *class_name = keel_object_type(object)->name;
    if (!keel_object_is_valid(object)) {
        return keel_fail(error, KEEL_ERROR_INVALID, "this %s has been destroyed", class_name);
    }
    if (!name || !*name || strchr(name, '/')) {
        return keel_fail(error, KEEL_ERROR_INVALID,
                         "\"%s\" cannot name this %s: a name is not empty and has no '/'",
                         name ? name : "", class_name);
    }
    KeelName parsed;
    return keel_name_parse(name, strlen(name), &parsed, error) &&
           (give_name(&heap->names, object, parsed) ||
            keel_fail(error, KEEL_ERROR_DUPLICATE,
                      "another object in the outer of this %s is already named \"%s\"", class_name,
                      name));
}

KeelString keel_object_path(const void *object) {
    const KeelHeap *heap = keel_heap_to_change(object, __func__);
    KEEL_ARRAY(const void *) lineage = {0};
    for (; object != heap->root; object = keel_object_outer(object)) {
        keel_array_add(&lineage, object);
    }
    KeelString path = keel_string(lineage.count == 0 ? "/" : "");
    while (lineage.count > 0) {
        KeelName name = keel_object_name(keel_array_pop(&lineage));
        keel_string_append_format(&path, "/%s", keel_name_chars(name));
    }
    keel_array_free(&lineage);
    return path;
}

void *keel_object_find(const void *outer, const char *path) {
    const KeelHeap *heap = keel_heap_to_change(outer, __func__);
    if (!path || !*path) {
        return NULL;
    }
    void *object = *path == '/' ? heap->root : (void *)outer;
    for (path += *path == '/'; object && *path; path += *path == '/') {
        size_t length = strcspn(path, "/");
        object = find_inner(&heap->names, object, keel_name_find_from(path, length));
        path += length;
    }
    return keel_object_is_valid(object) ? object : NULL;
}
