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

/// Open addressing, at most half full. Zeroed, it is empty and has no room.
typedef struct KeelMemberTable {
    KeelMemberRow *rows;
    size_t mask;
} KeelMemberTable;

/// An empty table with room for `count` members.
KeelMemberTable keel_member_table(KeelStore *store, size_t count);

/// Adds a member and returns null, or returns the one that already has the name. Borrows `name`.
const void *keel_member_table_add(KeelMemberTable *table, const char *name, const void *member);

KEEL_ALWAYS_INLINE KeelMemberKey keel_member_key(const char *name) {
    KeelMemberKey key = {.length = strlen(name)};
    if (key.length >= sizeof(uint64_t)) {
        memcpy(&key.head, name, sizeof key.head);
        memcpy(&key.tail, name + key.length - sizeof key.tail, sizeof key.tail);
    } else if (key.length >= sizeof(uint32_t)) {
        uint32_t head, tail;
        memcpy(&head, name, sizeof head);
        memcpy(&tail, name + key.length - sizeof tail, sizeof tail);
        key.head = head;
        key.tail = tail;
    } else if (key.length > 0) {
        key.head = (uint8_t)name[0] | (uint64_t)(uint8_t)name[key.length / 2] << 8;
        key.tail = (uint8_t)name[key.length - 1];
    }
    return key;
}

/// The row that has the name, or the free one where it belongs.
KEEL_ALWAYS_INLINE KeelMemberRow *keel_member_row(const KeelMemberTable *table, const char *name,
                                                  KeelMemberKey key) {
    // Names often differ only in their last byte, which reaches only the top bits of a product.
    uint64_t hash = (key.head * KEEL_HASH_STEP + __builtin_bswap64(key.tail)) * KEEL_HASH_STEP;
    for (size_t index = (size_t)(hash >> 44);; index++) {
        KeelMemberRow *row = &table->rows[index & table->mask];
        bool ends_match =
            row->key.head == key.head && row->key.tail == key.tail && row->key.length == key.length;
        if (KEEL_LIKELY(ends_match && (key.length <= 16 || strcmp(row->name, name) == 0)) ||
            !row->member) {
            return row;
        }
    }
}

/// The member of that name, or null.
KEEL_ALWAYS_INLINE const void *keel_member_table_find(const KeelMemberTable *table,
                                                      const char *name) {
    if (KEEL_UNLIKELY(!table->rows || !name)) {
        return NULL;
    }
    return keel_member_row(table, name, keel_member_key(name))->member;
}
