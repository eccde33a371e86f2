/// Reads a node of a document into a reflected value.
#pragma once

#include <keel/core/error_list.h>
#include <keel/reflect/type.h>
#include <keel/serial/document.h>

KEEL_BEGIN_DECLARATIONS

/// The most errors that one call reports. One more then says that it stopped.
#define KEEL_MAX_ERRORS 100

/// Options for `keel_node_read`.
typedef struct KeelReadDesc {
    /// Keys of the outermost object that the caller reads itself, ended by null.
    const char *const *skipped_keys;
    /// Instanced objects are made inside this object, and ids name the assets of its heap. Without
    /// it, an object pointer can only be `null`.
    void *outer;
} KeelReadDesc;

/// Reads `node` onto `value`, a live value of that type. Fields that it does not name keep their
/// values, and the key `$schema` is ignored. `desc` and `errors` may be null.
///
/// On failure it adds every error to `errors`, returns false and leaves `value` as it was. The
/// value borrows nothing from the document. Call it on the thread of `outer`'s heap, if any.
KEEL_API bool keel_node_read(const KeelNode *node, const KeelType *type, void *value,
                             const KeelReadDesc *desc, KeelErrors *errors);

KEEL_END_DECLARATIONS
