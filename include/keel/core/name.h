/// Names: immutable indices into one process-wide table, which ignore the case of ASCII letters.
///
/// Every function here may be called from any thread; only adding a new name takes a lock.
#pragma once

#include <keel/core/error.h>

KEEL_BEGIN_DECLARATIONS

/// The most bytes in a name.
#define KEEL_NAME_MAX_LENGTH 1023

/// A name. Zeroed, it is None, whose text is empty.
///
/// The index depends on the order in which names were made: never save it, sort by it or hash it.
typedef struct KeelName {
    uint32_t index;
} KeelName;

/// The name with this text, added if it is new. Null and "" give None. Too long a text panics.
KEEL_API KeelName keel_name(const char *text);

/// Like `keel_name`, for `length` bytes that need no terminator.
KEEL_API KeelName keel_name_from(const char *chars, size_t length);

/// Like `keel_name_from`, for input: too long a text, or one with a zero byte, is an error.
KEEL_API bool keel_name_parse(const char *chars, size_t length, KeelName *name, KeelError *error);

/// The name with this text, or None if there is none yet. It never adds one.
KEEL_API KeelName keel_name_find(const char *text);

/// Like `keel_name_find`, for `length` bytes that need no terminator.
KEEL_API KeelName keel_name_find_from(const char *chars, size_t length);

/// The spelling that was registered first, terminated. It lasts as long as the process.
KEEL_API const char *keel_name_chars(KeelName name);

/// The number of bytes in the name's text.
KEEL_API size_t keel_name_length(KeelName name);

/// Whether two names are the same.
KEEL_INLINE bool keel_name_equal(KeelName a, KeelName b) {
    return a.index == b.index;
}

/// Whether the name is None.
KEEL_INLINE bool keel_name_is_none(KeelName name) {
    return name.index == 0;
}

/// Orders names by the bytes of their lower-case text: negative, zero or positive. None is first.
KEEL_API int keel_name_compare(KeelName a, KeelName b);

/// The stored hash of the lower-case text, which is the same in every process. 0 for None.
KEEL_API uint64_t keel_name_hash(KeelName name);

/// How many names have been made, not counting None.
KEEL_API size_t keel_name_count(void);

KEEL_END_DECLARATIONS
