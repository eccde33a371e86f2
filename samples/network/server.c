/// Runs the game for two clients, and sends each what has changed since the last that it got.
#include "link.h"
#include "pond.h"

#include <stdio.h>

typedef struct Seat {
    Player *player; ///< Null while it is free.
    KeelBaseline sent[HISTORY];
} Seat;

typedef struct Server {
    KeelWorld *world;
    Link link;
    Seat seats[MAX_CONNECTIONS];
    size_t joined;
    uint32_t last_snapshot;
} Server;

static void seat_player(Server *server, Seat *seat) {
    seat->player = keel_object_new(server->world, Player);
    keel_object_add_root(seat->player);
    server->joined++;
}

static void free_seat(Seat *seat) {
    keel_object_destroy(seat->player);
    seat->player = NULL;
    for (size_t i = 0; i < HISTORY; i++) {
        keel_string_free(&seat->sent[i].bytes);
    }
}

static void run_call(Server *server, LinkEvent *event) {
    KeelRemoteCall call = {0};
    KeelError error;
    if (!keel_packet_read_call(&event->reader, &call, &error) ||
        !keel_packet_read_end(&event->reader, &error) ||
        !keel_remote_call_run(&call, server->seats[event->from].player, &error)) {
        link_hang_up(&server->link, event->from, &error);
    }
    keel_remote_call_free(&call);
}

static void listen_for_a_frame(Server *server) {
    LinkEvent event;
    for (uint32_t deadline = enet_time_get() + 16; link_poll(&server->link, deadline, &event);) {
        if (event.kind == LINK_JOINED) {
            seat_player(server, &server->seats[event.from]);
        } else if (event.kind == LINK_PACKET) {
            run_call(server, &event);
        } else {
            free_seat(&server->seats[event.from]);
        }
    }
}

static void send_snapshot(Server *server, size_t to, const Snapshot *snapshot) {
    Seat *seat = &server->seats[to];
    uint32_t number = server->last_snapshot, acknowledged = seat->player->acknowledged;
    SnapshotHeader header = {number, number - acknowledged < HISTORY ? acknowledged : 0};
    const KeelBaseline *earlier = header.baseline ? &seat->sent[header.baseline % HISTORY] : NULL;
    KeelPacket packet = {0};
    KeelError error;
    require(keel_packet_write(&packet, KEEL_VALUE_AT(SnapshotHeader, &header), &error) &&
                keel_packet_write_delta(&packet, KEEL_VALUE_AT(Snapshot, snapshot), earlier,
                                        &seat->sent[number % HISTORY], &error),
            &error);
    link_send(&server->link, to, &packet, LOSSY);
}

/// False if nobody is there.
static bool send_snapshots(Server *server, bool is_last) {
    Snapshot snapshot = pond_snapshot(server->world);
    snapshot.is_last = is_last;
    server->last_snapshot++;
    bool is_heard = false;
    for (size_t i = 0; i < MAX_CONNECTIONS; i++) {
        if (server->seats[i].player) {
            send_snapshot(server, i, &snapshot);
            is_heard = true;
        }
    }
    keel_value_destroy(KEEL_TYPE(Snapshot), &snapshot);
    return is_heard;
}

static bool is_game_over(const Server *server) {
    bool is_over = server->joined >= MAX_CONNECTIONS;
    for (size_t i = 0; i < MAX_CONNECTIONS; i++) {
        is_over &= !server->seats[i].player || server->seats[i].player->is_done;
    }
    return is_over;
}

int main(int count, char **arguments) {
    if (count != 2) {
        fputs("usage: pond_server SEED\n", stderr);
        return 2;
    }
    uint16_t seed = number_argument(arguments[1]);
    KeelError error;
    KeelEngine *engine = keel_engine_create(
        &(KeelEngineDesc){.headless = true, .runs_on = KEEL_RUNS_ON_SERVER}, &error);
    require(engine, &error);
    const KeelType *types[] = {KEEL_TYPE(SnapshotHeader), KEEL_TYPE(Snapshot), REPLICATED_TYPES};
    Server server = {.world = keel_engine_world(engine),
                     .link = link_open((KeelProtocol){types, KEEL_COUNT(types)}, seed)};
    fprintf(stderr, "listening on port %u\n", server.link.host->address.port);

    while (!is_game_over(&server)) {
        listen_for_a_frame(&server);
        keel_engine_step(engine);
        send_snapshots(&server, false);
    }
    // Any one packet may be lost, so the end is told until everybody has left.
    while (send_snapshots(&server, true)) {
        listen_for_a_frame(&server);
    }

    pond_print(server.world);
    link_close(&server.link);
    keel_engine_destroy(engine);
    return 0;
}
