/// A display of the test's own (Xvfb), with real key and mouse input (xdotool).
#pragma once

#include "support/program.h"

/// Starts a display of 1280 x 720 pixels, unless it runs already, and points `DISPLAY` and SDL at
/// it, for this program and those that it starts. It ends with this program.
void test_display_start(void);

/// Waits for a visible window whose title matches the regular expression, and gives it the keys.
/// Returns its id, for xdotool's `--window`. Another thread or program must keep the window going.
const char *test_display_focus(const char *title);

/// Runs xdotool on that display: `test_input("key", "space")`.
#define test_input(...) (test_display_start(), assert_exits(0, "xdotool", __VA_ARGS__))
