/// The work of `gc_graph_1m`, `gc_tree_1m` and `gc_churn`. Define `Node` and `Particle` before
/// including it, and `make_node` after.
///
/// A node has 64 bytes, four `links` and a `number`. A particle has a `node` and a `number`.
#pragma once

#include "bench.h"

#include <keel/core/memory.h>
#include <keel/core/random.h>

enum {
    COLLECTION_NODES = 1000000,
    COLLECTION_LINKS = 4,
    COLLECTION_THREADS = 2,
    CHURN_PARTICLES = 10000000,
    CHURN_KEPT = 256, ///< The newest particles are alive, and all others garbage.
};

_Static_assert(sizeof(Node) == 64, "both sides collect objects of 64 bytes");

static Node *make_node(void);

/// The first links form one cycle in random order, so that all are alive. The rest lead anywhere.
KEEL_INLINE Node *collection_make_graph(void) {
    KeelRandom random = keel_random_seed(1);
    Node **nodes = KEEL_NEW_ARRAY(Node *, COLLECTION_NODES);
    for (uint32_t i = 0; i < COLLECTION_NODES; i++) {
        uint32_t place = keel_random_below(&random, i + 1);
        nodes[i] = nodes[place];
        nodes[place] = make_node();
        nodes[place]->number = i;
    }
    for (size_t i = 0; i < COLLECTION_NODES; i++) {
        nodes[i]->links[0] = nodes[(i + 1) % COLLECTION_NODES];
        for (size_t link = 1; link < COLLECTION_LINKS; link++) {
            nodes[i]->links[link] = nodes[keel_random_below(&random, COLLECTION_NODES)];
        }
    }
    Node *first = nodes[0];
    keel_free(nodes);
    return first;
}

KEEL_INLINE uint64_t collection_graph_checksum(const Node *node) {
    uint64_t hash = 0;
    for (size_t i = 0; i < COLLECTION_NODES; i++, node = node->links[0]) {
        hash = keel_hash_mix(hash, node->number);
    }
    return hash;
}

/// A balanced binary tree, made depth first.
KEEL_INLINE Node *collection_make_tree(size_t count) {
    if (count == 0) {
        return NULL;
    }
    Node *node = make_node();
    node->number = count;
    node->links[0] = collection_make_tree(count / 2);
    node->links[1] = collection_make_tree(count - 1 - count / 2);
    return node;
}

KEEL_INLINE uint64_t collection_tree_checksum(const Node *node) {
    return node ? keel_hash_mix(node->number + collection_tree_checksum(node->links[0]),
                                collection_tree_checksum(node->links[1]))
                : 0;
}

KEEL_INLINE uint64_t collection_churn_checksum(Particle *const *kept) {
    uint64_t hash = 0;
    for (size_t i = 0; i < CHURN_KEPT; i++) {
        hash = keel_hash_mix(hash, kept[i]->number);
    }
    return hash;
}
