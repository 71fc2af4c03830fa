/* The real disk, with a watch on what SQLite does to it. Each test has a process of its own, so
 * nothing is undone. */
#ifndef TESTS_REPLAYS_DISK_H
#define TESTS_REPLAYS_DISK_H

#include <stdatomic.h>
#include <stdint.h>

typedef struct disk {
    /* For a test to set. */
    void (*in_checkpoint)(void);   /* called once one has read the log's header, and then cleared */
    _Atomic int64_t max_log_bytes; /* past which the disk is full; 0 for no limit */

    /* For a test to read. */
    _Atomic int64_t longest_log_bytes;
    _Atomic int64_t unsynced_log_writes;
    _Atomic int64_t checkpoints, unguarded_checkpoints; /* the second without the write lock held */
} disk;

/* Watches the files that are opened from now on. */
disk *disk_watch(void);

#endif
