/// Packs values into a block of cells, each a header and then a value.
///
/// Cells are aligned as blocks are, so a packed value never is: its address tells it from one with
/// a block of its own. The last value to leave frees the block, so none depends on another.
#include "reflect/any_storage.h"

#include <keel/core/memory.h>

#include <string.h>

typedef struct Cell {
    uint32_t offset; ///< From the start of the block.
    uint32_t users;  ///< In the first cell: how many values are still in the block.
} Cell;

_Static_assert(sizeof(Cell) < KEEL_DEFAULT_ALIGNMENT, "a packed value must not look like a block");

static bool is_packed(const void *data) {
    return (uintptr_t)data % KEEL_DEFAULT_ALIGNMENT == sizeof(Cell);
}

static Cell *block_of(void *data) {
    Cell *cell = (Cell *)data - 1;
    return cell - cell->offset / sizeof(Cell);
}

/// 0 for a value that cannot be packed.
static size_t cell_size(const KeelAny *any) {
    if (!any->data || any->type->alignment > sizeof(Cell)) {
        return 0;
    }
    size_t size = sizeof(Cell) + any->type->size;
    return (size + KEEL_DEFAULT_ALIGNMENT - 1) / KEEL_DEFAULT_ALIGNMENT * KEEL_DEFAULT_ALIGNMENT;
}

/// A block with a cell for each value that can be packed, or null if none can.
static Cell *make_block(const KeelAny *items, size_t count) {
    size_t size = 0;
    uint32_t users = 0;
    for (size_t i = 0; i < count; i++) {
        size += cell_size(&items[i]);
        users += cell_size(&items[i]) > 0;
    }
    KEEL_REQUIRE(size <= UINT32_MAX, "keel_any_pack: %zu bytes are too many for one block", size);
    if (users == 0) {
        return NULL;
    }
    Cell *block = keel_alloc(size);
    block->users = users;
    return block;
}

/// Room for the value in the cell at `offset`, which moves on to the next.
static void *take_cell(Cell *block, size_t *offset, const KeelAny *any) {
    Cell *cell = block + *offset / sizeof(Cell);
    cell->offset = (uint32_t)*offset;
    *offset += cell_size(any);
    return cell + 1;
}

/// Whether packing them would change nothing.
static bool lie_in_order(const KeelAny *items, size_t count) {
    uintptr_t next = 0;
    for (size_t i = 0; i < count; i++) {
        size_t size = cell_size(&items[i]);
        if (size == 0) {
            continue;
        }
        if (!is_packed(items[i].data) || (next && (uintptr_t)items[i].data != next)) {
            return false;
        }
        next = (uintptr_t)items[i].data + size;
    }
    return true;
}

void keel_any_pack(KeelAny *items, size_t count) {
    Cell *block = lie_in_order(items, count) ? NULL : make_block(items, count);
    for (size_t i = 0, offset = 0; block && i < count; i++) {
        KeelAny *any = &items[i];
        if (cell_size(any) > 0) {
            void *old = any->data;
            any->data = memcpy(take_cell(block, &offset, any), old, any->type->size);
            keel_any_release_storage(old);
        }
    }
}

void keel_any_deepen_packed(KeelAny *items, size_t count) {
    Cell *block = make_block(items, count);
    for (size_t i = 0, offset = 0; i < count; i++) {
        KeelValue original = {items[i].type, items[i].data};
        if (block && cell_size(&items[i]) > 0) {
            items[i].data = take_cell(block, &offset, &items[i]);
            keel_value_copy(original.type, items[i].data, original.data);
        } else {
            items[i] = keel_any(original);
        }
    }
}

bool keel_any_has_packed(const KeelAny *items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (is_packed(items[i].data)) {
            return true;
        }
    }
    return false;
}

void keel_any_release_storage(void *data) {
    if (!is_packed(data)) {
        keel_free(data);
        return;
    }
    Cell *block = block_of(data);
    if (__atomic_sub_fetch(&block->users, 1, __ATOMIC_ACQ_REL) == 0) {
        keel_free(block);
    }
}
