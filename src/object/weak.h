/// The slots behind a heap's weak handles.
#pragma once

#include <keel/core/array.h>
#include <keel/core/handles.h>
#include <keel/core/map.h>

typedef struct KeelHeap KeelHeap;

/// Handles outlive objects, so a slot is never freed, only used again in a new generation.
typedef struct KeelWeakTable {
    KEEL_MAP(const void *, KeelWeakSlot *) slots;
    KEEL_ARRAY(KeelWeakSlot *) spare;
} KeelWeakTable;

/// Makes the object's handles give null.
void keel_weak_table_clear(KeelWeakTable *table, const void *object);

/// Does so for every dead object.
void keel_weak_table_clear_dead(KeelWeakTable *table, const KeelHeap *heap);

/// Makes the handles of an object that has moved give its new address.
void keel_weak_table_move(KeelWeakTable *table, const void *from, void *to);

void keel_weak_table_free(KeelWeakTable *table);
