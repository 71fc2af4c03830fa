/* How many seats each account holds in the rooms of queues. A queue makes a room for anyone who
 * finds no seat, so without a bound one player could take all the rooms that a server may have.
 * Any thread may call it. The account "" is nobody's, and has no bound. */
#ifndef SERVER_MATCH_SEAT_TALLY_H
#define SERVER_MATCH_SEAT_TALLY_H

#include "server/report/refusal.h"

#include <uv.h>

enum {
    SEAT_TALLY_MOST = 8, /* more than one, since a seat is kept for a while after a reload */
    SEAT_TALLY_BUCKETS = 1024
};

typedef struct seat_tally {
    uv_mutex_t lock;
    struct seat_holding *buckets[SEAT_TALLY_BUCKETS];
} seat_tally;

/* Start from {0}, and close it once every seat has been given back. */
bool seat_tally_open(seat_tally *self, camber_error *error);
void seat_tally_close(seat_tally *self);

/* Each fails if the account may have no more. The second also counts one. */
bool seat_tally_check(seat_tally *self, const char *account, refusal *why);
bool seat_tally_take(seat_tally *self, const char *account, refusal *why);

void seat_tally_give_back(seat_tally *self, const char *account);

#endif
