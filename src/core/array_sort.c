// A merge sort. `qsort` orders equal elements differently from one C library to the next.
#include <keel/core/array.h>

#include <keel/core/memory.h>

#include <string.h>

typedef struct Sort {
    int (*compare)(const void *, const void *);
    size_t size;
    char *scratch; // Room for half of the elements.
} Sort;

// With a constant size, the copy is a move instruction and not a call.
static void copy_element(char *to, const char *from, size_t size) {
    if (size == sizeof(uint64_t)) {
        memcpy(to, from, sizeof(uint64_t));
    } else if (size == sizeof(uint32_t)) {
        memcpy(to, from, sizeof(uint32_t));
    } else {
        memcpy(to, from, size);
    }
}

// Merges the sorted runs that lie before and after `right`.
static void merge(const Sort *sort, char *start, const char *right, const char *end) {
    size_t size = sort->size;
    const char *left = memcpy(sort->scratch, start, (size_t)(right - start));
    const char *left_end = left + (right - start);
    char *out = start;
    for (; left < left_end && right < end; out += size) {
        bool take_left = sort->compare(left, right) <= 0;
        copy_element(out, take_left ? left : right, size);
        left += take_left ? size : 0;
        right += take_left ? 0 : size;
    }
    memcpy(out, left, (size_t)(left_end - left));
}

static void sort_run(const Sort *sort, char *start, size_t count) {
    if (count < 2) {
        return;
    }
    size_t half = count / 2;
    char *middle = start + half * sort->size;
    sort_run(sort, start, half);
    sort_run(sort, middle, count - half);
    if (sort->compare(middle - sort->size, middle) > 0) {
        merge(sort, start, middle, start + count * sort->size);
    }
}

void keel_array_sort_raw(KeelArray *array, int (*compare)(const void *, const void *),
                         KeelLayout layout) {
    if (array->count < 2) {
        return;
    }
    char *scratch = keel_alloc_aligned(array->count / 2 * layout.size, layout.alignment);
    sort_run(&(Sort){compare, layout.size, scratch}, array->items, array->count);
    keel_free(scratch);
}
