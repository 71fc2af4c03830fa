/* A room with no server around it, and clients that decode its streams and check what they see. */
#ifndef TESTS_SUPPORT_STREAM_RIG_H
#define TESTS_SUPPORT_STREAM_RIG_H

#include "proto/snapshot/event_log.h"
#include "proto/stream/decoder.h"
#include "proto/stream/stream.h"

/* A closed track with a race, and something of every kind that a snapshot lists. */
extern const char rig_circuit[];

typedef struct rig_room {
    camber_world *world;
    stream_source *source;
    camber_frame frame;
    uint32_t first_bot; /* the seats before it take frame.inputs as they stand */
    camber_bot bots[CAMBER_MAX_SEATS];
    bool crowded;     /* since some delta snapshot, so each has only what is near its car */
    event_log events; /* all that there have been */
} rig_room;

/* Takes the world over. */
void rig_open(rig_room *room, camber_world *world);
void rig_close(rig_room *room);
void rig_step(rig_room *room, uint32_t ticks);

typedef struct rig_client {
    rig_room *room;
    stream_options options;
    stream_subscriber *subscriber;
    decoder decoder;
    camber_buffer bytes, message; /* the last, packed and unpacked */
    size_t events_from;
    size_t events; /* how many it has had */
} rig_client;

void rig_join(rig_client *client, rig_room *room, stream_options options);
void rig_leave(rig_client *client);

/* Takes a snapshot, and leaves it in `bytes` and `message`. */
camber_value rig_take(rig_client *client, const stream_notes *notes);

/* Also decodes it, and checks that it has exactly the events that the client was owed. */
void rig_receive(rig_client *client, const stream_notes *notes);

/* Checks the client's tables against the world: exactly, or on the delta stream within 1 cm. */
void rig_check_tables(const rig_client *client);

#endif
