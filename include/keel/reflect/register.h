/// Adds types and functions to the registry. Generated code does it; a program may do it by hand.
///
/// Descriptors name types by their spelling (see `KeelTypeKind`), so they can be constant data and
/// refer to each other in any order. The registry copies them; only thunks and `details` must
/// outlive the registration. Any thread may register, but while a module that adds functions to
/// another's class is being registered or unregistered, no thread may use that class.
#pragma once

#include <keel/reflect/function.h>

KEEL_BEGIN_DECLARATIONS

/// A field's first value: `value` points to one of its type; `text` serves strings, names, texts
/// and gameplay tags. With neither, the field has its type's defaults.
typedef struct KeelDefault {
    const void *value;
    const char *text;
} KeelDefault;

/// Describes a field. See `KeelProperty`.
typedef struct KeelPropertyDesc {
    const char *name;
    const char *type; ///< Null for an ignored field.
    size_t offset;
    size_t size; ///< Needed for an ignored field; otherwise checked against the type, if given.
    uint32_t flags;
    KeelDefault initial;
    const void *minimum, *maximum;
    KeelNotes notes;
    const char *event, *result; ///< Of a delegate.
} KeelPropertyDesc;

/// A class's own default for a field that it inherits.
typedef struct KeelInheritedDefault {
    const char *property;
    KeelDefault initial;
} KeelInheritedDefault;

/// Describes a struct, a class or an enum. See `KeelType`.
typedef struct KeelTypeDesc {
    const char *name;
    KeelTypeKind kind;
    uint32_t flags;
    size_t size, alignment;             ///< Zero for a tag.
    const char *parent;                 ///< A class's base; only `KeelObject` has none.
    const KeelPropertyDesc *properties; ///< Its own, without the base.
    size_t property_count;
    const KeelInheritedDefault *inherited_defaults;
    size_t inherited_default_count;
    const KeelEnumValue *values;
    size_t value_count;
    KeelNotes notes;
} KeelTypeDesc;

/// Describes a parameter. See `KeelParameter`.
typedef struct KeelParameterDesc {
    const char *name;
    const char *type;
    KeelPassing passing;
} KeelParameterDesc;

/// Describes a function. See `KeelFunction`.
typedef struct KeelFunctionDesc {
    const char *name;
    KeelFunctionRole role;
    uint32_t flags;
    const KeelParameterDesc *parameters; ///< None for a processor or observer: see `details`.
    size_t parameter_count;
    const char *result;
    const char *overrides; ///< The virtual's plain name.
    KeelThunk *thunk;      ///< Null for a virtual, a processor or an observer.
    void *context;         ///< Handed to the thunk.
    const void *details;
    KeelNotes notes;
} KeelFunctionDesc;

/// What one source file declares.
typedef struct KeelDeclarations {
    const KeelTypeDesc *types;
    size_t type_count;
    const KeelFunctionDesc *functions;
    size_t function_count;
} KeelDeclarations;

/// What one module declares.
typedef struct KeelModuleDesc {
    uint32_t abi; ///< `KEEL_ABI`. This and `name` stay first in every version.
    const char *name;
    const KeelDeclarations *const *files;
    size_t file_count;
    /// Its subsystems and processors appear only in engines that load it, not in all.
    bool loadable;
} KeelModuleDesc;

/// A module's one entry point. Its library exports it as `keel_module_<name>`.
typedef const KeelModuleDesc *KeelModuleEntry(void);

/// One module's types and functions, in the registry, which owns it.
struct KeelRegistration {
    const char *name;
    bool loadable;
    struct KeelRegistrationState *state;
};

/// Registers all that a module declares, or nothing: on failure it returns null and fills `error`,
/// which may be null. Registering the same `module` again counts up and gives the same result.
KEEL_API const KeelRegistration *keel_type_register_module(const KeelModuleDesc *module,
                                                           KeelError *error);

/// Counts a registration down. At zero its types become undefined and its functions go. No value of
/// those types, and no module that uses them, may be left.
KEEL_API void keel_type_unregister_module(const KeelRegistration *registration);

/// Registers one type for the life of the process. Null on failure, as above.
KEEL_API const KeelType *keel_type_register(const KeelTypeDesc *type, KeelError *error);

/// Registers one function for the life of the process, in the module `program`. Null on failure.
KEEL_API const KeelFunction *keel_type_register_function(const KeelFunctionDesc *function,
                                                         KeelError *error);

/// A module that is linked into the program. Set `entry` and leave the rest zero.
typedef struct KeelLinkedModule {
    KeelModuleEntry *entry;
    struct KeelLinkedModule *next;
} KeelLinkedModule;

/// Has a module registered at the registry's next use. It allocates nothing, so it may run before
/// `main`. `module` must last for the life of the process.
KEEL_API void keel_type_register_linked(KeelLinkedModule *module);

/// Registers the linked modules now, so that a fault among them is an error and not a panic.
/// Those at fault stay out of the registry, and each further call reports them again.
KEEL_API bool keel_type_register_pending(KeelError *error);

/// The linked module of that name, which lasts for the life of the process; or null.
KEEL_API const KeelModuleDesc *keel_type_find_linked(const char *name);

KEEL_END_DECLARATIONS
