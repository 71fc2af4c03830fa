/* Tells a run that is being recorded from one whose writer died, with no write and no clock.
 *
 * A recorder locks one byte of the archive's -wal file, and stores the byte's offset with its runs.
 * The kernel drops the lock when the process ends, however it does, and containers that share the
 * file share the lock. SQLite locks nothing in that file, so opening it disturbs no connection. */
#ifndef REPLAYS_STORE_LEASE_H
#define REPLAYS_STORE_LEASE_H

#include "replays/store/sql.h"

typedef struct lease {
    int file; /* -1 without one */
    int64_t number;
} lease;

/* Where the file system has no such locks, other processes take the runs for interrupted. */
lease lease_take(archive *store);
void lease_release(lease *held);

/* Gives the connection's SQL the function lease_held(number). */
void lease_register(archive *store);

#endif
