/// The options of smart pointers, and the untyped functions under the macros of `pointer.h`.
#pragma once

#include <keel/core/array.h>
#include <keel/core/error.h>

KEEL_BEGIN_DECLARATIONS

/// One step in the end of an object's life.
typedef void KeelPointerFunction(void *object);

/// Options for a smart pointer. It is read only during the call that takes it.
typedef struct KeelPointerDesc {
    /// Frees what the object owns, but not the object.
    KeelPointerFunction *destroy;
    /// Then frees an adopted object itself. The default is `keel_free`.
    KeelPointerFunction *deallocate;
    /// Counts atomically, so that threads may copy, pin and reset their own pointers to one object.
    /// It guards neither the object nor a pointer variable that one thread changes.
    bool thread_safe;
    /// `KEEL_SHARED_SELF(T)` allows `keel_shared_from_this`.
    size_t self;
} KeelPointerDesc;

/// The counts that the pointers to one object share. Private, and here so that copies are inline.
typedef struct KeelSharedBlock {
    size_t strong;
    size_t weak; ///< The weak pointers, and one more until the object has been destroyed.
    KeelPointerDesc desc;
} KeelSharedBlock;

/// Any shared pointer or reference.
typedef struct KeelSharedPointer {
    void *object;
    KeelSharedBlock *block;
} KeelSharedPointer;

/// Any weak pointer.
typedef struct KeelWeakPointer {
    KeelSharedPointer target;
} KeelWeakPointer;

/// Any unique pointer.
typedef struct KeelUniquePointer {
    void *object;
    KeelPointerFunction *destroy, *deallocate;
} KeelUniquePointer;

/// Leads from an object back to its counts. Zero it before adoption, and never write it after.
typedef struct KeelSharedSelf {
    KeelSharedPointer owner;
} KeelSharedSelf;

/// `keel_shared_make` for any type.
KEEL_API KeelSharedPointer keel_shared_make_raw(KeelLayout layout, const KeelPointerDesc *desc);
/// `keel_shared_adopt` for any type. Null gives a null pointer.
KEEL_API KeelSharedPointer keel_shared_adopt_raw(void *object, const KeelPointerDesc *desc);
/// `keel_shared_from_this` for any type; `self` is its `KEEL_SHARED_SELF`.
KEEL_API KeelSharedPointer keel_shared_from_this_raw(void *object, size_t self);
/// `keel_weak_make` for any type.
KEEL_API KeelWeakPointer keel_weak_make_raw(KeelSharedPointer pointer);
/// `keel_weak_pin` for any type.
KEEL_API KeelSharedPointer keel_weak_pin_raw(KeelWeakPointer pointer);
/// `keel_weak_reset` for any type.
KEEL_API void keel_weak_reset_raw(KeelWeakPointer *pointer);
/// `keel_unique_make` for any type.
KEEL_API KeelUniquePointer keel_unique_make_raw(KeelLayout layout, const KeelPointerDesc *desc);
/// `keel_unique_adopt` for any type. Null gives a null pointer.
KEEL_API KeelUniquePointer keel_unique_adopt_raw(void *object, const KeelPointerDesc *desc);
/// `keel_unique_move` for any type.
KEEL_API KeelUniquePointer keel_unique_move_raw(KeelUniquePointer *pointer);
/// `keel_unique_reset` for any type.
KEEL_API void keel_unique_reset_raw(KeelUniquePointer *pointer);
/// Private: destroys an object whose strong count has reached 0.
KEEL_API void keel_shared_destroy(KeelSharedPointer last);

/// Private: adds one to a count of a block that the caller keeps alive.
KEEL_ALWAYS_INLINE void keel_shared_raise(const KeelSharedBlock *block, size_t *count) {
    if (block->desc.thread_safe) {
        __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
    } else {
        ++*count;
    }
}

/// Private: takes one from a count and gives the rest. Whoever gets 0 sees all the others' writes.
KEEL_ALWAYS_INLINE size_t keel_shared_lower(const KeelSharedBlock *block, size_t *count) {
    return block->desc.thread_safe ? __atomic_sub_fetch(count, 1, __ATOMIC_ACQ_REL) : --*count;
}

/// Private: gives `pointer`, or panics in the name of `call` if it is null and must not be.
KEEL_ALWAYS_INLINE KeelSharedPointer keel_shared_checked(KeelSharedPointer pointer, bool never_null,
                                                         const char *call) {
    KEEL_REQUIRE(pointer.object || !never_null,
                 "%s: a KEEL_SHARED_REF cannot be null; use a KEEL_SHARED_PTR", call);
    return pointer;
}

/// The strong count of a block, or 0 for null.
KEEL_INLINE size_t keel_shared_count_raw(const KeelSharedBlock *block) {
    if (!block) {
        return 0;
    }
    return block->desc.thread_safe ? __atomic_load_n(&block->strong, __ATOMIC_ACQUIRE)
                                   : block->strong;
}

/// `keel_shared_copy` for any type.
KEEL_INLINE KeelSharedPointer keel_shared_copy_raw(KeelSharedPointer pointer) {
    if (pointer.block) {
        keel_shared_raise(pointer.block, &pointer.block->strong);
    }
    return pointer;
}

/// `keel_shared_reset` for any type.
KEEL_INLINE void keel_shared_reset_raw(KeelSharedPointer *pointer) {
    // Emptied first, because the pointer may lie in what is about to be destroyed.
    KeelSharedPointer old = *pointer;
    pointer->object = NULL;
    pointer->block = NULL;
    if (old.block && keel_shared_lower(old.block, &old.block->strong) == 0) {
        keel_shared_destroy(old);
    }
}

KEEL_END_DECLARATIONS
