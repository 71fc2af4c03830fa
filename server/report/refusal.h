/* Why a request was refused: a code for programs and a message for people. */
#ifndef SERVER_REPORT_REFUSAL_H
#define SERVER_REPORT_REFUSAL_H

#include "core/data/error.h"

typedef enum refusal_code {
    REFUSAL_BY_STATUS, /* whichever fits the error's status */
    REFUSAL_INVALID,
    REFUSAL_NOT_NOW,
    REFUSAL_UNAUTHORIZED,
    REFUSAL_FORBIDDEN,
    REFUSAL_NOT_FOUND,
    REFUSAL_BAD_METHOD,
    REFUSAL_ROOM_EXISTS,
    REFUSAL_ROOM_FULL,
    REFUSAL_SEAT_TAKEN,
    REFUSAL_BAD_RESUME,
    REFUSAL_BAD_STATE,
    REFUSAL_OVERLOADED,
    REFUSAL_QUOTA, /* a limit that the connection outlives */
    REFUSAL_INTERNAL,
    REFUSAL_FRAMING,
    REFUSAL_LIMIT,
    REFUSAL_CAPACITY, /* a limit too, but on the whole server */
    REFUSAL_SLOW,
    REFUSAL_STALLED
} refusal_code;

/* Start with `code` at 0. A call that fills in a camber_error can then be handed `error` alone. */
typedef struct refusal {
    refusal_code code;
    camber_error error;
} refusal;

/* Both return false. The second gives a code to an error that is already set. */
PRINTF_LIKE(3) bool refuse(refusal *why, refusal_code code, const char *format, ...);
bool refuse_as(refusal *why, refusal_code code);

typedef struct refusal_kind {
    const char *name;
    int http_status;
    bool closes; /* a client's connection does not outlive it */
} refusal_kind;

const refusal_kind *refusal_kind_of(const refusal *why);

/* Writes `code` and `message` into an open map. */
void refusal_write(const refusal *why, camber_buffer *out);

#endif
