/* All of a Camber client but its socket and its clock. Bytes and the time go in. Bytes to send,
 * views and events come out. camber_client.h and the JavaScript package are shells around it.
 *
 *     camber_session *session = camber_session_create(&options, send_to_server, &link, &error);
 *     camber_session_join(session, now());                          with each new connection
 *     while (camber_session_lives(session, &error)) {
 *         camber_session_receive(session, bytes, size, now());      with whatever has come
 *         camber_session_tend(session, now());
 *         camber_session_drive(session, input, now());
 *         draw(camber_session_present(session, now()));
 *     }
 *     camber_session_destroy(session);
 *
 * It joins, keeps time with the server so that inputs arrive just before their ticks, and decodes
 * any stream to one view. On the mirror stream it predicts, fades corrections in, and reports a
 * desync by itself. It knows when a lost connection is worth another try, and how to resume.
 *
 * It does not connect, wait, encrypt, resend or reorder: give it the server's bytes once each and
 * in order. It reads no file and no JSON, and starts no thread.
 *
 * Times are seconds on any one clock that is never negative and never goes back. A session belongs
 * to one thread at a time. What it returns is its own, and is valid until it next receives. */
#ifndef CAMBER_SESSION_H
#define CAMBER_SESSION_H

#include "camber.h"
#include "camber/rollback.h"

/* ---- What a client sees ---------------------------------------------------------------------- */

typedef struct camber_client_entities {
    const camber_entity *items;
    size_t count;
} camber_client_entities;

typedef struct camber_client_standing {
    const char *id;
    camber_standing standing;
    CAMBER_RESERVED(2);
} camber_client_standing;

/* A snapshot of any stream. Its structs have what a plain snapshot has, so `slot`, `birth`,
 * `roles`, `treadmill` and, but on the mirror stream, `seat` mean nothing, `along` and `across` are
 * 0 without a track, and an obstacle's x and z are its centre. */
typedef struct camber_client_view {
    double tick;
    bool has_hash; /* not on the delta stream, nor between snapshots */
    uint64_t hash;
    const camber_entity *car; /* the client's own among `cars`, or NULL */
    camber_client_entities cars, patches, obstacles, triggers, props;
    const camber_slab *slabs;
    size_t slab_count;
    const camber_race *race; /* NULL without one */
    const camber_client_standing *standings;
    size_t standing_count;
    camber_value vars; /* {ENTITY: {KEY: VALUE}}; absent where there are none */
    CAMBER_RESERVED(15);
} camber_client_view;

/* All that one snapshot brought. */
typedef struct camber_client_snapshot {
    const camber_client_view *view;
    camber_value events; /* a list */
    camber_value plain;  /* the whole message on the plain stream, for keys such as `sensors` */

    /* How a driver's inputs arrive: the snapshot's `input`, as docs/protocol.md gives it. */
    bool has_input, has_lead;
    uint64_t input_tick, late_inputs;
    double lead;

    camber_value own; /* its `own`, which camber_session_entity has taken in; mostly absent */
    CAMBER_RESERVED(7);
} camber_client_snapshot;

typedef enum camber_fate {
    CAMBER_PREDICTED,  /* it has just happened in the predicted world, for the first time */
    CAMBER_CONFIRMED,  /* it was predicted, and the server had it too */
    CAMBER_CANCELLED,  /* it was predicted, and the server did not have it */
    CAMBER_UNPREDICTED /* the server had it, and it was not predicted */
} camber_fate;

/* News of one event. Each that is predicted is later either confirmed or cancelled, once. */
typedef struct camber_prediction {
    uint64_t id; /* from 1; the same in both pieces of news of an event */
    camber_fate fate;
    camber_value event; /* the server's, or else as it was first predicted */
    CAMBER_RESERVED(4);
} camber_prediction;

/* The times that a snapshot has moved a predicted car. */
typedef struct camber_client_corrections {
    uint64_t count;
    double total_m, worst_m;
    CAMBER_RESERVED(2);
} camber_client_corrections;

typedef struct camber_client_info {
    bool joined; /* it has a welcome and a view (or with `no_room`, a pong), and the connection
                    lives */
    double round_trip_seconds; /* 0 until it is known */
    double tick;               /* the server's clock now, as near as can be told */
    double lead;               /* how many ticks early the worst of the latest inputs arrived */

    /* Totals. */
    uint64_t snapshots, inputs, late_inputs, desyncs;
    uint64_t bytes_down, bytes_up;
    uint64_t join_bytes; /* of bytes_down, those of each welcome and the snapshot after it */
    camber_client_corrections own, rivals; /* of its car, and of the other seats' */
    bool udp; /* inputs and snapshots go by datagram now, and not over the connection */
    CAMBER_RESERVED(15);
} camber_client_info;

/* ---- What a client asks for ------------------------------------------------------------------ */

/* What is left as zero takes its default. All of it is copied. */
typedef struct camber_client_options {
    /* HOST:PORT or [IPV6]:PORT, after "tls://" for TLS; 127.0.0.1:7400. A session ignores it. */
    const char *address;

    /* The keys of `join`, as docs/protocol.md gives them. */
    const char *room, *role, *stream, *name, *token, *resume;
    double rate;
    camber_value create;
    camber_value other_keys; /* a map of those that have no member here, such as `omit` */

    double timeout_seconds; /* for which the server may say nothing; 10 */

    /* Called as bytes are received, with a value that lasts for the call. They may use the client,
     * but not poll, feed, resume or close it. The first hears each event of the world once and in
     * order, when the view shows it. The second hears each message that is not a snapshot, such as
     * `welcome`, `lobby`, `results`, and the reply or `error` that a request gets. */
    void (*on_event)(void *context, camber_value event);
    void (*on_message)(void *context, camber_value message);
    void *context;

    /* Called like those two, with each snapshot, after its events. */
    void (*on_snapshot)(void *context, const camber_client_snapshot *snapshot);
    double resume_seconds;  /* for which a lost connection is worth another try; none */
    const char *class_name; /* the `class` of `join` */

    /* Hears every event as early as it can be known, as the client drives or receives. It may read
     * the client, but not drive it. */
    void (*on_prediction)(void *context, const camber_prediction *news);

    /* More keys of `join`: a queue for quick match, a list of classes, and a small map. */
    const char *match;
    camber_value classes, data;

    /* Joins no room, and only carries requests, each of which gets `token` unless it has one. */
    bool no_room;
    bool no_udp;         /* keeps a camber_client to its connection. A session has nothing else. */
    const char *ca_file; /* for TLS: the certificates to trust, as PEM, in place of the system's */
    CAMBER_RESERVED(7);
} camber_client_options;

/* ---- The connection -------------------------------------------------------------------------- */

typedef struct camber_session camber_session;

/* Takes one whole message for the server, whose bytes last for the call. It may not use the
 * session. It returns false only for want of memory, which ends the session. */
typedef bool camber_session_sender(void *transport, const uint8_t *bytes, size_t size);

/* `options` may be NULL. Nothing is sent until camber_session_join. */
CAMBER_API camber_session *camber_session_create(const camber_client_options *options,
                                                 camber_session_sender *send, void *transport,
                                                 camber_error *error);
CAMBER_API void camber_session_destroy(camber_session *session); /* takes NULL */

/* Begins a connection, and forgets what was half received on the last. It asks to join, or after a
 * welcome to take the seat back. A session that had no seat joins its room anew. */
CAMBER_API void camber_session_join(camber_session *session, double now);

/* Takes the next bytes, which may be cut anywhere, and calls the options' listeners. */
CAMBER_API void camber_session_receive(camber_session *session, const uint8_t *bytes, size_t size,
                                       double now);

/* Pings, and gives up on a silent server. Returns the seconds within which to call it again. */
CAMBER_API double camber_session_tend(camber_session *session, double now);

/* Says that the transport has failed, or could not connect. `why` may be NULL. */
CAMBER_API void camber_session_lose(camber_session *session, const camber_error *why, double now);

/* False once the connection is over, with CAMBER_ENVIRONMENT if it failed or the server ended it,
 * CAMBER_INVALID or CAMBER_LIMIT if the join was refused, and CAMBER_DAMAGED if what came made no
 * sense. */
CAMBER_API bool camber_session_lives(const camber_session *session, camber_error *error);

/* Once it is over: the seconds until it is time to connect and join again. INFINITY if that is no
 * use, because the seat is gone, it never had a snapshot, or `resume_seconds` have run out. */
CAMBER_API double camber_session_retry_wait(const camber_session *session, double now);

/* The last `welcome`, with the room, the run, the car and the scene. Absent before the first. */
CAMBER_API camber_value camber_session_welcome(const camber_session *session);

CAMBER_API camber_client_info camber_session_about(const camber_session *session, double now);

/* ---- Driving and asking ---------------------------------------------------------------------- */

/* The seconds until an input is due: 0 if one is, and INFINITY if none is in sight. */
CAMBER_API double camber_session_input_wait(const camber_session *session, double now);

/* If an input is due, sends this one, predicts with it, and returns its tick; else returns 0. In a
 * lockstep room one is due for each snapshot. Ticks rise, except after the server has lost time.
 * Its buttons count even if none is due: each press reaches the world once, however short it is. */
CAMBER_API uint64_t camber_session_drive(camber_session *session, camber_input input, double now);

/* Takes the buttons alone, and sends nothing. It is for a key that goes down or up between frames.
 */
CAMBER_API void camber_session_hold(camber_session *session, uint16_t buttons);

/* Sends any request of the protocol. The session keeps negative `id`s for itself. */
CAMBER_API bool camber_session_send(camber_session *session, camber_value request,
                                    camber_error *error);

/* Sends {type: TYPE} with the keys of the map `keys`, which may be absent, and returns a number for
 * camber_session_reply, or 0 on failure. CAMBER_MAX_REQUESTS may be open at once. It is not for
 * what a snapshot or a welcome answers: `input`, `reset`, `restore`, `desync` and `takeover`. */
#define CAMBER_MAX_REQUESTS 64
CAMBER_API uint32_t camber_session_request(camber_session *session, const char *type,
                                           camber_value keys, camber_error *error);

/* Absent until the reply has come. Then it is given once, which closes the request, and lasts until
 * the next is given. A failure is {type: "error", code, message}, and its code is `lost` if the
 * connection ended first. */
CAMBER_API camber_value camber_session_reply(camber_session *session, uint32_t request);

/* ---- Seeing ---------------------------------------------------------------------------------- */

/* The world to draw now. A driver on the mirror stream gets the predicted world, in which what is
 * left of a correction halves every 70 ms. Others get camber_session_interpolate at the render
 * tick. The view lasts until the next call of either. NULL before the first snapshot, and when
 * memory runs out. */
CAMBER_API const camber_client_view *camber_session_present(camber_session *session, double now);

/* The newest snapshot, or NULL before the first. */
CAMBER_API const camber_client_view *camber_session_latest(const camber_session *session);

/* Appends an entity as of the newest snapshot, shaped as in a scene: {tags, components, data}. Give
 * the `id` and `source` of something in a view, or any id of the scene and NULL. A seat or a pool's
 * instance is its source with its own props laid over it. False if there is no such entity, or
 * `out` fails. */
CAMBER_API bool camber_session_entity(const camber_session *session, const char *id,
                                      const char *source, camber_buffer *out);

/* A tick that runs evenly, and just far enough behind that snapshots come in time. */
CAMBER_API double camber_session_render_tick(camber_session *session, double now);

/* The world at `tick`, between the snapshots on either side, or at the nearest. Snapshots are kept
 * from the first call on. */
CAMBER_API const camber_client_view *camber_session_interpolate(camber_session *session,
                                                                double tick);

/* On the mirror stream, the confirmed and the predicted world; else NULL. */
CAMBER_API const camber_rollback *camber_session_rollback(const camber_session *session);

/* ---- Ghosts ---------------------------------------------------------------------------------- */

typedef struct camber_ghost camber_ghost;

typedef struct camber_ghost_pose {
    double x, y, z, yaw;
    double seconds;     /* into its lap or race */
    double gap_seconds; /* by which the live car is behind it; negative if that is ahead */
    CAMBER_RESERVED(4);
} camber_ghost_pose;

/* Copies what it needs of the reply to a `ghost` request. It belongs to no session. */
CAMBER_API camber_ghost *camber_ghost_create(camber_value reply, camber_error *error);
CAMBER_API void camber_ghost_destroy(camber_ghost *ghost); /* takes NULL */

/* Where it is so many seconds into its lap or race, or at the nearer end. The gap is 0. */
CAMBER_API camber_ghost_pose camber_ghost_at(const camber_ghost *ghost, double seconds);

/* Where it is in a race against the car of that id, or with NULL the view's own. A lap's ghost sets
 * off again with each of the car's laps, which it times, so call this with each frame and for one
 * car. Returns false if the car has no standing, and for a lap's ghost if the car has finished or
 * its lap began before the first call. */
CAMBER_API bool camber_ghost_beside(camber_ghost *ghost, const camber_client_view *view,
                                    const char *car, camber_ghost_pose *pose);

#endif
