#include "core/platform/virtual_memory.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

/// The number in a control group's file. A missing file, or "max", sets no limit.
static size_t read_limit(const char *root, const char *group, const char *name) {
    char text[PATH_MAX + 64];
    snprintf(text, sizeof text, "%s%s/%s", root, group, name);
    FILE *file = fopen(text, "re");
    if (!file) {
        return SIZE_MAX;
    }
    size_t limit = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
    fclose(file);
    return limit ? limit : SIZE_MAX;
}

/// The lowest limit of a group and its ancestors. It consumes `group`.
static size_t inherited_limit(const char *root, char *group, const char *name) {
    size_t limit = read_limit(root, group, name);
    for (char *slash = strrchr(group, '/'); slash; slash = strrchr(group, '/')) {
        *slash = '\0';
        limit = smaller(limit, read_limit(root, group, name));
    }
    return limit;
}

static size_t control_group_limit(void) {
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups) {
        return SIZE_MAX;
    }
    size_t limit = SIZE_MAX;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, groups)) {
        line[strcspn(line, "\n")] = '\0';
        char *version_1 = strstr(line, ":memory:");
        if (strncmp(line, "0::", 3) == 0) {
            limit = smaller(limit, inherited_limit("/sys/fs/cgroup", line + 3, "memory.max"));
        } else if (version_1) {
            limit = smaller(limit, inherited_limit("/sys/fs/cgroup/memory", version_1 + 8,
                                                   "memory.limit_in_bytes"));
        }
    }
    fclose(groups);
    return limit;
}

static size_t process_limit(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

size_t keel_virtual_limit(void) {
    size_t machine = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    size_t process = smaller(process_limit(RLIMIT_AS), process_limit(RLIMIT_DATA));
    return smaller(smaller(machine, process), control_group_limit());
}
