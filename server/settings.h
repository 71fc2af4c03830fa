/* What an operator chooses, and the limits that are not a choice. docs/operations.md has both. */
#ifndef SERVER_SETTINGS_H
#define SERVER_SETTINGS_H

#include "replays/prune/retention.h"

enum {
    PROTOCOL_VERSION = 1,

    MAX_THREADS = 256,
    MAX_WAIT_SECONDS = 86400,             /* of any timeout that a flag or a request sets */
    MAX_STRANGER_MESSAGE_BYTES = 2 << 20, /* before `join` succeeds; also an HTTP request */
    MAX_REALTIME_MESSAGE_BYTES = 1 << 20,
    MAX_LOCKSTEP_MESSAGE_BYTES = 16 << 20,
    MAX_HTTP_HEAD_BYTES = 16 << 10,
    MAX_EXPORT_BYTES = 128 << 20,

    /* What all connections together may hold of messages that are not yet handled. */
    STRANGER_BUDGET_BYTES = 32 << 20,
    MEMBER_BUDGET_BYTES = 256 << 20,
    /* The same for HTTP responses that are not yet sent. */
    DOWNLOAD_BUDGET_BYTES = 256 << 20
};

typedef struct settings_names {
    const char *const *items;
    size_t count;
} settings_names;

/* All that this points to must outlive the server. Nothing changes it once the server runs. */
typedef struct settings {
    const char *listen; /* HOST:PORT */
    bool no_udp;
    const char *udp_advertise; /* HOST:PORT, or NULL */
    const char *database;      /* NULL records nothing */
    const char *replayed;      /* another file of runs, which is only read; or NULL */
    retention keep;
    const char *scenes;   /* a folder whose files clients may name, or NULL */
    camber_buffer queues; /* that there are from the start, as {NAME: TEMPLATE}; or empty */
    uint32_t rules;       /* of a room or a batch that asks for none; 0 for the newest */
    uint32_t threads;     /* that run rooms */

    camber_buffer secret; /* signs tokens; empty if none are asked for */
    const char *audience; /* what the `aud` of a token must name */
    bool open;            /* a proxy, or an address beyond loopback, needs no secret */
    settings_names origins, hosts;

    uint32_t max_rooms, max_connections;
    double max_rate; /* messages a second from one client */
    double max_load; /* the share of a core past which a thread takes nobody new */
    double join_seconds, grace_seconds, lobby_seconds, linger_seconds, stall_seconds;
    double drain_seconds;
    uint16_t agones_port; /* of its sidecar, on loopback; 0 if there is none */
} settings;

#endif
