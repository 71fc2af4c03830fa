/* Making a room for a client's `create` or a backend's POST /rooms. It runs on the front thread,
 * and loads the scene on a worker. */
#ifndef SERVER_ROOM_CREATION_H
#define SERVER_ROOM_CREATION_H

#include "server/room/room.h"

/* Checks a room's name, for an error that calls it `room`. */
bool creation_check_name(const char *name, refusal *why);

/* The name for a room that was given none: the one that the token is for, or else a fresh one.
 * `claims` may be NULL. */
void creation_choose_name(const token_claims *claims, field_text name);

/* Whether `create` heeds a key beside the others in `options`, which may be absent. */
bool creation_takes_key(camber_value options, const char *key);
void creation_offer_keys(text_guess *guess);

/* Refuses any key that it does not heed, unless `others` has it. */
bool creation_check_keys(camber_value options, const field_table *others, refusal *why);

/* Checks a queue's name and template, by making a world of it. It blocks, and any thread may call
 * it. */
bool creation_try_queue(const settings *chosen, const char *name, camber_value options,
                        refusal *why);

typedef struct creation_order {
    const token_claims *claims;
    const char *name;
    camber_value options; /* the keys of `create` */
    double hold_seconds;
    /* Gets a room for it to launch, or NULL and why. `asker` must last until then. */
    void (*done)(void *asker, room *made, const refusal *why);
    void *asker;
    const char *queue; /* that it is for, or NULL */
    bool by_driver;    /* so that it has a host, unless its options say otherwise */
} creation_order;

/* Copies what it needs. If the options are right, calls `done` later. */
bool creation_begin(service *host, const creation_order *order, refusal *why);

/* ---- What making a batch has in common with it ---- */

/* Checks `scene`, which is a name, a scene map or absent, and gives what people are to call it. */
bool creation_name_scene(camber_value scene, field_text name, refusal *why);

/* Loads one that has passed that check. It blocks, and any thread may call it. */
camber_scene *creation_load_scene(camber_value scene, const char *folder, uint64_t seed,
                                  uint32_t rules, camber_error *error);

/* Copies a request for a worker to read, and counts it against the strangers' budget until it is
 * dropped. On failure `copy` is empty. */
bool creation_keep_request(service *host, camber_value request, camber_buffer *copy, refusal *why);
void creation_drop_request(service *host, camber_buffer *copy);

#endif
