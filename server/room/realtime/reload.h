/* Restarts a realtime room whenever a file of its scene is saved. It belongs to the front thread,
 * which it holds up while a scene loads, so it is for an author's own server. */
#ifndef SERVER_ROOM_REALTIME_RELOAD_H
#define SERVER_ROOM_REALTIME_RELOAD_H

#include "proto/scene/scene_read.h"
#include "server/room/room.h"

enum { RELOAD_NAMED_FILES = 8 }; /* that the log can tell apart; all are watched */

typedef struct reload {
    const char *argument;
    scene_options options;
    /* Private. */
    service *service;
    room_plan plan;
    camber_buffer paths;
    uint64_t loaded, seen; /* stamps of those files: at the last load, and at the last look */
    uint64_t stamps[RELOAD_NAMED_FILES]; /* of each, at the last load */
    task chore;
} reload;

/* Loads the scene for the first time, as scenes_open does. A bundled one is refused. */
camber_scene *reload_open(reload *self, camber_error *error);

/* Watches for the room of this plan, until the server has stopped. */
void reload_start(reload *self, service *host, const room_plan *plan);

void reload_free(reload *self);

#endif
