/// Versions of plugins, and what others require of them.
#pragma once

#include <keel/core/base.h>

/// Whether `text` is one to three numbers with dots between.
bool keel_version_is_valid(const char *text);

/// Whether `text` is one or more terms, with " " or ", " between. A term is a version after
/// one of `^`, `=`, `<`, `<=`, `>` and `>=`, or alone, which means `^`.
bool keel_requirement_is_valid(const char *text);

/// Whether a valid version meets every term of a valid requirement.
///
/// Missing numbers count as 0. `^` admits a later version, unless it differs at or before the first
/// number of the term that is not 0.
bool keel_version_meets(const char *version, const char *requirement);
