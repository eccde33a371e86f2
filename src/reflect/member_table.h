/// Finds a type's members by name. Names of up to 16 bytes are matched as two words.
#pragma once

#include "reflect/store.h"

#include <keel/core/hash.h>

#include <string.h>

/// A name's first and last eight bytes, which overlap in a short one.
typedef struct KeelMemberKey {
    uint64_t head, tail;
    size_t length;
} KeelMemberKey;

typedef struct KeelMemberRow {
    KeelMemberKey key;
    const char *name;
    const void *member; ///< Null in a free row.
} KeelMemberRow;

/// Open addressing, with spare rows at the end in place of wrapping round. Zeroed, it is empty and
/// has no room.
typedef struct KeelMemberTable {
    KeelMemberRow *rows;
    uint32_t shift; ///< Turns a hash into the first row to try.
} KeelMemberTable;

/// An empty table with room for `count` members.
KeelMemberTable keel_member_table(KeelStore *store, size_t count);

/// Adds a member and returns null, or returns the one that already has the name. Borrows `name`.
const void *keel_member_table_add(KeelMemberTable *table, const char *name, const void *member);

KEEL_ALWAYS_INLINE uint64_t keel_member_quarter(const char *bytes) {
    uint32_t quarter;
    memcpy(&quarter, bytes, sizeof quarter);
    return quarter;
}

KEEL_ALWAYS_INLINE KeelMemberKey keel_member_key(const char *name) {
    KeelMemberKey key = {.length = strlen(name)};
    if (KEEL_LIKELY(key.length >= 4)) {
        // Four reads cover any length up to 16 with no further branch.
        size_t step = key.length >= 8 ? 4 : 0;
        const char *last = name + key.length - 4;
        key.head = keel_member_quarter(name) | keel_member_quarter(name + step) << 32;
        key.tail = keel_member_quarter(last - step) | keel_member_quarter(last) << 32;
    } else if (key.length > 0) {
        key.head = (uint8_t)name[0] | (uint64_t)(uint8_t)name[key.length / 2] << 8;
        key.tail = (uint8_t)name[key.length - 1];
    }
    return key;
}

KEEL_ALWAYS_INLINE size_t keel_member_first_row(const KeelMemberTable *table, KeelMemberKey key) {
    // The tail is turned round because names often differ only in their last byte, and a product
    // spreads low bits best.
    return (size_t)((key.head + __builtin_bswap64(key.tail)) * KEEL_HASH_STEP >> table->shift);
}

KEEL_ALWAYS_INLINE bool keel_member_keys_equal(KeelMemberKey a, KeelMemberKey b) {
    return ((a.head ^ b.head) | (a.tail ^ b.tail) | (a.length ^ b.length)) == 0;
}

/// `keel_member_table_find` for a name that its key does not hold in full.
const void *keel_member_table_find_long(const KeelMemberTable *table, const char *name);

/// The member of that name, or null.
KEEL_ALWAYS_INLINE const void *keel_member_table_find(const KeelMemberTable *table,
                                                      const char *name) {
    if (KEEL_UNLIKELY(!table->rows || !name)) {
        return NULL;
    }
    KeelMemberKey key = keel_member_key(name);
    if (KEEL_UNLIKELY(key.length > sizeof key.head + sizeof key.tail)) {
        return keel_member_table_find_long(table, name);
    }
    const KeelMemberRow *row = &table->rows[keel_member_first_row(table, key)];
    while (KEEL_UNLIKELY(!keel_member_keys_equal(row->key, key)) && row->member) {
        row++;
    }
    return row->member;
}
