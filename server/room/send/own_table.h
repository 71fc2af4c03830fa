/* The props that a room's seats and pooled instances have of their own, and what each client has
 * yet to be told of them: a snapshot's `own`. */
#ifndef SERVER_ROOM_SEND_OWN_TABLE_H
#define SERVER_ROOM_SEND_OWN_TABLE_H

#include "core/camber.h"

typedef struct own_edition {
    camber_buffer props, slots; /* as own_props_write gives them */
} own_edition;

/* Start from {0}. */
typedef struct own_table {
    own_edition latest, scratch;
    uint64_t number; /* of the latest edition */
    uint64_t tick;   /* at which it was last found to hold */
    bool stale;
    camber_buffer change; /* from the edition before; empty if the whole must do */
    camber_buffer whole;
} own_table;

/* Call this when a step has changed the scene, or the room has another world. */
void own_table_outdate(own_table *self);

/* Gives the `own` of a client's next snapshot, which is mostly absent, and lasts until the next
 * call. `seen` is the client's, and `welcomed` says that a welcome goes before that snapshot.
 * Returns false if memory runs out. */
bool own_table_news(own_table *self, const camber_world *world, bool welcomed, uint64_t *seen,
                    camber_value *news);

void own_table_free(own_table *self);

#endif
