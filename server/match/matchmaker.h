/* Quick match: finds each client a seat in a waiting room of its queue, or makes a room for it.
 *
 * It runs on the front thread. A queue makes one room at a time, and a seat is promised before its
 * client sets out, so a crowd fills rooms one by one. */
#ifndef SERVER_MATCH_MATCHMAKER_H
#define SERVER_MATCH_MATCHMAKER_H

#include "server/message/client.h"

/* For a client whose wish names a queue. It answers the `join` in time. */
void matchmaker_seat(client *guest);

/* Turns away those who wait for a room to be made. Rooms that are there go on. */
void matchmaker_remove_queue(service *host, match_queue *queue);

#endif
