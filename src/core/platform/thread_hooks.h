/// What process-wide state needs to know about threads and processes that come and go.
#pragma once

#include <keel/core/base.h>

/// Has functions, any of which may be null, run around every `fork`. Only the forking thread
/// lives on in the child, so a lock that another thread held would stay locked for ever.
void keel_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

/// Work for the end of a thread.
typedef struct KeelThreadExit {
    void (*run)(struct KeelThreadExit *self);
} KeelThreadExit;

/// Has `hook` run when the calling thread ends, whoever started it. A thread has one such hook.
/// Returns false if the system has no room for it.
bool keel_on_thread_exit(KeelThreadExit *hook);

/// Tells the processor that this is a loop that waits for another thread.
KEEL_INLINE void keel_spin_pause(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}
