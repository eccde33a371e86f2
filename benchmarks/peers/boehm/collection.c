#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc.h>

#include <stdint.h>

typedef struct Node {
    struct Node *links[4];
    uint64_t number, payload[3];
} Node;

typedef struct Particle {
    Node *node;
    uint64_t number;
} Particle;

#include "rows/collection.h"

enum {
    CHURN_HEAP_BYTES = 1 << 20 ///< The fastest of the sizes up to 16 MiB.
};

static struct {
    Node *node;
    Particle *kept[CHURN_KEPT];
    void *free_particles;
} roots;

static Node *make_node(void) {
    return GC_MALLOC(sizeof(Node));
}

/// Without interior pointers no object is padded, and the other rows' statics are not scanned.
static void start(unsigned threads) {
    GC_set_all_interior_pointers(0);
    GC_set_no_dls(1);
    GC_set_markers_count(threads);
    GC_INIT();
    GC_clear_roots();
    GC_add_roots(&roots, &roots + 1);
    GC_start_mark_threads();
}

static void make_graph(void) {
    start(COLLECTION_THREADS);
    GC_disable();
    roots.node = collection_make_graph();
    GC_enable();
}

static void make_tree(void) {
    start(COLLECTION_THREADS);
    GC_disable();
    roots.node = collection_make_tree(COLLECTION_NODES);
    GC_enable();
}

static void make_heap(void) {
    start(1);
    GC_expand_hp(CHURN_HEAP_BYTES);
}

/// Takes objects from the collector a list at a time, which is its fastest way.
static void churn(void) {
    for (uint64_t number = 0; number < CHURN_PARTICLES; number++) {
        void *cell = roots.free_particles ? roots.free_particles : GC_malloc_many(sizeof(Particle));
        roots.free_particles = GC_NEXT(cell);
        Particle *particle = cell;
        *particle = (Particle){.number = number};
        roots.kept[number % CHURN_KEPT] = particle;
        bench_barrier();
    }
}

static uint64_t graph_checksum(void) {
    return collection_graph_checksum(roots.node);
}

static uint64_t tree_checksum(void) {
    return collection_tree_checksum(roots.node);
}

static uint64_t churn_checksum(void) {
    return collection_churn_checksum(roots.kept);
}

BENCH_PEER(gc_graph_1m, .setup = make_graph, .run = GC_gcollect, .checksum = graph_checksum);
BENCH_PEER(gc_tree_1m, .setup = make_tree, .run = GC_gcollect, .checksum = tree_checksum);
BENCH_PEER(gc_churn, .setup = make_heap, .run = churn, .checksum = churn_checksum);
