/* Reading a leaderboard: each driver's best time on one board. Calls fail as archive.h says. */
#ifndef REPLAYS_BOARD_LEADERBOARD_H
#define REPLAYS_BOARD_LEADERBOARD_H

#include "replays/store/archive.h"

typedef struct leaderboard_query {
    const char *board, *class_name; /* the second is "" for none */
    const char *kind;               /* "lap" or "race" */
    double since, until;            /* of when a time's race ended, from 1970; 0 for no bound */
    uint64_t offset, limit;
    const char *account, *name; /* of `me`: the first, or else the second; both may be NULL */
    bool around;                /* the page has `me` in its middle, whatever `offset` says */
    bool shows_accounts;        /* other than that of `me` */
} leaderboard_query;

/* Writes the keys that docs/results.md gives, all as of one moment, into an open map. */
bool leaderboard_read(archive *store, const leaderboard_query *asked, camber_buffer *out,
                      camber_error *error);

#endif
