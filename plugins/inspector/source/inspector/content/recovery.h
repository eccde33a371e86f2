/// Copies of the unsaved drafts in `content/.drafts`, so that they outlive the process.
///
/// Beside each lies `NAME.base`: the file as the draft found it, unless the file is new.
#pragma once

#include "content/draft.h"

/// Brings the copy up to date after a change of the draft. A failure is logged.
void recovery_keep(const Drafts *drafts, Draft *draft);

/// Removes the copy, unless another process has replaced it with its own.
void recovery_drop(const Drafts *drafts, Draft *draft);

/// Begins a draft from each copy.
void recovery_restore(Drafts *drafts);
