/* An archive is a SQLite file of runs: a server's database, or an export. docs/replays.md describes
 * its tables.
 *
 * An `archive` is one connection to it, and belongs to one thread at a time. Any number may be open
 * on a file, in any process, while recorders write to it. Every call may wait for the disk.
 *
 * The file may come from anywhere. Calls fail with CAMBER_INVALID for a file that is missing or no
 * archive and for a run that it lacks, CAMBER_DAMAGED, CAMBER_TOO_NEW, or CAMBER_ENVIRONMENT for a
 * full, locked or read-only one. Messages do not name the file, so a server may pass them on. */
#ifndef REPLAYS_STORE_ARCHIVE_H
#define REPLAYS_STORE_ARCHIVE_H

#include "core/camber.h"
#include "replays/store/demand.h"

typedef struct archive archive;

/* Opens a file for reading, and never alters it. */
archive *archive_open(const char *path, camber_error *error);

typedef enum archive_writing {
    ARCHIVE_EDIT,  /* it must be an archive already */
    ARCHIVE_ADD,   /* one that is missing or empty becomes an archive */
    ARCHIVE_RECORD /* and it gets a write-ahead log, so that readers and writers need not wait */
} archive_writing;

/* Migrates a file of an older schema, in one transaction. */
archive *archive_open_to_write(const char *path, archive_writing how, camber_error *error);

enum { ARCHIVE_COMPACT_PAGE_BYTES = 512 };

/* Makes an archive that is laid out to be small and to stay one file. A NULL path is memory. */
archive *archive_create_compact(const char *path, camber_error *error);

/* Another connection that reads the same file, for another thread. */
archive *archive_open_again(archive *store, camber_error *error);

/* Has the demand asked at each row and within long queries. Once it says no, calls fail with
 * CAMBER_ENVIRONMENT. */
void archive_heed(archive *store, demand asker);

/* Whether a file starts as SQLite's do, whoever wrote it. It must not be open in this process,
 * whose locks on it a close would drop. */
bool archive_is_database(const char *path);

/* Has SQLite check every page and index of the file. */
bool archive_check(archive *store, camber_error *error);

void archive_close(archive *store); /* takes NULL */

#endif
