/* Each client's share of a run's marks and uploads, so that none can use up another's.
 *
 * A share belongs to an account. Without a secret there are none, and nothing else about a client
 * outlasts its connection. There a share belongs to a seat, or to all spectators, or to all others
 * who direct. It is the room's thread's. */
#ifndef SERVER_ROOM_MARK_QUOTA_H
#define SERVER_ROOM_MARK_QUOTA_H

#include "server/message/client.h"

enum {
    QUOTA_MARKS = 100,
    QUOTA_UPLOADS = 2,
    /* For each client that directs, and for all spectators together. */
    QUOTA_LARGE_MARKS = 1000,
    QUOTA_LARGE_UPLOADS = 16
};

typedef enum mark_kind { MARK_NOTE, MARK_UPLOAD, MARK_KINDS } mark_kind;

/* Start from {0}. */
typedef struct mark_quota {
    camber_buffer shares;
    uint32_t spent_by_spectators[MARK_KINDS];
} mark_quota;

/* Adds the mark to the run, as recording_add_mark does, if its sender's share allows. No refusal
 * closes the connection. */
uint32_t mark_quota_add(mark_quota *self, const client *sender, recording *run,
                        const recording_mark *mark, refusal *why);

void mark_quota_free(mark_quota *self); /* and zeroes it, for the next run */

#endif
