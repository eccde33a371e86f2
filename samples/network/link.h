/// Connections over ENet on loopback. They swap schemas first, and play a bad network on purpose.
#pragma once

#include <keel/keel.h>

#include <enet/enet.h>

#define MAX_CONNECTIONS 2

/// Each is a channel of ENet's.
typedef enum Delivery {
    RELIABLE,
    LOSSY, ///< A quarter are dropped, and some of the rest are overtaken.
} Delivery;

typedef struct Connection {
    KeelPeer *peer;   ///< Null until its schema has come, and once it has left.
    ENetPacket *late; ///< Held back until another has been sent.
} Connection;

typedef struct Link {
    ENetHost *host;
    KeelProtocol protocol;
    KeelRandom luck;
    Connection connections[MAX_CONNECTIONS];
    ENetPacket *received;
    unsigned dropped, reordered;
} Link;

typedef struct LinkEvent {
    enum {
        LINK_JOINED,
        LINK_PACKET,
        LINK_LEFT
    } kind;
    size_t from;             ///< The connection's position.
    KeelPacketReader reader; ///< Lasts until the next event.
} LinkEvent;

/// Logs the error and exits unless `ok`.
void require(bool ok, const KeelError *error);

/// Reads a number from the command line, or exits.
uint16_t number_argument(const char *text);

/// Binds 127.0.0.1, at a port that the system picks. It borrows the protocol.
Link link_open(KeelProtocol protocol, uint64_t seed);

void link_connect(Link *link, uint16_t port);

/// Sends the packet and frees it.
void link_send(Link *link, size_t to, KeelPacket *packet, Delivery delivery);

/// Waits for an event until `enet_time_get` reaches `deadline`.
bool link_poll(Link *link, uint32_t deadline, LinkEvent *event);

/// Logs why, if `error` is not null, and asks the other side to leave.
void link_hang_up(Link *link, size_t connection, const KeelError *error);

/// Says what was dropped and reordered, and frees the link.
void link_close(Link *link);
