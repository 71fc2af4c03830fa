/* A room's snapshots, for any number of clients, with no sockets.
 *
 * A room has one source, and each of its clients a subscriber:
 *
 *     stream_source_open(source, world, NULL);               at the start of each run
 *
 *     camber_listener listener = stream_source_listener(source);      in each tick
 *     camber_world_step(world, &frame, &listener);
 *     stream_source_advance(source, &frame);
 *
 *     if (stream_overrun(subscriber))                        for each client
 *         close it with STREAM_OVERRUN_REASON;
 *     else if (stream_due(subscriber) && its socket has room)
 *         stream_take(subscriber, &notes, out);
 *
 * A snapshot that is not taken is skipped. Its events wait for the next one that is.
 *
 * A source and its subscribers belong to one thread at a time. What clients have in common is
 * encoded once, and nothing is allocated once the buffers have grown to the room's needs. */
#ifndef PROTO_STREAM_STREAM_H
#define PROTO_STREAM_STREAM_H

#include "core/camber.h"
#include "proto/stream/compact.h"

/* How many bytes of events and frames may wait for a subscriber, unless its options say. */
#define STREAM_BACKLOG_BYTES ((size_t)1 << 20)
#define STREAM_UNHEARD_BYTES ((size_t)1 << 18)
#define STREAM_OVERRUN_REASON "too slow: unread events passed the backlog limit"

typedef enum stream_kind { STREAM_PLAIN, STREAM_DELTA, STREAM_MIRROR } stream_kind;

/* By stream_kind, and ended by NULL, to serve as a field's `choices`. */
extern const char *const stream_kind_names[];

typedef struct stream_source stream_source;
typedef struct stream_subscriber stream_subscriber;

/* Returns NULL when memory runs out. Open it before anything else. */
stream_source *stream_source_create(void);

/* Takes NULL. Its subscribers must have gone first. */
void stream_source_destroy(stream_source *source);

/* Begins a run, or jumps within one. `world` is borrowed until the next open. `inputs` are those of
 * the frame that led to it, by seat, or NULL for all zero. Every subscriber starts again, and loses
 * the events that it had not taken, so take a last snapshot first where they matter. */
void stream_source_open(stream_source *source, const camber_world *world,
                        const camber_input *inputs);

/* Hand this to every step of the world, and follow the step with stream_source_advance. */
camber_listener stream_source_listener(stream_source *source);
void stream_source_advance(stream_source *source, const camber_frame *frame);

typedef struct stream_options {
    stream_kind kind;
    double rate;          /* snapshots a second, above 0; at most one a tick is ever due */
    int seat;             /* whose slabs and surroundings it gets, or CAMBER_EVERY_SEAT */
    size_t backlog_bytes; /* 0 for STREAM_BACKLOG_BYTES; a lockstep room wants more */
    unsigned omitted;     /* the parts that its plain snapshots lack, as in snapshot.h */
    bool car_table;       /* they have the cars as a table */
} stream_options;

/* The new subscriber is due at once, and gets the events of later ticks. NULL: no memory. */
stream_subscriber *stream_subscribe(stream_source *source, const stream_options *options);
void stream_unsubscribe(stream_subscriber *subscriber); /* takes NULL */

void stream_follow(stream_subscriber *subscriber, int seat);

/* Makes the next snapshot due at once and stand alone, for a client that has lost its state, as in
 * a desync or a resume. Events that it had not taken are kept. */
void stream_restart(stream_subscriber *subscriber);

/* Says that the client has had the events up to `tick`. From the first call on, those that are
 * taken are kept until it has, or until there are more than STREAM_UNHEARD_BYTES of them. */
void stream_acknowledge(stream_subscriber *subscriber, uint64_t tick);

/* For a client whose connection broke: the kept events after `tick` count as not taken. */
void stream_resend(stream_subscriber *subscriber, uint64_t tick);

bool stream_is_starting(const stream_subscriber *subscriber);
bool stream_due(const stream_subscriber *subscriber);

/* Whether it fell more than its backlog behind, or memory ran out. It then yields nothing more. */
bool stream_overrun(const stream_subscriber *subscriber);

/* What one client's snapshot says beside the world. */
typedef struct stream_notes {
    const compact_feedback *input; /* for a driver; else NULL */
    camber_value extra;            /* a map whose keys a plain snapshot gains, or absent */
    camber_value own;              /* the `own` of a snapshot of any stream, or absent */
    /* May be NULL. If not, a mirror's opening message lacks its state, which can be slow to save,
     * and this is set to the place in `out` where the caller is to insert save_for_mirror as
     * msgpack bytes. Other messages leave it alone. */
    size_t *state_at;
} stream_notes;

/* Appends exactly one msgpack message: the present tick, due or not, with every event since the
 * last take. `notes` may be NULL. Returns false, and the client must be closed, if the subscriber
 * is overrun or memory ran out. */
bool stream_take(stream_subscriber *subscriber, const stream_notes *notes, camber_buffer *out);

#endif
