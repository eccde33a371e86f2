/// Loads the content that a project names.
#pragma once

#include "engine/engine_state.h"

#include <keel/serial/content.h>

/// The engine's project as its descriptors are now, for the caller to free; null on failure.
KeelProject *keel_project_reopen(const Engine *state, KeelErrors *errors);

/// `keel_content_load` with the folders and defaults of `project`, which may be null.
bool keel_project_load_content(const KeelProject *project, const KeelStrings *settings,
                               KeelContentDesc desc, KeelErrors *errors);
