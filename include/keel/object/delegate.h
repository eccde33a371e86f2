/// Delegates: calls to reflected functions that are chosen at run time.
///
/// A binding is a weak object and a function of its class, or a plain function. It keeps nothing
/// alive, survives a reload, and lapses when its object or its module goes. It is neither saved nor
/// hashed, and the delegates of a cloned object start unbound. Use them on the heap's thread.
///
/// A function takes its object, if it has one, and then `const Event *` or nothing. The macros that
/// bind refuse any other at compile time in C; every call checks again.
#pragma once

#include <keel/core/array.h>
#include <keel/object/object.h>

KEEL_BEGIN_DECLARATIONS

/// One binding, of any signature. Zeroed, it is unbound. It owns no memory.
KEEL_STRUCT()
typedef struct KeelDelegate {
    KEEL_PROPERTY(transient, hidden)
    KeelWeakObject object;
    KEEL_PROPERTY(ignore)
    const KeelFunction *function;
} KeelDelegate;

/// Any number of bindings, of any signature. Zeroed, it has none. Outside a reflected value, free
/// it with `keel_multicast_clear`.
KEEL_STRUCT()
typedef struct KeelMulticast {
    KEEL_PROPERTY(transient, hidden)
    KEEL_ARRAY(KeelDelegate) listeners;
    /// Without it `listeners` counts as empty, which is how a clone loses them.
    KEEL_PROPERTY(ignore)
    bool is_bound;
} KeelMulticast;

/// The type of a delegate that takes an `Event` and returns a `Result`. Either may be `void`.
#define KEEL_DELEGATE(Result, Event)                                                               \
    union {                                                                                        \
        KeelDelegate delegate;                                                                     \
        const Event *event;                                                                        \
        KEEL_TYPEOF(Result) * result;                                                              \
    }

/// The type of a multicast delegate whose listeners take an `Event`, which may be `void`.
#define KEEL_MULTICAST(Event)                                                                      \
    union {                                                                                        \
        KeelMulticast multicast;                                                                   \
        const Event *event;                                                                        \
    }

/// Binds a marked function of the object's class, in place of any other.
#define keel_delegate_bind(field, object, function)                                                \
    (KEEL_CHECK_METHOD(KEEL_TYPEOF(*(field)->result), field, object, function),                    \
     (void)((field)->delegate = keel_delegate_to_method(object, #function)))

/// Binds a marked function that has no object, in place of any other.
#define keel_delegate_bind_function(field, function)                                               \
    (KEEL_CHECK_FUNCTION(KEEL_TYPEOF(*(field)->result), field, function),                          \
     (void)((field)->delegate = keel_delegate_to_function(#function)))

/// Leaves the delegate unbound.
#define keel_delegate_unbind(field) ((void)((field)->delegate.function = NULL))

/// Whether a call would reach a function.
#define keel_delegate_is_bound(field) keel_delegate_is_bound_raw(&(field)->delegate)

/// Calls the function with a `KeelValue` and a `KeelResult`. False, with the result left alone, if
/// it is unbound or has another signature; the latter is logged as an error.
#define keel_delegate_call(field, event, result)                                                   \
    keel_delegate_call_raw(&(field)->delegate, event, result)

/// Adds a marked function of the object's class as the last listener. False if it already listens.
#define keel_multicast_add(field, object, function)                                                \
    (KEEL_CHECK_METHOD(void, field, object, function),                                             \
     keel_multicast_add_raw(&(field)->multicast, keel_delegate_to_method(object, #function)))

/// The same, for a marked function that has no object.
#define keel_multicast_add_function(field, function)                                               \
    (KEEL_CHECK_FUNCTION(void, field, function),                                                   \
     keel_multicast_add_raw(&(field)->multicast, keel_delegate_to_function(#function)))

/// Removes a listener. False if it was none.
#define keel_multicast_remove(field, object, function)                                             \
    keel_multicast_remove_raw(&(field)->multicast, keel_delegate_to_method(object, #function))

/// The same, for a function that has no object.
#define keel_multicast_remove_function(field, function)                                            \
    keel_multicast_remove_raw(&(field)->multicast, keel_delegate_to_function(#function))

/// Removes all the listeners and frees their memory.
#define keel_multicast_clear(field) keel_multicast_clear_raw(&(field)->multicast)

/// How many listeners a broadcast would reach.
#define keel_multicast_count(field) keel_multicast_count_raw(&(field)->multicast)

/// Calls the listeners, in the order of adding, with a `T` made from initialisers:
/// `keel_broadcast(&door->opened, Opened, .by = player)`. With no listener it is not even made.
///
/// A listener may do anything to the delegate, even move or free it. One that is removed or
/// destroyed before its turn is skipped; one that is added waits for the next broadcast.
#define keel_broadcast(field, T, ...)                                                              \
    ((void)sizeof((field)->event == (const T *)NULL),                                              \
     keel_broadcast_value(field, KEEL_VALUE(T, __VA_ARGS__)))

/// The same with a `KeelValue`, which is `KEEL_NO_VALUE` for a `KEEL_MULTICAST(void)`.
#define keel_broadcast_value(field, value)                                                         \
    ((field)->multicast.is_bound ? keel_broadcast_raw(&(field)->multicast, value) : (void)0)

/// What a delegate passes and expects. Null stands for `void`.
typedef struct KeelSignature {
    const KeelType *event, *result;
} KeelSignature;

/// Binds a function that is chosen at run time; `object` is null for a plain one. Here the event
/// may also be taken by value. If the function does not suit the object or the signature, it
/// returns false, fills `error`, which may be null, and leaves `delegate` alone.
KEEL_API bool keel_delegate_bind_raw(KeelDelegate *delegate, KeelSignature signature,
                                     const void *object, const KeelFunction *function,
                                     KeelError *error);

/// A binding of the function of that name in the object's class. Panics if there is none.
KEEL_API KeelDelegate keel_delegate_to_method(const void *object, const char *function);

/// A binding of the plain function that `keel_function_find` gives. Panics if there is none.
KEEL_API KeelDelegate keel_delegate_to_function(const char *function);

/// The base of objects that answer delegates of any signature, as scripts and tools need.
KEEL_CLASS(abstract)
typedef struct KeelListener {
    KeelObject base;
} KeelListener;

/// One call of a delegate. All of it is borrowed.
typedef struct KeelListenerCall {
    KeelValue event;
    KeelResult result; ///< Its data is zeroed, or null if no result is wanted.
} KeelListenerCall;

/// Override it to answer the delegates that the listener is bound to.
KEEL_FUNCTION(virtual, hidden)
KEEL_API void keel_listener_call(KeelListener *listener, const KeelListenerCall *call);

/// A binding of the listener, which suits every delegate.
KEEL_API KeelDelegate keel_delegate_to_listener(const KeelListener *listener);

/// `keel_delegate_is_bound` for any delegate.
KEEL_API bool keel_delegate_is_bound_raw(const KeelDelegate *delegate);

/// `keel_delegate_call` for any delegate.
KEEL_API bool keel_delegate_call_raw(const KeelDelegate *delegate, KeelValue event,
                                     KeelResult result);

/// `keel_multicast_add` for any multicast delegate. False also if `listener` is unbound.
KEEL_API bool keel_multicast_add_raw(KeelMulticast *multicast, KeelDelegate listener);

/// `keel_multicast_remove` for any multicast delegate.
KEEL_API bool keel_multicast_remove_raw(KeelMulticast *multicast, KeelDelegate listener);

/// `keel_multicast_clear` for any multicast delegate.
KEEL_API void keel_multicast_clear_raw(KeelMulticast *multicast);

/// `keel_multicast_count` for any multicast delegate.
KEEL_API size_t keel_multicast_count_raw(const KeelMulticast *multicast);

/// `keel_broadcast_value` for any multicast delegate.
KEEL_API void keel_broadcast_raw(const KeelMulticast *multicast, KeelValue event);

KEEL_END_DECLARATIONS

// clang-format off
#ifdef __cplusplus
#define KEEL_CHECK_METHOD(Result, field, object, function) (void)sizeof(&function)
#define KEEL_CHECK_FUNCTION(Result, field, function) (void)sizeof(&function)
#else
/// Private: compiles only if the function suits the object and the delegate.
#define KEEL_CHECK_METHOD(Result, field, object, function)                                         \
    KEEL_CHECK_SIGNATURE(function, _Generic(&function,                                             \
        Result (*)(KEEL_TYPEOF(&*(object)), KEEL_TYPEOF((field)->event)): 1,                       \
        Result (*)(KEEL_TYPEOF(&*(object))): 1,                                                    \
        default: _Generic(&function,                                                               \
            Result (*)(const KEEL_TYPEOF(*(object)) *, KEEL_TYPEOF((field)->event)): 1,            \
            Result (*)(const KEEL_TYPEOF(*(object)) *): 1,                                         \
            default: 0)))

/// Private: compiles only if the function suits the delegate.
#define KEEL_CHECK_FUNCTION(Result, field, function)                                               \
    KEEL_CHECK_SIGNATURE(function, _Generic(&function,                                             \
        Result (*)(KEEL_TYPEOF((field)->event)): 1,                                                \
        Result (*)(void): 1,                                                                       \
        default: 0))

/// Private: a static assertion that is an expression.
#define KEEL_CHECK_SIGNATURE(function, suits)                                                      \
    (void)sizeof(struct {                                                                          \
        _Static_assert(suits, #function " does not suit this delegate: it must take the object, "  \
                       "if one is bound, and then a const pointer to the event or nothing");       \
        int unused;                                                                                \
    })
#endif
// clang-format on

#include <keel/object/delegate.gen.h>
