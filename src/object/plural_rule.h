/// Works out gettext's plural rules, which are C expressions in `n`.
#pragma once

#include <keel/core/base.h>

/// Null if `form` was filled; otherwise what is wrong with the rule, which is never freed.
const char *keel_plural_rule_apply(const char *rule, uint64_t count, uint64_t *form);
