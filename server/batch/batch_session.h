/* The `batch.*` requests. A client has one batch at most, and stays on the front thread, pinned
 * while the pool works for it. */
#ifndef SERVER_BATCH_BATCH_SESSION_H
#define SERVER_BATCH_BATCH_SESSION_H

#include "server/message/client.h"

extern const client_request batch_session_requests[];

/* Ends the client's batch, if it has one. */
void batch_session_end(client *owner);

#endif
