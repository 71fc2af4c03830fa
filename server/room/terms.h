/* The terms of a realtime room: when its races start, and who may do what in it. `create` sets
 * them, and `configure` changes them. None of them is in the world. */
#ifndef SERVER_ROOM_TERMS_H
#define SERVER_ROOM_TERMS_H

#include "core/data/field.h"
#include "replays/store/run.h"
#include "server/report/refusal.h"
#include "server/settings.h"

typedef enum terms_start { START_WHEN_READY, START_WHEN_FULL, START_BY_HOST } terms_start;
typedef enum terms_chat { CHAT_EVERYONE, CHAT_DRIVERS, CHAT_OFF } terms_chat;

typedef struct room_terms {
    int64_t min_drivers;
    int64_t start, chat;  /* a terms_start and a terms_chat */
    double lobby_seconds; /* may be infinite */
    double linger_seconds;
    field_flag rematch, handover;
    uint32_t bots;            /* whose seats are kept for them */
    bool fills;               /* in place of those, a bot has each seat until a person wants it */
    char host[RUN_NAME_SIZE]; /* an account, or a name where there are none; or "" */
    bool host_is_senior;      /* in place of that, whichever driver has been there longest */
} room_terms;

room_terms terms_default(const settings *chosen);

/* Changes those that `options` names, and passes over its other keys. Failure may leave some
 * changed. */
bool terms_read(room_terms *terms, camber_value options, refusal *why);

/* Whether a race could ever start. */
bool terms_check_seats(const room_terms *terms, uint32_t seats, refusal *why);

/* Whether a key is a term. The second is for those that mean nothing in a lockstep room. */
bool terms_have_key(const char *key);
bool terms_need_lobby(const char *key, camber_value value);
void terms_offer_keys(text_guess *guess);

/* Writes all but `host`, which may be an account, as the map `terms`. */
void terms_write(const room_terms *terms, camber_buffer *out);

#endif
