/// `keel lua repl`: lines from standard input, run on a living world.
#pragma once

#include "script.h"

/// Runs until the input ends or the game quits. In real time, frames pass while it waits for a
/// line; otherwise only while a line waits for them. False if a script has failed.
bool script_run_console(KeelEngine *engine, bool is_in_real_time);
