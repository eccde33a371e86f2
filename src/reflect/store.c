#include "reflect/store.h"

#include <keel/core/memory.h>

#include <string.h>

void *keel_store_array(KeelStore *store, size_t count, KeelLayout layout) {
    void *block = keel_alloc_array(count, layout.size, layout.alignment);
    keel_array_add(store, block);
    return block;
}

const char *keel_store_text(KeelStore *store, const char *text) {
    if (!text) {
        return NULL;
    }
    size_t size = strlen(text) + 1;
    return memcpy(KEEL_STORE_NEW(store, char, size), text, size);
}

static const char *const *store_names(KeelStore *store, const char *const *names) {
    size_t count = 0;
    while (names[count]) {
        count++;
    }
    const char **copy = KEEL_STORE_NEW(store, const char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        copy[i] = keel_store_text(store, names[i]);
    }
    return copy;
}

static const KeelMeta *store_meta(KeelStore *store, const KeelMeta *meta) {
    size_t count = 0;
    while (meta[count].key) {
        count++;
    }
    KeelMeta *copy = KEEL_STORE_NEW(store, KeelMeta, count + 1);
    for (size_t i = 0; i < count; i++) {
        copy[i].key = keel_store_text(store, meta[i].key);
        copy[i].value = keel_store_text(store, meta[i].value);
    }
    return copy;
}

KeelNotes keel_store_notes(KeelStore *store, const KeelNotes *notes) {
    return (KeelNotes){
        .doc = keel_store_text(store, notes->doc),
        .was = notes->was ? store_names(store, notes->was) : NULL,
        .meta = notes->meta ? store_meta(store, notes->meta) : NULL,
        .place = {keel_store_text(store, notes->place.file), notes->place.line,
                  notes->place.column},
    };
}

void keel_store_free(KeelStore *store) {
    for (size_t i = 0; i < store->count; i++) {
        keel_free(store->items[i]);
    }
    keel_array_free(store);
}
