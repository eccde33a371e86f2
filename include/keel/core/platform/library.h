/// Shared libraries, loaded at run time.
///
/// Every function here may be called from any thread.
#pragma once

#include <keel/core/error.h>

KEEL_BEGIN_DECLARATIONS

/// A loaded library.
typedef struct KeelLibrary KeelLibrary;

/// A function of unknown type. Cast it to its real type before calling it.
typedef void KeelLibraryFunction(void);

/// Loads a library, binds all its symbols at once and keeps them from other libraries.
///
/// A `path` with no slash is sought where the system keeps libraries. A missing, foreign or
/// cut-off file gives null and fills `error`, which may be null.
KEEL_API KeelLibrary *keel_library_open(const char *path, KeelError *error);

/// Whether the file is a library, and is not cut off. If not, it fills `error`, which may be null.
KEEL_API bool keel_library_check(const char *path, KeelError *error);

/// Another name for a library, of the same length.
typedef struct KeelLibraryAlias {
    const char *name, *alias;
} KeelLibraryAlias;

/// Like `keel_library_open`, for a private copy of the file, which may then be rewritten. In the
/// copy, the first alias that fits replaces its own name and that of each library that it needs.
KEEL_API KeelLibrary *keel_library_open_copy(const char *path, const KeelLibraryAlias *aliases,
                                             size_t count, KeelError *error);

/// The addresses from `begin` up to `end`.
typedef struct KeelLibraryExtent {
    uintptr_t begin, end;
} KeelLibraryExtent;

/// Where a library's code and data lie.
KEEL_API KeelLibraryExtent keel_library_extent(KeelLibrary *library);

/// An exported function, or null. It lasts until the library is closed.
KEEL_API KeelLibraryFunction *keel_library_function(KeelLibrary *library, const char *name);

/// Unloads a library, unless something else still uses it. Null is ignored.
KEEL_API void keel_library_close(KeelLibrary *library);

KEEL_END_DECLARATIONS
