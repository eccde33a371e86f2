// Uses of smart pointers that must not compile. Each test defines one of the names.
#include <keel/core/pointer.h>

typedef KEEL_SHARED_PTR(float) SharedFloat;
typedef KEEL_SHARED_REF(int) Reference;
typedef KEEL_WEAK_PTR(int) Weak;
typedef KEEL_UNIQUE_PTR(int) Unique;

extern Reference reference;
extern Weak weak;
extern Unique unique;

void misuse(void) {
#if defined(reference_has_no_reset)
    keel_shared_reset(&reference);
#elif defined(reference_has_no_validity_test)
    (void)keel_shared_is_valid(&reference);
#elif defined(weak_gives_no_access)
    *weak.object = 1;
#elif defined(unique_has_no_copy)
    (void)keel_shared_copy(&unique);
#elif defined(pin_keeps_the_type)
    (void)keel_weak_pin(SharedFloat, &weak);
#endif
}
