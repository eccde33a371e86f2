/// Names of objects, and the paths that they form: `/World_1/Gate`. A heap's root is `/`.
///
/// Call these on the heap's thread. Like all names, they ignore case.
#pragma once

#include <keel/core/string.h>
#include <keel/object/object.h>

KEEL_BEGIN_DECLARATIONS

/// The object's name, which is unique in its outer. One that has none is given one now, such as
/// `Crow_3`, unless a collection is ending it.
KEEL_API KeelName keel_object_name(const void *object);

/// Names the object. If the name is empty, has a `/` or is taken in its outer, it returns false and
/// fills `error`, which may be null.
KEEL_API bool keel_object_rename(void *object, const char *name, KeelError *error);

/// The names from the heap's root down to the object. The caller frees it.
KEEL_API KeelString keel_object_path(const void *object);

/// The valid object at `path`, or null. Unless it starts with `/`, the path starts inside `outer`.
KEEL_API void *keel_object_find(const void *outer, const char *path);

KEEL_END_DECLARATIONS
