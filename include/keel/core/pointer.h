/// Smart pointers, for plain structs that are not managed objects. Name each type that you use:
///
///     typedef KEEL_SHARED_PTR(Sound) SoundPtr;
///     SoundPtr sound = keel_shared_make(SoundPtr, NULL);
///     sound.object->volume = 1;
///     keel_shared_reset(&sound);
///
/// Read `object` directly; the other members are private. Assigning a pointer, or adding it to a
/// container, moves it, so only one of the two may be reset. A zeroed pointer is null.
///
/// A macro takes the type that it gives (`Pointer`, `Weak`), or the address of the pointer that it
/// works on. Each argument is evaluated once. A `desc` is a `const KeelPointerDesc *` or null.
#pragma once

#include <keel/core/pointer_raw.h>

/// The type of a pointer that may be null, and shares its object: the last owner destroys it.
#define KEEL_SHARED_PTR(T)                                                                         \
    union {                                                                                        \
        KeelSharedPointer strong, nullable;                                                        \
        T *object;                                                                                 \
        char kind[KEEL_SHARED_MAY_BE_NULL];                                                        \
    }

/// The type of a shared pointer that is never null. Whatever would make a null one panics.
#define KEEL_SHARED_REF(T)                                                                         \
    union {                                                                                        \
        KeelSharedPointer strong, never_null;                                                      \
        T *object;                                                                                 \
        char kind[KEEL_SHARED_NEVER_NULL];                                                         \
    }

/// The type of a pointer that neither keeps a shared object alive nor gives access to it.
#define KEEL_WEAK_PTR(T)                                                                           \
    union {                                                                                        \
        KeelWeakPointer weak;                                                                      \
        T **type;                                                                                  \
    }

/// The type of an object's only owner. It can be moved, and nothing copies it.
#define KEEL_UNIQUE_PTR(T)                                                                         \
    union {                                                                                        \
        KeelUniquePointer unique;                                                                  \
        T *object;                                                                                 \
    }

/// `(Pointer, desc)`: a shared pointer or reference to a new, zeroed object, in one allocation.
#define keel_shared_make(Pointer, ...)                                                             \
    KEEL_SHARED_FROM(Pointer, keel_shared_make_raw(KEEL_POINTEE_LAYOUT(Pointer), __VA_ARGS__),     \
                     "keel_shared_make")

/// `(Pointer, object, desc)`: an owner for an object that has none yet. A managed object panics.
#define keel_shared_adopt(Pointer, object, ...)                                                    \
    KEEL_SHARED_FROM(Pointer, keel_shared_adopt_raw(KEEL_POINTEE(Pointer, object), __VA_ARGS__),   \
                     "keel_shared_adopt")

/// One more owner of the same object, of the same type.
#define keel_shared_copy(pointer)                                                                  \
    KEEL_SHARED_FROM(KEEL_TYPEOF(*(pointer)), keel_shared_copy_raw((pointer)->strong),             \
                     "keel_shared_copy")

/// One more owner, of another type: a reference from a pointer, or a pointer from a reference.
#define keel_shared_as(Pointer, pointer)                                                           \
    (KEEL_POINTEE_CHECK(Pointer, (pointer)->object),                                               \
     KEEL_SHARED_FROM(Pointer, keel_shared_copy_raw((pointer)->strong), "keel_shared_as"))

/// One more owner of `object`, found from the object alone; null while it is being destroyed.
/// It panics unless the object was made or adopted with `KeelPointerDesc.self`.
#define keel_shared_from_this(Pointer, object)                                                     \
    KEEL_SHARED_FROM(Pointer,                                                                      \
                     keel_shared_from_this_raw(KEEL_POINTEE(Pointer, object),                      \
                                               KEEL_SHARED_SELF(KEEL_TYPEOF(*(object)))),          \
                     "keel_shared_from_this")

/// What `KeelPointerDesc.self` must be for a `T`, which has a member `KeelSharedSelf shared_self`.
#define KEEL_SHARED_SELF(T) (offsetof(T, shared_self.owner) + 1)

/// Whether a shared pointer has an object.
#define keel_shared_is_valid(pointer) ((pointer)->nullable.object != NULL)

/// How many shared pointers and references own the object; 0 for a null pointer.
#define keel_shared_count(pointer) keel_shared_count_raw((pointer)->strong.block)

/// Makes a shared pointer null. If it was the last owner, the object is destroyed, on this thread.
#define keel_shared_reset(pointer) keel_shared_reset_raw(&(pointer)->nullable)

/// Ends the life of a shared reference, which must not be used again.
#define keel_shared_ref_free(reference) keel_shared_reset_raw(&(reference)->never_null)

/// A weak pointer to the object of a shared pointer or reference.
#define keel_weak_make(Weak, pointer)                                                              \
    ((void)sizeof(*((Weak *)0)->type = (pointer)->object),                                         \
     KEEL_LITERAL(Weak, keel_weak_make_raw((pointer)->strong)))

/// One more weak pointer to the same object.
#define keel_weak_copy(pointer)                                                                    \
    KEEL_LITERAL(KEEL_TYPEOF(*(pointer)), keel_weak_make_raw((pointer)->weak.target))

/// A shared pointer to a weak pointer's object, or a null one if the object is gone.
#define keel_weak_pin(Pointer, pointer)                                                            \
    (KEEL_POINTEE_CHECK(Pointer, *(pointer)->type),                                                \
     KEEL_SHARED_FROM(Pointer, keel_weak_pin_raw((pointer)->weak), "keel_weak_pin"))

/// Whether the object is gone, or there never was one.
#define keel_weak_is_expired(pointer) (keel_shared_count_raw((pointer)->weak.target.block) == 0)

/// Makes a weak pointer null. An expired one needs this too: it holds the memory of the counts.
#define keel_weak_reset(pointer) keel_weak_reset_raw(&(pointer)->weak)

/// `(Pointer, desc)`: a unique pointer to a new, zeroed object.
#define keel_unique_make(Pointer, ...)                                                             \
    KEEL_LITERAL(Pointer, keel_unique_make_raw(KEEL_POINTEE_LAYOUT(Pointer), __VA_ARGS__))

/// `(Pointer, object, desc)`: the owner of an object that has none yet. A managed object panics.
#define keel_unique_adopt(Pointer, object, ...)                                                    \
    KEEL_LITERAL(Pointer, keel_unique_adopt_raw(KEEL_POINTEE(Pointer, object), __VA_ARGS__))

/// Hands the object over to the result, and leaves `pointer` null.
#define keel_unique_move(pointer)                                                                  \
    KEEL_LITERAL(KEEL_TYPEOF(*(pointer)), keel_unique_move_raw(&(pointer)->unique))

/// Destroys the object, if there is one, and makes the pointer null.
#define keel_unique_reset(pointer) keel_unique_reset_raw(&(pointer)->unique)

/// Private: the size of `kind`, from which a macro learns whether to refuse null.
enum {
    KEEL_SHARED_MAY_BE_NULL = 1,
    KEEL_SHARED_NEVER_NULL
};

/// Private: a typed shared pointer or reference that takes over a `KeelSharedPointer`.
#define KEEL_SHARED_FROM(Pointer, raw, call)                                                       \
    KEEL_LITERAL(Pointer, keel_shared_checked(                                                     \
                              raw, sizeof(((Pointer *)0)->kind) == KEEL_SHARED_NEVER_NULL, call))
/// Private: has the compiler check that a `Pointer` could hold `address`, which is not evaluated.
#define KEEL_POINTEE_CHECK(Pointer, address) ((void)sizeof(((Pointer *)0)->object = (address)))
/// Private: `address`, after that check.
#define KEEL_POINTEE(Pointer, address) (KEEL_POINTEE_CHECK(Pointer, address), (void *)(address))
/// Private: the `KeelLayout` of what a `Pointer` points to.
#define KEEL_POINTEE_LAYOUT(Pointer) KEEL_LAYOUT(KEEL_TYPEOF(*((Pointer *)0)->object))
