/// What one file declares: all that the readers find and the writers need.
#pragma once

#include "marker.h"

#include <keel/reflect/function.h>

typedef struct Notes {
    const char *doc;      ///< Or null.
    const Marker *marker; ///< For `was` and `meta`; or null.
    KeelPlace place;
} Notes;

typedef enum ConstantForm {
    CONSTANT_INTEGER, ///< It must fit exactly.
    CONSTANT_REAL,    ///< It is rounded to fit.
    CONSTANT_TEXT,
    CONSTANT_INITIALIZER,
} ConstantForm;

/// A default or a bound: an expression for the compiler to work out.
typedef struct Constant {
    const Option *option; ///< Null if there is none.
    ConstantForm form;
    const char *c_type;
} Constant;

typedef struct Field {
    const char *name;
    const char *type; ///< Its name in the registry; null if it is ignored.
    const char *flags;
    const char *event, *result; ///< Of a delegate.
    Constant initial, minimum, maximum;
    Notes notes;
} Field;

typedef struct EnumValue {
    const char *name;
    Notes notes;
} EnumValue;

typedef struct Type {
    const char *name;
    const char *c_type;
    KeelTypeKind kind;
    const char *flags;
    bool tag, foreign;
    const char *parent;
    KEEL_ARRAY(Field) fields;
    KEEL_ARRAY(Field) inherited_defaults;
    KEEL_ARRAY(EnumValue) values;
    Notes notes;
} Type;

/// A parameter or a result of a reflected function.
typedef struct Parameter {
    const char *name;
    const char *c_type;
    const char *type; ///< Its name in the registry, or null.
    KeelPassing passing;
    bool c_string; ///< A `const char *`, which travels as a `KeelString`.
} Parameter;

typedef enum ArgumentKind {
    ARGUMENT_FRAGMENT,
    ARGUMENT_CHUNK_FRAGMENT,
    ARGUMENT_SHARED_FRAGMENT,
    ARGUMENT_SUBSYSTEM,
    ARGUMENT_EVENT,
    ARGUMENT_ENTITY,
    ARGUMENT_FRAME,
    ARGUMENT_WORLD,
    ARGUMENT_RANDOM,
    ARGUMENT_COMMANDS,
    ARGUMENT_CAUSE,
    ARGUMENT_SIGNALS,
} ArgumentKind;

/// A parameter of a processor or an observer.
typedef struct Argument {
    const char *name;
    ArgumentKind kind;
    const char *type;   ///< For fragments of every kind, subsystems and events.
    const char *c_type; ///< Without `const` or `*`.
    bool writes;
    bool may_be_absent;
} Argument;

typedef struct Function {
    const char *name;
    KeelFunctionRole role;
    const char *flags;
    KEEL_ARRAY(Parameter) parameters;
    Parameter result; ///< Its `type` is null for `void`.
    const char *overrides;
    const char *super_class; ///< Where `KEEL_SUPER` looks; null if no class above has the virtual.
    KEEL_ARRAY(Argument) arguments;
    Notes notes;
} Function;

typedef struct Model {
    KEEL_ARRAY(Type) types;
    KEEL_ARRAY(Function) functions;
} Model;
