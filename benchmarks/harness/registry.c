#include "harness/registry.h"

#include <keel/core/error.h>

#include <string.h>

typedef struct Peer {
    const char *row_name;
    const BenchSide *side;
} Peer;

static BenchRows rows;
static KEEL_ARRAY(Peer) peers;

void bench_add_row(const BenchRow *row) {
    KEEL_REQUIRE(!bench_find_row(row->name), "there are two rows named %s", row->name);
    KEEL_REQUIRE(row->group && row->peer_name && row->goal > 0 && row->operations > 0 &&
                     row->keel.run && row->keel.checksum,
                 "the row %s needs a group, peer_name, goal, operations, run and checksum",
                 row->name);
    keel_array_add(&rows, row);
}

void bench_add_peer(const char *row_name, const BenchSide *peer) {
    KEEL_REQUIRE(peer->run && peer->checksum, "the peer of %s needs run and checksum", row_name);
    keel_array_add(&peers, (Peer){row_name, peer});
}

const BenchRows *bench_rows(void) {
    return &rows;
}

const BenchRow *bench_find_row(const char *name) {
    for (size_t i = 0; i < rows.count; i++) {
        if (strcmp(rows.items[i]->name, name) == 0) {
            return rows.items[i];
        }
    }
    return NULL;
}

const BenchSide *bench_find_peer(const BenchRow *row) {
    for (size_t i = 0; i < peers.count; i++) {
        if (strcmp(peers.items[i].row_name, row->name) == 0) {
            return peers.items[i].side;
        }
    }
    return NULL;
}
