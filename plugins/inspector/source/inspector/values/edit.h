/// An edit as a request gives it, and the paths that lead to its place.
#pragma once

#include "request.h"
#include "values/slot.h"

/// A field's name, or else an index.
typedef struct PathStep {
    const char *name;
    size_t index;
} PathStep;

typedef KEEL_ARRAY(PathStep) Path;

typedef enum Operation {
    OPERATION_SET,
    OPERATION_INSERT,
    OPERATION_REMOVE,
    OPERATION_MOVE,
    OPERATION_RESET,
} Operation;

/// It borrows from its node. Free `path`.
typedef struct Edit {
    Operation operation;
    Path path;
    const KeelNode *value; ///< It may be null, except for a `set`.
    size_t to;
} Edit;

/// What may be done to a field.
typedef enum Access {
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_RESTORE, ///< The server puts back what was there: no option binds it.
} Access;

/// Appends the steps of `node` to `path`.
bool path_read(Request *request, const KeelNode *node, Path *path);

void path_write(KeelJsonWriter *out, const Path *path);

/// The field of that name in `type`, if `access` allows it.
const KeelProperty *path_find_field(Request *request, const KeelType *type, const char *name,
                                    Access access);

/// Moves `slot` one step down.
bool path_descend(Request *request, Slot *slot, PathStep step, Access access);

/// Checks that an `insert`, `remove` or `move` suits the list that its last step indexes.
bool edit_check_list(Request *request, const Edit *edit, Slot list);

/// Whether the edit changes which elements a list has, or their order.
bool edit_is_for_list(const Edit *edit);

/// On failure there is nothing to free.
bool edit_read(Request *request, const KeelNode *node, Edit *edit);

/// The body's `edits`, an array that is not empty.
const KeelNode *edit_list(Request *request);

/// A name for those in the history, such as "set damage". The caller frees it.
KeelString edit_label(const KeelNode *edits);

/// The default for a new element, as a number within the field's bounds. The caller frees it.
KeelDocument *edit_default_value(Slot element);
