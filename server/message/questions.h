/* The requests `feed`, `runs`, `leaderboard` and `ghost`. Each goes to the front thread and on to a
 * worker, and comes back packed, so a room's thread only copies the reply. */
#ifndef SERVER_MESSAGE_QUESTIONS_H
#define SERVER_MESSAGE_QUESTIONS_H

#include "server/message/client.h"

extern const client_request questions_requests[];

/* For a client that is about to be freed, or to move to another thread: those that are still open
 * get an error now. */
void questions_drop(client *asker);

#endif
