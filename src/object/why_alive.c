/// Searches breadth first from the roots, and then spells out the way to one object.
#include "object/roots.h"

#include <keel/object/collector.h>
#include <keel/reflect/any.h>

/// A map keeps the order of adding, so `holders` is also the queue of the search.
typedef struct Search {
    KeelReferences references;
    KEEL_MAP(void *, void *) holders; ///< Of each object reached; null for a root.
    void *holder;
} Search;

static void reach(void *context, void **reference) {
    Search *search = context;
    if (keel_object_is_valid(*reference) && !keel_map_contains(&search->holders, *reference)) {
        keel_map_add(&search->holders, *reference, search->holder);
    }
}

static void search_report(KeelReferences *references, const KeelType *type, void *values,
                          size_t count, const char *label) {
    (void)label;
    keel_report_visit(type, values, count, reach, references);
}

/// The outer that the object will have after the next collection.
static void *lasting_outer(const void *object) {
    void *outer = keel_object_outer(object);
    while (outer && keel_object_is_destroyed(outer)) {
        outer = keel_object_outer(outer);
    }
    return outer;
}

static void search_for(Search *search, KeelHeap *heap, void *wanted) {
    keel_heap_report_own_roots(heap, &search->references);
    keel_heap_report_referencers(heap, &search->references);
    for (size_t i = 0; i < search->holders.count && !keel_map_contains(&search->holders, wanted);
         i++) {
        void *holder = search->holder = search->holders.keys[i];
        keel_references_add_values(&search->references, keel_object_type(holder), holder, 1);
        keel_object_report_references(holder, &search->references);
        reach(search, &(void *){lasting_outer(holder)});
    }
}

static bool prepend_path(KeelString *path, const KeelType *type, const void *value,
                         const void *wanted);

static bool prepend_index(KeelString *path, const char *part, const KeelType *type,
                          const void *items, size_t count, const void *wanted) {
    for (size_t i = 0; type && i < count; i++) {
        if (prepend_path(path, type, (const char *)items + i * type->size, wanted)) {
            KeelString step = keel_string_format("%s[%zu]", part, i);
            keel_string_insert(path, 0, step.chars);
            keel_string_free(&step);
            return true;
        }
    }
    return false;
}

/// If the value holds a pointer to `wanted`, puts the way there, such as `.slots[2].item`, in
/// `path`.
static bool prepend_path(KeelString *path, const KeelType *type, const void *value,
                         const void *wanted) {
    if (!type || !(type->flags & KEEL_TYPE_HOLDS_OBJECTS)) {
        return false;
    }
    const KeelArray *array = value;
    const KeelMap *map = value;
    const KeelAny *any = value;
    switch (type->kind) {
    case KEEL_KIND_OBJECT_POINTER:
        return *(void *const *)value == wanted;
    case KEEL_KIND_ANY:
        return prepend_path(path, any->type, any->data, wanted);
    case KEEL_KIND_FIXED_ARRAY:
        return prepend_index(path, "", type->element, value, type->length, wanted);
    case KEEL_KIND_ARRAY:
        return prepend_index(path, "", type->element, array->items, array->count, wanted);
    case KEEL_KIND_SET:
    case KEEL_KIND_MAP:
        return prepend_index(path, ".keys", type->key, map->keys, map->count, wanted) ||
               prepend_index(path, ".values", type->element, map->values, map->count, wanted);
    default:
        for (size_t i = 0; i < type->property_count; i++) {
            const KeelProperty *field = &type->properties[i];
            if (prepend_path(path, field->type, (const char *)value + field->offset, wanted)) {
                keel_string_insert(path, 0, field->name);
                keel_string_insert(path, 0, ".");
                return true;
            }
        }
        return false;
    }
}

/// Finds the first report that holds `wanted`, and says in `text` what it was.
typedef struct Witness {
    KeelReferences references;
    const void *wanted;
    KeelString text;
} Witness;

static void witness_report(KeelReferences *references, const KeelType *type, void *values,
                           size_t count, const char *label) {
    Witness *witness = (Witness *)references;
    KeelString *text = &witness->text;
    for (size_t i = 0; i < count && text->length == 0; i++) {
        if (type ? prepend_path(text, type, (char *)values + i * type->size, witness->wanted)
                 : ((void **)values)[i] == witness->wanted) {
            keel_string_insert(text, 0, label + (*label == '&'));
            if (references->referencer) {
                keel_string_insert(text, 0, " reports ");
                keel_string_insert(text, 0, keel_string_chars(&references->referencer->name));
            }
        }
    }
}

static void append_link(KeelString *chain, KeelHeap *heap, void *holder, const void *object) {
    Witness witness = {{.take = witness_report}, object, {0}};
    const char *how = "";
    if (!holder) {
        keel_heap_report_own_roots(heap, &witness.references);
        keel_heap_report_referencers(heap, &witness.references);
    } else if (!prepend_path(&witness.text, keel_object_type(holder), holder, object)) {
        keel_object_report_references(holder, &witness.references);
        how = witness.text.length > 0 ? " reports " : " has the outer";
    }
    keel_string_append_format(chain, "%s%s%s -> %s", holder ? keel_object_type(holder)->name : "",
                              how, keel_string_chars(&witness.text),
                              keel_object_type(object)->name);
    KeelName name = keel_names_peek(&heap->names, object);
    if (!keel_name_is_none(name)) {
        keel_string_append_format(chain, " \"%s\"", keel_name_chars(name));
    }
    keel_string_append_char(chain, '\n');
    keel_string_free(&witness.text);
}

KeelString keel_object_why_alive(const void *object) {
    KeelHeap *heap = keel_heap_to_change(object, __func__);
    keel_heap_start_tracing(heap);
    Search search = {.references = {.take = search_report}};
    search_for(&search, heap, (void *)object);

    KeelObjects way = {0};
    for (void *step = (void *)object; keel_map_contains(&search.holders, step);
         step = *keel_map_find(&search.holders, step)) {
        keel_array_add(&way, step);
    }
    KeelString chain = {0};
    for (size_t i = way.count; i-- > 0;) {
        append_link(&chain, heap, i + 1 < way.count ? way.items[i + 1] : NULL, way.items[i]);
    }
    heap->is_tracing = false;
    keel_array_free(&way);
    keel_map_free(&search.holders);
    return chain;
}
