/* HS256 JSON Web Tokens, which a game's backend mints to admit its players. Any thread may call
 * these. */
#ifndef SERVER_ACCESS_TOKEN_H
#define SERVER_ACCESS_TOKEN_H

#include "core/data/field.h"
#include "replays/store/run.h"

#include <math.h>

enum {
    TOKEN_MAX_BYTES = 8 << 10,
    TOKEN_VALUE_BYTES = 2000,
    TOKEN_MAX_SECRET_BYTES = 4 << 10,
    TOKEN_LEEWAY_SECONDS = 5,      /* by which the clock of whoever mints may differ */
    TOKEN_STRONG_SECRET_BYTES = 32 /* the least that RFC 7518 allows for HS256 */
};

/* A token allows its own role and those before it. */
typedef enum role { ROLE_SPECTATOR, ROLE_DRIVER, ROLE_DIRECTOR } role;

extern const char *const role_names[]; /* ended by NULL */

#define TOKEN_ANY_ROOM "*"
#define TOKEN_AUDIENCE "camber" /* what a server is called unless it is told otherwise */

/* A claim that only a room can judge. */
typedef struct token_value {
    bool given;
    uint8_t bytes[TOKEN_VALUE_BYTES];
} token_value;

typedef struct token_claims {
    char account[RUN_NAME_SIZE]; /* `sub` */
    field_text name;             /* that others are shown; "" leaves it to the bearer */
    field_text room;             /* "" admits to none */
    field_text queue;            /* `match`: it admits to that queue and its rooms too */
    role role;
    field_text seat;       /* a seat's id, or its number in digits; "" for any */
    field_text class_name; /* `class`: the one that it gets; "" for any */
    bool may_create, may_read_runs;
    double expires; /* seconds since 1970 */
    token_value vars, classes, data;
} token_claims;

/* Absent if it was not given, and null if it did not fit. */
static inline camber_value token_value_of(const token_value *claim) {
    return (camber_value){claim->given ? claim->bytes : NULL};
}

/* `value` may be absent. Returns whether it fits. */
bool token_value_set(token_value *claim, camber_value value);

/* Reads the secret from a file. It may not be blank, nor saved in a way that other programs
 * would read as other bytes. The caller frees it. */
bool token_read_secret(const char *path, camber_buffer *secret, camber_error *error);

/* Appends the token, without a NUL. It has no `aud` if `audience` is NULL. */
bool token_mint(const camber_buffer *secret, const char *audience, const token_claims *claims,
                camber_buffer *out, camber_error *error);

#define TOKEN_ANY_TIME ((double)NAN) /* which is neither after `exp` nor before `nbf` */

/* A token that has an `aud` must name `audience`. `now` is in seconds since 1970, or
 * TOKEN_ANY_TIME. The claims are printable. */
bool token_verify(const camber_buffer *secret, const char *audience, const char *token, double now,
                  token_claims *claims, camber_error *error);

#endif
