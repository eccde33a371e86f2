#include "core/platform/control_group.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/// A group's file holds an amount, or an amount and the period it is for, or "max" for no limit.
static size_t read_limit(const char *root, const char *group, const char *name) {
    char text[PATH_MAX + 64];
    snprintf(text, sizeof text, "%s%s/%s", root, group, name);
    FILE *file = fopen(text, "re");
    if (!file) {
        return SIZE_MAX;
    }
    char *rest = text;
    size_t amount = fgets(text, sizeof text, file) ? strtoull(text, &rest, 10) : 0;
    fclose(file);
    if (amount == 0) {
        return SIZE_MAX;
    }
    size_t period = strtoull(rest, NULL, 10);
    return period ? (amount - 1) / period + 1 : amount;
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

/// The limit in the hierarchy that is mounted at `root` and listed with `label`.
static size_t limit_in(const char *root, const char *label, const char *name) {
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups) {
        return SIZE_MAX;
    }
    size_t limit = SIZE_MAX;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, groups)) {
        line[strcspn(line, "\n")] = '\0';
        char *after_number = line + strspn(line, "0123456789");
        if (strncmp(after_number, label, strlen(label)) == 0) {
            limit = inherited_limit(root, after_number + strlen(label), name);
        }
    }
    fclose(groups);
    return limit;
}

size_t keel_control_group_memory(void) {
    return smaller(limit_in("/sys/fs/cgroup", "::", "memory.max"),
                   limit_in("/sys/fs/cgroup/memory", ":memory:", "memory.limit_in_bytes"));
}

size_t keel_control_group_processors(void) {
    return limit_in("/sys/fs/cgroup", "::", "cpu.max");
}
