/// Gameplay tags: registered, dotted names such as `Status.Burning` that match their parents.
///
/// Like names, tags ignore case and last as long as the process. Every function may be called from
/// any thread, and matching takes no lock and reads no characters.
#pragma once

#include <keel/core/array.h>
#include <keel/core/error.h>
#include <keel/core/name.h>

KEEL_BEGIN_DECLARATIONS

/// A tag. A zeroed one is invalid, and matches nothing.
typedef struct KeelGameplayTag {
    KeelName name; ///< The whole dotted name.
} KeelGameplayTag;

/// The tags that something has. It is an ordinary array.
typedef KEEL_ARRAY(KeelGameplayTag) KeelGameplayTags;

/// Whether `text` could be registered; if not, it fills `error`. It registers nothing.
///
/// A tag is parts joined by dots, with no empty part, white space, control character, comma or
/// quote. It must fit in a name.
KEEL_API bool keel_gameplay_tag_check(const char *text, KeelError *error);

/// Registers a tag and its parents, if they are new, and stores it in `tag`, which may be null.
/// If `text` is malformed it returns false, fills `error` and changes nothing.
KEEL_API bool keel_gameplay_tag_register(const char *text, KeelGameplayTag *tag, KeelError *error);

/// The registered tag with this name, or an invalid one.
KEEL_API KeelGameplayTag keel_gameplay_tag_find(const char *text);

/// Every registered tag, in no order to rely on. The caller frees the array.
KEEL_API KeelGameplayTags keel_gameplay_tag_list_all(void);

/// Whether the tag is registered.
KEEL_API bool keel_gameplay_tag_is_valid(KeelGameplayTag tag);

/// `A` for `A.B`, and an invalid tag for `A`.
KEEL_API KeelGameplayTag keel_gameplay_tag_parent(KeelGameplayTag tag);

/// Whether `tag` is `wanted` or lies below it: `A.B` matches `A`, but `A` does not match `A.B`.
KEEL_API bool keel_gameplay_tag_matches(KeelGameplayTag tag, KeelGameplayTag wanted);

/// Whether both are the same valid tag.
KEEL_API bool keel_gameplay_tag_matches_exact(KeelGameplayTag tag, KeelGameplayTag wanted);

/// Whether one of `tags` matches `wanted`.
KEEL_API bool keel_gameplay_tags_has(const KeelGameplayTags *tags, KeelGameplayTag wanted);
/// Whether `tags` has at least one of `wanted`. False if `wanted` is empty.
KEEL_API bool keel_gameplay_tags_has_any(const KeelGameplayTags *tags,
                                         const KeelGameplayTags *wanted);
/// Whether `tags` has each of `wanted`. True if `wanted` is empty.
KEEL_API bool keel_gameplay_tags_has_all(const KeelGameplayTags *tags,
                                         const KeelGameplayTags *wanted);
/// Like `keel_gameplay_tags_has`, but ignores parents.
KEEL_API bool keel_gameplay_tags_has_exact(const KeelGameplayTags *tags, KeelGameplayTag wanted);
/// Like `keel_gameplay_tags_has_any`, but ignores parents.
KEEL_API bool keel_gameplay_tags_has_any_exact(const KeelGameplayTags *tags,
                                               const KeelGameplayTags *wanted);
/// Like `keel_gameplay_tags_has_all`, but ignores parents.
KEEL_API bool keel_gameplay_tags_has_all_exact(const KeelGameplayTags *tags,
                                               const KeelGameplayTags *wanted);

/// How many of a query's terms must hold.
typedef enum KeelGameplayTagQueryKind {
    KEEL_TAG_QUERY_ALL,
    KEEL_TAG_QUERY_ANY,
    KEEL_TAG_QUERY_NONE,
} KeelGameplayTagQueryKind;

/// A condition on tags. Its terms are its `tags` and its `queries`, which nest to any depth.
/// A zeroed one matches everything.
typedef struct KeelGameplayTagQuery {
    KeelGameplayTagQueryKind kind;
    bool exact; ///< Ignore parents when looking for this query's own `tags`.
    KeelGameplayTags tags;
    KEEL_ARRAY(struct KeelGameplayTagQuery) queries;
} KeelGameplayTagQuery;

/// Whether `tags` satisfy the query.
KEEL_API bool keel_gameplay_tag_query_matches(const KeelGameplayTagQuery *query,
                                              const KeelGameplayTags *tags);

/// Frees the arrays of the query and of all those inside it, and leaves it zeroed.
KEEL_API void keel_gameplay_tag_query_free(KeelGameplayTagQuery *query);

KEEL_END_DECLARATIONS
