/// Applies one edit to a live value.
#pragma once

#include "live/target.h"
#include "values/edit.h"

/// Applies the whole edit or nothing, and adds to `inverses` the JSON of one that takes it back.
bool apply_edit(Request *request, const Target *target, const Edit *edit, Access access,
                KeelStrings *inverses);
