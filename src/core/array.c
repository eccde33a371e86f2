#include <keel/core/array.h>

#include <keel/core/error.h>
#include <keel/core/memory.h>

#include <string.h>

enum {
    FIRST_CAPACITY = 4
};

static char *element(const KeelArray *array, size_t index, KeelLayout layout) {
    return (char *)array->items + index * layout.size;
}

void keel_array_panic_at(size_t index, size_t count, const char *call) {
    KEEL_REQUIRE(count > 0, "%s: the array is empty", call);
    keel_panic("%s: index %zu is out of range; the count is %zu", call, index, count);
}

void keel_array_reserve_raw(KeelArray *array, size_t capacity, KeelLayout layout) {
    if (capacity <= array->capacity) {
        return;
    }
    size_t bytes;
    KEEL_REQUIRE(!__builtin_mul_overflow(capacity, layout.size, &bytes),
                 "keel_array_reserve: %zu elements of %zu bytes cannot fit in memory", capacity,
                 layout.size);
    array->items = keel_realloc_aligned(array->items, bytes, layout.alignment);
    array->capacity = capacity;
}

void keel_array_grow_raw(KeelArray *array, size_t extra, KeelLayout layout) {
    size_t needed;
    KEEL_REQUIRE(!__builtin_add_overflow(array->count, extra, &needed),
                 "keel_array_append: %zu more elements cannot fit in memory", extra);
    if (needed > array->capacity) {
        size_t doubled = array->capacity ? 2 * array->capacity : FIRST_CAPACITY;
        keel_array_reserve_raw(array, needed > doubled ? needed : doubled, layout);
    }
}

void keel_array_resize_raw(KeelArray *array, size_t count, KeelLayout layout) {
    if (count > array->count) {
        size_t extra = count - array->count;
        keel_array_grow_raw(array, extra, layout);
        memset(element(array, array->count, layout), 0, extra * layout.size);
    }
    array->count = count;
}

void keel_array_append_raw(KeelArray *array, const void *source, size_t count, KeelLayout layout) {
    if (count == 0) {
        return;
    }
    size_t offset = (uintptr_t)source - (uintptr_t)array->items;
    bool is_own = offset < array->count * layout.size;
    keel_array_grow_raw(array, count, layout);
    memcpy(element(array, array->count, layout), is_own ? (char *)array->items + offset : source,
           count * layout.size);
    array->count += count;
}

void *keel_array_insert_raw(KeelArray *array, size_t index, KeelLayout layout) {
    KEEL_REQUIRE(index <= array->count,
                 "keel_array_insert: index %zu is out of range; the count is %zu", index,
                 array->count);
    keel_array_grow_raw(array, 1, layout);
    char *gap = element(array, index, layout);
    memmove(gap + layout.size, gap, (array->count - index) * layout.size);
    array->count++;
    return memset(gap, 0, layout.size);
}

void keel_array_remove_raw(KeelArray *array, size_t index, KeelLayout layout) {
    char *gap =
        element(array, keel_array_checked(index, array->count, "keel_array_remove"), layout);
    array->count--;
    memmove(gap, gap + layout.size, (array->count - index) * layout.size);
}

void keel_array_free_raw(KeelArray *array) {
    keel_free(array->items);
    *array = (KeelArray){0};
}
