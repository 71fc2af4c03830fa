/* A snapshot's tables, in the shape that the library's users see. */
#ifndef TOOLS_CLIENT_SESSION_VIEW_H
#define TOOLS_CLIENT_SESSION_VIEW_H

#include "proto/stream/snapshot_tables.h"
#include "tools/client/camber_session.h"

/* Start from {0}. */
typedef struct client_view {
    camber_client_view shown;
    camber_buffer standings;
} client_view;

/* Points into `from`, and has no hash. `car` may be NULL. Returns false when memory runs out. */
bool client_view_show(client_view *view, const snapshot_tables *from, const char *car);

void client_view_free(client_view *view);

#endif
