/// What `keel reflect` shows, for people and for programs.
#pragma once

#include <keel/mass/processor.h>
#include <keel/module/modules.h>

/// Some types and functions, each sorted by name.
typedef struct Reflection {
    KEEL_ARRAY(const KeelType *) types;
    KEEL_ARRAY(const KeelFunction *) functions;
} Reflection;

/// Fills zeroed `reflection` with what `modules` declare, or with `type_name` and its functions if
/// that is not null. It fails, with nothing to free, if there is no such type.
bool reflection_select(const KeelModules *modules, const char *type_name, Reflection *reflection,
                       KeelError *error);

void reflection_free(Reflection *reflection);

/// The listing, for the caller to free.
KeelString reflection_text(const Reflection *reflection);
KeelString reflection_json(const Reflection *reflection);

// The rest is what both listings are made from.

/// An option of a marker, such as `transient` or `without = Dead`.
typedef struct MarkerOption {
    const char *name;
    const char *value; ///< Null for one that takes none.
} MarkerOption;

/// Options in a fixed order. Those that repeat are neighbours.
typedef KEEL_ARRAY(MarkerOption) MarkerOptions;

/// A parameter of any sort of function.
typedef struct Parameter {
    const char *name;
    const char *type;
    KeelPassing passing;
} Parameter;

typedef KEEL_ARRAY(Parameter) Parameters;

/// "struct", "class", "enum" or "builtin".
const char *reflection_kind_name(const KeelType *type);
const char *reflection_role_name(const KeelFunction *function);

/// The caller frees each of these lists.
MarkerOptions reflection_type_options(const KeelType *type);
MarkerOptions reflection_property_options(const KeelProperty *property);
MarkerOptions reflection_function_options(const KeelFunction *function);
Parameters reflection_parameters(const KeelFunction *function);

/// A property's `default`, `min` and `max`, in that order. The data of one that it lacks is null.
typedef struct PropertyValues {
    struct {
        const char *name;
        KeelValue value;
    } items[3];
} PropertyValues;

PropertyValues reflection_property_values(const KeelType *type, const KeelProperty *property);
