/// A locale that writes `1,5`, for tests of what must not depend on the locale.
#pragma once

#include <stdbool.h>

/// Switches the process to German, building the locale if it is not installed. If that is not
/// possible it says why and returns false, and the test should skip.
bool test_use_german_locale(void);
