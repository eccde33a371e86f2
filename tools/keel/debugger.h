/// Hands a run over to gdb.
#pragma once

#include "options.h"

/// Becomes gdb, ready to run the same command without `--debugger`. It returns only on failure.
bool debugger_start(const Options *options, KeelError *error);
