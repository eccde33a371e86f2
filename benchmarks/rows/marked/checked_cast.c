#include "rows/checked_cast.h"

#include <keel/object/heap.h>

KEEL_CLASS()
typedef struct Organism {
    KeelObject base;
    uint64_t number;
} Organism;

KEEL_CLASS()
typedef struct Vertebrate {
    Organism base;
} Vertebrate;

KEEL_CLASS()
typedef struct Mammal {
    Vertebrate base;
} Mammal;

KEEL_CLASS()
typedef struct Canine {
    Mammal base;
} Canine;

KEEL_CLASS()
typedef struct Wolf {
    Canine base;
} Wolf;

static void *objects[CAST_OBJECTS];
static uint64_t total;

static void setup(void) {
    void *root = keel_heap_create(KEEL_TYPE(KeelObject));
    for (size_t i = 0; i < CAST_OBJECTS; i++) {
        Organism *organism = objects[i] = keel_object_new(root, Wolf);
        organism->number = i;
    }
}

static void cast(void) {
    uint64_t sum = 0;
    for (size_t step = 0; step < CAST_STEPS; step++) {
        sum += keel_object_cast_checked(objects[step % CAST_OBJECTS], Organism)->number;
    }
    total = sum;
}

static uint64_t checksum(void) {
    return total;
}

BENCH_ROW(checked_cast, .group = "objects", .peer_name = "GObject", .goal = 3.0,
          .operations = CAST_STEPS, .keel = {.setup = setup, .run = cast, .checksum = checksum});
