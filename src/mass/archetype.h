/// An archetype: one set of fragment and tag types, and the way to its neighbours.
#pragma once

#include <keel/core/map.h>
#include <keel/core/string.h>
#include <keel/mass/identity.h>
#include <keel/mass/processor.h>

typedef struct Archetype Archetype;
typedef struct Chunk Chunk;
typedef struct Group Group;
typedef struct Step Step;

typedef KEEL_ARRAY(const KeelType *) Types;

/// The flags of the types that an entity can have.
#define MEMBER_FLAGS                                                                               \
    (KEEL_TYPE_FRAGMENT | KEEL_TYPE_CHUNK_FRAGMENT | KEEL_TYPE_SHARED_FRAGMENT | KEEL_TYPE_TAG)

/// The index of a type that the archetype lacks.
#define NO_MEMBER UINT32_MAX

/// An entry in an archetype's table from types to their indices.
typedef struct Member {
    const KeelType *type;
    uint32_t index;
} Member;

/// Leads to the archetype that differs by `type`, which is member `index` of the larger one.
typedef struct Edge {
    const KeelType *type;
    Archetype *to;
    uint32_t index;
} Edge;

/// An edge whose type is a tag or a fragment that owns nothing, and that no observer watches.
typedef struct Shortcut {
    const KeelType *type;
    Archetype *to;
    uint32_t column; ///< In the larger archetype. A tag's is past the last.
    bool is_tag;
} Shortcut;

/// A processor that runs on an archetype.
typedef struct Match {
    KeelLoop *plain_loop; ///< Null unless calling it is all there is to do.
    Step *step;
    uint32_t first_argument; ///< In each chunk's `arguments`.
    bool may_tile;           ///< See `Visit`.
    uint64_t columns;        ///< Likewise.
} Match;

/// What the schedule has worked out about an archetype.
typedef struct Matches {
    bool known;
    bool has_parent; ///< Its entities have a `KeelParent`.
    bool has_identity;
    KEEL_ARRAY(Match) processors; ///< In the order in which they run.
    uint32_t phase_begin[KEEL_PHASE_COUNT + 1];
    KEEL_ARRAY(size_t) strides; ///< Of each argument of those, from one row to the next.
    KEEL_ARRAY(Step *) observers;
} Matches;

struct Archetype {
    Member *table;
    uint32_t table_mask;

    // The members are sorted by kind and then by name: fragments, which each have a column, chunk
    // fragments, shared fragments, tags. All but the tags have a cell in each chunk.
    uint32_t column_count, shared_begin, cell_count, type_count;
    const KeelType **types;

    uint32_t max_rows;
    bool owns_memory;      ///< A column's values need more than `memcpy`.
    uint8_t unobserved;    ///< A bit for each trigger that no observer of this archetype has.
    Group *only_group;     ///< Null if it has shared fragments, or no entity.
    Shortcut shortcuts[2]; ///< The last that removed, and the last that added.
    Edge last_edge;

    KEEL_MAP(const KeelType *, Edge) edges;
    KEEL_MAP(KeelString, Group *) groups; ///< By the addresses of their shared values.
    KEEL_ARRAY(Chunk *) chunks;           ///< In storage order.
    size_t open_chunk_count;
    size_t populated_index;
    size_t number; ///< In the order of creation, for tables.
    uint64_t name_hash;
    Matches matches;
};

/// A world's archetypes, by the addresses of their types.
typedef KEEL_MAP(KeelString, Archetype *) Archetypes;

/// The bytes of an array of pointers, as the key of a map.
KEEL_INLINE KeelString keel_pointers_key(const void *pointers, size_t count) {
    return (KeelString){count ? (char *)pointers : NULL, count * sizeof(void *), 0};
}

/// The index of `type` among the archetype's members, or `NO_MEMBER`.
KEEL_ALWAYS_INLINE uint32_t keel_archetype_find(const Archetype *archetype, const KeelType *type) {
    for (uint32_t probe = type->id;; probe++) {
        const Member *member = &archetype->table[probe & archetype->table_mask];
        if (KEEL_LIKELY(member->type == type) || !member->type) {
            return member->index;
        }
    }
}

KEEL_ALWAYS_INLINE bool keel_archetype_has(const Archetype *archetype, const KeelType *type) {
    return keel_archetype_find(archetype, type) != NO_MEMBER;
}

/// Panics in the name of `call` unless an entity can have `type`.
KEEL_ALWAYS_INLINE void keel_require_member(const KeelType *type, const char *call) {
    KEEL_REQUIRE(type && (type->flags & MEMBER_FLAGS),
                 "%s: %s is neither a fragment nor a tag; mark it KEEL_STRUCT(fragment)", call,
                 type ? type->name : "null");
}

/// The archetype of these types, which may be in any order and may repeat. It sorts them.
Archetype *keel_archetypes_intern(Archetypes *archetypes, Types *types);

/// Sets `from->last_edge` to the edge that adds or removes `type`.
void keel_archetypes_link(Archetypes *archetypes, Archetype *from, const KeelType *type);

/// The edge that adds `type` if `from` lacks it, and otherwise removes it.
KEEL_ALWAYS_INLINE Edge keel_archetypes_cross(Archetypes *archetypes, Archetype *from,
                                              const KeelType *type) {
    if (KEEL_UNLIKELY(from->last_edge.type != type)) {
        keel_archetypes_link(archetypes, from, type);
    }
    return from->last_edge;
}

/// Forgets which processors and observers run on the archetype.
void keel_archetype_forget_matches(Archetype *archetype);

/// Frees the archetypes with a type of that module, which must have no chunks, and numbers the
/// others anew.
void keel_archetypes_forget_module(Archetypes *archetypes, const KeelRegistration *module);

/// Frees the archetypes, which must have no chunks left.
void keel_archetypes_free(Archetypes *archetypes);
