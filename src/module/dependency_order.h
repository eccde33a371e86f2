/// Puts modules, or plugins, after what they depend on.
#pragma once

#include <keel/module/project.h>

/// A module or a plugin.
typedef struct Dependant {
    const char *name; ///< No other has it.
    const KeelMentions *depends;
} Dependant;

typedef KEEL_ARRAY(Dependant) Dependants;
typedef KEEL_ARRAY(size_t) DependencyOrder;

/// Every position in `dependants`, dependencies first and otherwise by name; the caller frees them.
///
/// A dependency that is not among them is ignored. Each cycle adds an error about these `things`.
DependencyOrder keel_dependency_order(const Dependants *dependants, const char *things,
                                      KeelErrors *errors);
