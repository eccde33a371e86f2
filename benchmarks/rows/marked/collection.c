#include <keel/object/collector.h>
#include <keel/object/heap.h>

KEEL_CLASS()
typedef struct Node {
    KeelObject base;
    struct Node *links[4];
    uint64_t number, payload[2];
} Node;

KEEL_CLASS()
typedef struct Particle {
    KeelObject base;
    Node *node;
    uint64_t number;
} Particle;

#include "rows/collection.h"

enum {
    PARTICLES_BETWEEN_COLLECTIONS = 20000
};

KEEL_CLASS()
typedef struct Holder {
    KeelObject base;
    Node *node;
    Particle *kept[CHURN_KEPT];
} Holder;

static Holder *holder;
static KeelTasks *tasks;

static Node *make_node(void) {
    return keel_object_new(holder, Node);
}

static void make_heap(void) {
    holder = keel_heap_create(KEEL_TYPE(Holder));
    tasks = keel_tasks_create(&(KeelTasksDesc){.threads = COLLECTION_THREADS});
}

static void make_graph(void) {
    make_heap();
    holder->node = collection_make_graph();
}

static void make_tree(void) {
    make_heap();
    holder->node = collection_make_tree(COLLECTION_NODES);
}

static void collect(void) {
    keel_heap_collect(holder, tasks);
}

static void churn(void) {
    for (uint64_t number = 0; number < CHURN_PARTICLES;) {
        for (size_t i = 0; i < PARTICLES_BETWEEN_COLLECTIONS; i++, number++) {
            Particle *particle = keel_object_new(holder, Particle);
            particle->number = number;
            holder->kept[number % CHURN_KEPT] = particle;
        }
        keel_heap_collect(holder, NULL);
    }
}

static uint64_t graph_checksum(void) {
    return collection_graph_checksum(holder->node);
}

static uint64_t tree_checksum(void) {
    return collection_tree_checksum(holder->node);
}

static uint64_t churn_checksum(void) {
    return collection_churn_checksum(holder->kept);
}

BENCH_ROW(gc_graph_1m, .group = "objects", .peer_name = "Boehm GC", .goal = 3.0,
          .operations = COLLECTION_NODES,
          .keel = {.setup = make_graph, .run = collect, .checksum = graph_checksum});

BENCH_ROW(gc_tree_1m, .group = "objects", .peer_name = "Boehm GC", .goal = 1.0,
          .operations = COLLECTION_NODES,
          .keel = {.setup = make_tree, .run = collect, .checksum = tree_checksum});

BENCH_ROW(gc_churn, .group = "objects", .peer_name = "Boehm GC", .goal = 1.0,
          .operations = CHURN_PARTICLES,
          .keel = {.setup = make_heap, .run = churn, .checksum = churn_checksum});
