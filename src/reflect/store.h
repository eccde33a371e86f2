/// Memory that is handed out piece by piece and freed all at once.
#pragma once

#include <keel/core/array.h>
#include <keel/reflect/type.h>

typedef KEEL_ARRAY(void *) KeelStore;

/// `count` zeroed elements.
void *keel_store_array(KeelStore *store, size_t count, KeelLayout layout);

#define KEEL_STORE_NEW(store, T, count) ((T *)keel_store_array(store, count, KEEL_LAYOUT(T)))

/// A copy of `text`; null for null.
const char *keel_store_text(KeelStore *store, const char *text);

/// A deep copy.
KeelNotes keel_store_notes(KeelStore *store, const KeelNotes *notes);

void keel_store_free(KeelStore *store);
