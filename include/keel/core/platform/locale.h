/// Keeps other libraries, which print and read numbers through the C library, from the locale.
#pragma once

#include <keel/core/base.h>

KEEL_BEGIN_DECLARATIONS

/// A thread's locale.
typedef struct KeelLocale KeelLocale;

/// Puts the calling thread in the C locale, and gives the one that it had.
KEEL_API KeelLocale *keel_locale_suspend(void);

/// Gives the calling thread back what `keel_locale_suspend` returned.
KEEL_API void keel_locale_resume(KeelLocale *locale);

KEEL_END_DECLARATIONS
