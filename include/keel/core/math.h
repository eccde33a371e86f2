/// Functions that give the same bits on every processor, which those of libm do not.
///
/// Each result is less than one unit in the last place from the true value, for any argument.
/// They treat zeros, infinities and NaN as C's do, never set `errno`, and run on any thread.
/// `sqrt`, `floor`, `fabs` and `fmod` are already the same everywhere, so use C's.
#pragma once

#include <keel/core/base.h>

KEEL_BEGIN_DECLARATIONS

/// The double nearest to pi.
#define KEEL_PI 3.14159265358979323846

/// The sine of an angle in radians.
KEEL_API double keel_math_sin(double angle);
/// The cosine of an angle in radians.
KEEL_API double keel_math_cos(double angle);
/// The angle of the point (x, y), from -pi to pi.
KEEL_API double keel_math_atan2(double y, double x);
/// e to the power `x`.
KEEL_API double keel_math_exp(double x);
/// The natural logarithm.
KEEL_API double keel_math_log(double x);
/// `base` to the power `exponent`.
KEEL_API double keel_math_pow(double base, double exponent);

KEEL_END_DECLARATIONS
