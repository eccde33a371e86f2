/// The names of a heap's objects. Most objects never get one, so they are kept apart.
#pragma once

#include <keel/core/map.h>
#include <keel/core/name.h>

typedef struct KeelHeap KeelHeap;

/// A name in an outer. It is a key, so it has no padding.
typedef struct KeelInnerName {
    const void *outer;
    KeelName name;
    uint32_t zero;
} KeelInnerName;

typedef struct KeelNames {
    KEEL_MAP(const void *, KeelInnerName) by_object;
    KEEL_MAP(KeelInnerName, void *) by_name;
    uint64_t generated;
} KeelNames;

/// The object's name; None if it has not needed one yet.
KeelName keel_names_peek(const KeelNames *names, const void *object);

/// Forgets dead objects, and files anew those whose outer has changed. One whose name is taken
/// there loses it.
void keel_names_refresh(KeelNames *names, const KeelHeap *heap);

/// Lets an object that has moved keep its name.
void keel_names_move(KeelNames *names, const void *from, void *to);

void keel_names_free(KeelNames *names);
