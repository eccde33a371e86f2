#include "reflect/member_table.h"

KeelMemberTable keel_member_table(KeelStore *store, size_t count) {
    if (count == 0) {
        return (KeelMemberTable){0};
    }
    uint32_t bits = 2;
    while ((size_t)1 << bits < 3 * count) {
        bits++;
    }
    size_t row_count = ((size_t)1 << bits) + count;
    return (KeelMemberTable){KEEL_STORE_NEW(store, KeelMemberRow, row_count), 64 - bits};
}

/// The row that has the name, or the free one where it belongs.
static KeelMemberRow *find_row(const KeelMemberTable *table, const char *name, KeelMemberKey key) {
    KeelMemberRow *row = &table->rows[keel_member_first_row(table, key)];
    while (row->member &&
           !(keel_member_keys_equal(row->key, key) && strcmp(row->name, name) == 0)) {
        row++;
    }
    return row;
}

const void *keel_member_table_find_long(const KeelMemberTable *table, const char *name) {
    return find_row(table, name, keel_member_key(name))->member;
}

const void *keel_member_table_add(KeelMemberTable *table, const char *name, const void *member) {
    KeelMemberKey key = keel_member_key(name);
    KeelMemberRow *row = find_row(table, name, key);
    if (row->member) {
        return row->member;
    }
    *row = (KeelMemberRow){key, name, member};
    return NULL;
}
