/// Finds the texts of a project's content, and those that are its types' defaults.
#pragma once

#include <keel/core/map.h>
#include <keel/core/text.h>
#include <keel/module/modules.h>

/// One message, and where it is used.
typedef struct FoundText {
    KeelText text;
    KeelString place; ///< The first, as `content/items.json:4`; empty if it is outside the project.
} FoundText;

/// By `keel_text_message`, in the order of finding.
typedef KEEL_MAP(KeelString, FoundText) FoundTexts;

/// It fails, and logs why, if the content does not load. Free zeroed `found` either way.
bool content_texts_find(const KeelProject *project, const KeelModules *modules, FoundTexts *found);

void found_texts_free(FoundTexts *found);

/// The part of `path` inside the project's folder, or null if it lies outside.
const char *path_within_project(const KeelProject *project, const char *path);
