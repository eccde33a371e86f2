// The library that process_test.c loads.
#include <keel/core/base.h>

KEEL_API int answer(void) {
    return 42;
}
