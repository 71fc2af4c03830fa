/* A server whose loops all turn on the caller's thread, by a clock that the caller winds. Its peers
 * are socket pairs. Much the same happens each time, and a minute passes in an instant.
 *
 *     staged *stage = staged_open(NULL, NULL);
 *     staged_peer *ada = staged_connect(stage, dispatch_adopt);
 *     staged_send(stage, ada, join, size);
 *     staged_pass(stage, 100);
 *     ... ada->heard ...
 *     staged_close(stage);
 *
 * It does without Check, so that the fuzzers can use it, and aborts if it cannot go on. */
#ifndef TESTS_SUPPORT_STAGED_H
#define TESTS_SUPPORT_STAGED_H

#include "server/net/datagram_sockets.h"
#include "server/service.h"

enum { STAGED_PEERS = 32 };

typedef struct staged_peer {
    int socket;          /* -1 once either end has closed */
    camber_buffer heard; /* all that the server has sent */
    size_t read;         /* how much of that staged_next has given */
} staged_peer;

typedef struct staged {
    service service;
    loop loops[2];
    staged_peer peers[STAGED_PEERS];
    uint32_t peer_count;
    datagram_sockets datagrams;
} staged;

/* Records into `writer`, whose file is `database`, unless they are NULL. There is no room yet. */
staged *staged_open(recorder *writer, const char *database);

/* Opens a realtime room `main` of four seats, the last a bot's. */
void staged_host(staged *self, camber_scene *scene);

/* The same with other seats, of which the last `bots` are bots'. */
struct room *staged_launch(staged *self, camber_scene *scene, uint32_t seats, uint32_t bots);

/* `adopt` is dispatch_adopt or router_adopt. Returns NULL past STAGED_PEERS. */
staged_peer *staged_connect(staged *self, void (*adopt)(connection *link));
void staged_hang_up(staged_peer *peer);

/* Has the server offer datagrams, and returns the socket that stands for all its clients'. */
int staged_open_datagrams(staged *self);

/* Gives a peer that has hung up a new connection. */
void staged_reconnect(staged *self, staged_peer *peer, void (*adopt)(connection *link));

/* Each turns the loops until nothing is left to do, or for long enough that it should be. */
void staged_send(staged *self, staged_peer *peer, const void *bytes, size_t size);
void staged_pass(staged *self, uint32_t milliseconds);

/* Winds the clock on to `ns`, and has it stand still while the loops do what is due and the workers
 * finish. So exactly the same happens each time. */
void staged_turn_at(staged *self, uint64_t ns);

/* Replaces `message` with the next whole one that the peer has heard. Absent if there is none. */
camber_value staged_next(staged_peer *peer, camber_buffer *message);

/* Stops the server, and aborts unless every room, connection and budget has been given back. */
void staged_close(staged *self);

#endif
