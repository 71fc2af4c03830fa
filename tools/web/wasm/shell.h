/* What camber.wasm exports: a session, behind calls that take only numbers. src/session.ts is the
 * other side.
 *
 * Each instance of the module holds one session or one ghost, so JavaScript's collector frees it
 * whole. Bytes go in through shell_input, and out through the import `send`. The rest comes out as
 * arrays of doubles, which last until the next call, and are NULL when memory runs out. */
#ifndef TOOLS_WEB_WASM_SHELL_H
#define TOOLS_WEB_WASM_SHELL_H

#include "core/camber.h"

#ifdef __wasm__
#define SHELL_EXPORT(name) __attribute__((export_name(#name)))
#define SHELL_IMPORT(name) __attribute__((import_module("camber"), import_name(#name)))
#else
#define SHELL_EXPORT(name)
#define SHELL_IMPORT(name)
#endif

SHELL_IMPORT(send) void shell_send(const uint8_t *bytes, size_t size);

/* Room for the next call's bytes, or NULL when memory runs out. */
SHELL_EXPORT(input) uint8_t *shell_input(size_t size);

/* The input is a msgpack map of the keys of `join`. The calls below need this to have succeeded. */
SHELL_EXPORT(open) bool shell_open(double timeout_seconds, double resume_seconds);

/* Why it did not open, or why its connection is over; NULL if neither. */
SHELL_EXPORT(failure) const char *shell_failure(void);

SHELL_EXPORT(join) void shell_join(double now);
SHELL_EXPORT(lose) void shell_lose(double now);
SHELL_EXPORT(retryWait) double shell_retry_wait(double now);

typedef enum shell_heard { SHELL_NOTHING, SHELL_MESSAGE, SHELL_SNAPSHOT } shell_heard;

/* The input is one message. Returns what it was to the game. */
SHELL_EXPORT(receive) shell_heard shell_receive(double now);

/* Holds an input, which shell_tend sends for each tick unless the room is in lockstep. That returns
 * the seconds within which to call it again. */
SHELL_EXPORT(hold) void shell_hold(double throttle, double brake, double steer, uint16_t buttons);
SHELL_EXPORT(tend) double shell_tend(double now);

/* The input is a name, ended by NUL, that the room's buttons lack. Returns what to say of it. */
SHELL_EXPORT(unknownButton) const char *shell_unknown_button(void);

/* The snapshot that was just received: whether it has a hash, and that in two halves; whether it
 * has `input`, and its tick, lead (or NaN) and late; the address and size of a msgpack map of its
 * other keys, if it has events or any more; and then a view.
 *
 * A view is its tick; the address and size of its texts, each ended by NUL, or 0 and 0 if they are
 * as in this call's last view; the same for its Vars as msgpack, which is nil if there are none;
 * and for each of snapshot_layouts a count and that many rows. */
SHELL_EXPORT(snapshot) const double *shell_snapshot(void);

/* The view to draw now. It is also NULL if there is none. */
SHELL_EXPORT(present) const double *shell_present(double now);

/* The address and size of the camber_predictions since the last call, as msgpack arrays of [id,
 * fate, event], end to end. It is NULL if there are none. */
SHELL_EXPORT(predictions) const double *shell_predictions(void);

/* The round trip, the lead, late inputs, corrections and their metres, desyncs and snapshots. */
SHELL_EXPORT(about) const double *shell_about(double now);

/* In place of shell_open: the input is a ghost, as msgpack. shell_failure says why it failed. */
SHELL_EXPORT(openGhost) bool shell_open_ghost(void);

/* Each gives x, y, z, yaw, seconds and the gap. The second takes the race's seconds and a standing,
 * whose `finish_seconds` is NaN until it has finished. It is also NULL if there is no pose. */
SHELL_EXPORT(ghostAt) const double *shell_ghost_at(double seconds);
SHELL_EXPORT(ghostBeside)
const double *shell_ghost_beside(double seconds, uint32_t laps, double distance,
                                 double last_lap_seconds, double finish_seconds);

#endif
