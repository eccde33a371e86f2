/// Saves and loads one value or object, with the objects that it reaches, in one call.
///
/// Call these on the thread of the objects' heap, if there are any. `desc` and `error` may be null.
/// A call that fails returns false or null, fills `error` and changes nothing.
#pragma once

#include <keel/serial/archive.h>

KEEL_BEGIN_DECLARATIONS

/// Options for saving.
typedef struct KeelValueSaveDesc {
    KeelFormat format;
    const void *within; ///< See `KeelArchiveWriterDesc`.
} KeelValueSaveDesc;

/// Options for loading.
typedef KeelArchiveReaderDesc KeelValueLoadDesc;

/// Replaces the file, atomically, with `value`: an object if it comes from `keel_object_value`.
KEEL_API bool keel_value_save(KeelValue value, const char *path, const KeelValueSaveDesc *desc,
                              KeelError *error);

/// Like `keel_value_save`, but it replaces `bytes`, a valid string.
KEEL_API bool keel_value_encode(KeelValue value, KeelString *bytes, const KeelValueSaveDesc *desc,
                                KeelError *error);

/// Replaces `value`, a live value of `type`, with the one in the file, whatever its format. What
/// the file lacks takes its default; its own transient and ignored fields stay as they are.
KEEL_API bool keel_value_load(const KeelType *type, void *value, const char *path,
                              const KeelValueLoadDesc *desc, KeelError *error);

/// Like `keel_value_load`, from memory.
KEEL_API bool keel_value_decode(const KeelType *type, void *value, const KeelString *bytes,
                                const KeelValueLoadDesc *desc, KeelError *error);

/// Makes the saved object inside `desc->outer`. It must be of class `type` or one derived from it.
KEEL_API void *keel_object_load(const KeelType *type, const char *path,
                                const KeelValueLoadDesc *desc, KeelError *error);

/// Like `keel_object_load`, from memory.
KEEL_API void *keel_object_decode(const KeelType *type, const KeelString *bytes,
                                  const KeelValueLoadDesc *desc, KeelError *error);

KEEL_END_DECLARATIONS
