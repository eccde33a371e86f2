/// Turns values of a schema's types into values of the types that are registered now.
///
/// Types, fields and enum values are matched by name and by `was`. Numbers convert to each other;
/// so do strings, texts and names; and so do arrays, fixed arrays and sets. A new field takes its
/// default. In a source value, a `KeelAny` or a type pointer stands for the schema's type of the
/// same name. A migration belongs to one thread, and must not outlive its schema or the
/// definitions that were registered when it was made.
#pragma once

#include <keel/core/string.h>
#include <keel/reflect/schema.h>

KEEL_BEGIN_DECLARATIONS

/// The matches between one schema and the registry, and the report of what they did.
typedef struct KeelMigration KeelMigration;

/// How one type's values are converted. It is compiled once, and its migration owns it.
typedef struct KeelMigrationPlan {
    const KeelType *source; ///< The schema's.
    const KeelType *target; ///< The registry's; null if the type is gone.
    bool changes_all;       ///< No value can stay as it is.
    bool changes_some;      ///< Some may not: ask `keel_migration_changes_value`.
    bool may_misfit;        ///< Some value may not fit the target.
} KeelMigrationPlan;

/// What happened to a type or a field.
typedef enum KeelChangeKind {
    KEEL_CHANGE_RENAMED,   ///< It was found through `was`.
    KEEL_CHANGE_CONVERTED, ///< It has another type.
    KEEL_CHANGE_DEFAULTED, ///< It is new.
    KEEL_CHANGE_DROPPED,   ///< It is gone, and its values with it.
    KEEL_CHANGE_ROUNDED,   ///< Values took the nearest that the new type has.
    KEEL_CHANGE_MISFIT,    ///< Values did not fit, and took the default.
    KEEL_CHANGE_KEPT,      ///< It is not registered, and a stand-in keeps its values.
} KeelChangeKind;

/// A line of the report.
typedef struct KeelChange {
    KeelChangeKind kind;
    KeelString subject; ///< `Health`, or `Health.value`.
    KeelString text;    ///< A clause that starts with the subject, and tells of the first value.
    KeelPlace place;    ///< Where the subject is declared now.
    size_t count;       ///< How many values it befell; 0 if it follows from the types alone.
} KeelChange;

/// A report, in the order of discovery.
typedef KEEL_ARRAY(KeelChange) KeelChanges;

/// Frees a report that the caller owns, and leaves it empty.
KEEL_API void keel_changes_free(KeelChanges *changes);

/// Whether the type only keeps saved values of one that is not registered. It has that one's kind,
/// flags, base and fields, under a name of its own. Any thread.
KEEL_API bool keel_type_is_stand_in(const KeelType *type);

/// A list of modules. Free it with `keel_array_free`.
typedef KEEL_ARRAY(const KeelRegistration *) KeelRegistrations;

/// The modules of the stand-ins that need a module's types, at any remove. They are unregistered
/// with it, so their values must go when its own do. Any thread.
KEEL_API KeelRegistrations keel_stand_ins_using(const KeelRegistration *module);

/// Matches the schema's types with the registry's. The caller owns the result.
KEEL_API KeelMigration *keel_migration_create(const KeelSchema *source);

/// The plan for the schema's type of that name; null if it has none.
KEEL_API const KeelMigrationPlan *keel_migration_plan(KeelMigration *migration, const char *name);

/// The plan from one of the schema's types to any registered type, as between two fields.
KEEL_API const KeelMigrationPlan *
keel_migration_plan_into(KeelMigration *migration, const KeelType *source, const KeelType *target);

/// About how many bytes the containers and `KeelAny`s of a converted copy would take, for checking
/// against a budget. A source of small elements can become a target of large ones.
KEEL_API size_t keel_migration_measure(const KeelMigrationPlan *plan, const void *from);

/// Whether the source value must be converted. If not, it is a value of the target as it stands.
KEEL_API bool keel_migration_changes_value(const KeelMigrationPlan *plan, const void *from);

/// Fills uninitialised memory with a converted deep copy; with no target it writes nothing.
///
/// A part that does not fit is never wrapped or cut: it takes its default and is reported, and the
/// call returns false.
KEEL_API bool keel_migration_copy(const KeelMigrationPlan *plan, void *to, const void *from);

/// Like `keel_migration_copy`, but it uses `from` up. The two may overlap.
KEEL_API bool keel_migration_move(const KeelMigrationPlan *plan, void *to, void *from);

/// Frees what a source value owns.
KEEL_API void keel_migration_discard(const KeelMigrationPlan *plan, void *from);

/// Reports and returns what `keel_migration_copy` would, and keeps no copy.
KEEL_API bool keel_migration_try(const KeelMigrationPlan *plan, const void *from);

/// What the plans that were asked for do, and what befell the values so far. The migration owns it.
KEEL_API const KeelChanges *keel_migration_report(const KeelMigration *migration);

/// The report's line for the latest value that did not fit, or null. It lasts until the next call.
KEEL_API const KeelChange *keel_migration_last_misfit(const KeelMigration *migration);

/// A value as it was, lent to its type's function for the length of a call.
///
/// For changes that names cannot express, `KEEL_STRUCT(meta.migrate = health_migrate)` names a
/// marked `void health_migrate(Health *health, const KeelOldValue *old)`. It is called for each
/// value whose saved fields were not today's, once those that match have been filled in. A class
/// runs its bases' functions first. The function must not follow object pointers, nor treat
/// `health` as an object of a heap: those may not be ready.
typedef struct KeelOldValue KeelOldValue;

/// Replaces `value`, a live value of `type`, with the old field of that name, converted. False if
/// there was no such field, or if it does not fit, which is reported.
KEEL_API bool keel_old_value_get_type(const KeelOldValue *old, const char *field,
                                      const KeelType *type, void *value);

/// Reads an old field into the `T` at `pointer`.
#define keel_old_value_get(old, field, T, pointer)                                                 \
    keel_old_value_get_type(old, field, keel_typeof_##T(), 1 ? (pointer) : (T *)NULL)

/// Frees a migration. Null does nothing.
KEEL_API void keel_migration_free(KeelMigration *migration);

KEEL_END_DECLARATIONS
