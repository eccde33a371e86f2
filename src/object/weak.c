#include "object/heap_state.h"

#include <keel/core/memory.h>
#include <keel/object/collector.h>

KeelWeakObject keel_object_weak(const void *object) {
    if (!keel_object_is_valid(object)) {
        return (KeelWeakObject){0};
    }
    KeelWeakTable *table = &keel_page_of(object)->heap->weak;
    KeelWeakSlot **slot = keel_map_find_or_add(&table->slots, object);
    if (!*slot) {
        *slot = table->spare.count > 0 ? keel_array_pop(&table->spare) : KEEL_NEW(KeelWeakSlot);
        (*slot)->object = (void *)object;
        (*slot)->generation++;
    }
    return (KeelWeakObject){*slot, (*slot)->generation};
}

void keel_weak_table_clear(KeelWeakTable *table, const void *object) {
    KeelWeakSlot **slot = keel_map_find(&table->slots, object);
    if (slot) {
        (*slot)->object = NULL;
        keel_array_add(&table->spare, *slot);
        keel_map_remove(&table->slots, object);
    }
}

void keel_weak_table_clear_dead(KeelWeakTable *table, const KeelHeap *heap) {
    // Backwards, because a removal moves the last pair into the gap.
    for (size_t i = table->slots.count; i-- > 0;) {
        if (keel_heap_is_dead(heap, table->slots.keys[i])) {
            keel_weak_table_clear(table, table->slots.keys[i]);
        }
    }
}

void keel_weak_table_move(KeelWeakTable *table, const void *from, void *to) {
    KeelWeakSlot **found = keel_map_find(&table->slots, from);
    if (found) {
        KeelWeakSlot *slot = *found;
        slot->object = to;
        keel_map_remove(&table->slots, from);
        keel_map_add(&table->slots, to, slot);
    }
}

void keel_weak_table_free(KeelWeakTable *table) {
    for (size_t i = 0; i < table->slots.count; i++) {
        keel_free(table->slots.values[i]);
    }
    for (size_t i = 0; i < table->spare.count; i++) {
        keel_free(table->spare.items[i]);
    }
    keel_map_free(&table->slots);
    keel_array_free(&table->spare);
}
