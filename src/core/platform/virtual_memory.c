#include "core/platform/virtual_memory.h"

#include "core/platform/control_group.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

void *keel_virtual_map(size_t size, size_t alignment) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t slack = alignment > page ? alignment - page : 0;
    if (size > SIZE_MAX - slack - page) {
        return NULL;
    }
    size = (size + page - 1) & ~(page - 1);
    char *start =
        mmap(NULL, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        return NULL;
    }
    size_t before = -(uintptr_t)start & (alignment - 1);
    if (before > 0) {
        munmap(start, before);
    }
    if (slack > before) {
        munmap(start + before + size, slack - before);
    }
    return start + before;
}

void *keel_virtual_resize(void *memory, size_t old_size, size_t new_size) {
    void *moved = mremap(memory, old_size, new_size, MREMAP_MAYMOVE);
    return moved == MAP_FAILED ? NULL : moved;
}

void keel_virtual_unmap(void *memory, size_t size) {
    munmap(memory, size);
}

void keel_virtual_discard(void *memory, size_t size) {
    madvise(memory, size, MADV_DONTNEED);
}

void keel_virtual_advise_huge(void *memory, size_t size, bool huge) {
    madvise(memory, size, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t process_limit(void) {
    struct rlimit address_space, data;
    if (getrlimit(RLIMIT_AS, &address_space) != 0 || getrlimit(RLIMIT_DATA, &data) != 0) {
        return SIZE_MAX;
    }
    return smaller(address_space.rlim_cur, data.rlim_cur);
}

size_t keel_virtual_limit(void) {
    size_t machine = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return smaller(smaller(machine, process_limit()), keel_control_group_memory());
}
