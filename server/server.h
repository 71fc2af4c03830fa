/* A whole server: its port, its threads and its recorder.
 *
 *     server *self = server_open(&chosen, &error);
 *     server_host(self, &plan, world, &error);
 *     printf("listening on %s\n", server_address(self));
 *     server_run(self, &error);
 *
 * The thread that calls these is the front thread. service.h says what each thread does. */
#ifndef SERVER_SERVER_H
#define SERVER_SERVER_H

#include "server/room/realtime/reload.h"

typedef struct server server;

/* Binds the port, opens the database and starts the threads. It raises the process's limit on
 * descriptors, and takes over SIGINT and SIGTERM. */
server *server_open(const settings *chosen, camber_error *error);

const char *server_address(const server *self);

/* Opens a room with `world`, which it takes even on failure. */
bool server_host(server *self, const room_plan *plan, camber_world *world, camber_error *error);

/* Restarts the room of that plan when its files change. `files` must outlive the server. */
void server_watch(server *self, reload *files, const room_plan *plan);

/* If the settings have a port for Agones, keeps it told until the end of server_run. */
bool server_join_fleet(server *self, camber_error *error);

/* Makes server_run say `bye` to every client, finish the recordings and return. */
void server_stop(server *self);

/* Serves until a signal or server_stop, and then frees the server. A first SIGTERM lets races that
 * are under way end, for up to `drain_seconds`. Returns false if any of the recording was lost. */
bool server_run(server *self, camber_error *error);

#endif
