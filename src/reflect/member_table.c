#include "reflect/member_table.h"

KeelMemberTable keel_member_table(KeelStore *store, size_t count) {
    if (count == 0) {
        return (KeelMemberTable){0};
    }
    size_t row_count = 2;
    while (row_count < 2 * count) {
        row_count *= 2;
    }
    return (KeelMemberTable){KEEL_STORE_NEW(store, KeelMemberRow, row_count), row_count - 1};
}

const void *keel_member_table_add(KeelMemberTable *table, const char *name, const void *member) {
    KeelMemberKey key = keel_member_key(name);
    KeelMemberRow *row = keel_member_row(table, name, key);
    if (row->member) {
        return row->member;
    }
    *row = (KeelMemberRow){key, name, member};
    return NULL;
}
