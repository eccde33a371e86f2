#include "rows/checked_cast.h"

#include <glib-object.h>

typedef struct Organism {
    GObject base;
    uint64_t number;
} Organism;

static GType organism_type;
static void *objects[CAST_OBJECTS];
static uint64_t total;

static void setup(void) {
    const char *const names[CAST_DEPTH] = {"Organism", "Vertebrate", "Mammal", "Canine", "Wolf"};
    GType type = G_TYPE_OBJECT;
    for (size_t i = 0; i < CAST_DEPTH; i++) {
        type = g_type_register_static_simple(type, names[i], sizeof(GObjectClass), NULL,
                                             sizeof(Organism), NULL, 0);
    }
    organism_type = g_type_from_name(names[0]);
    for (size_t i = 0; i < CAST_OBJECTS; i++) {
        Organism *organism = objects[i] = g_object_new(type, NULL);
        organism->number = i;
    }
}

/// GLib's own checked cast may be compiled to nothing when optimising, so this asks for the check.
static void cast(void) {
    uint64_t sum = 0;
    for (size_t step = 0; step < CAST_STEPS; step++) {
        Organism *organism = objects[step % CAST_OBJECTS];
        g_assert(G_TYPE_CHECK_INSTANCE_TYPE(organism, organism_type));
        sum += organism->number;
    }
    total = sum;
}

static uint64_t checksum(void) {
    return total;
}

BENCH_PEER(checked_cast, .setup = setup, .run = cast, .checksum = checksum);
