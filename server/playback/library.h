/* The runs that a server can read, and who may read each. These calls wait for the disk, so they
 * are for workers. */
#ifndef SERVER_PLAYBACK_LIBRARY_H
#define SERVER_PLAYBACK_LIBRARY_H

#include "replays/record/recorder.h"
#include "replays/store/catalog.h"
#include "server/access/token.h"
#include "server/report/refusal.h"
#include "server/settings.h"

typedef struct library {
    const settings *settings;
    recorder *recorder; /* flushed before its file is read; may be NULL */
} library;

/* Finds a run that the token may read, and returns its archive for the caller to close. A token
 * that may not is not told whether the run is there. Unless it has `runs` or directs the run's
 * room, the archive shows it no account or note but its own. */
archive *library_find(library self, const token_claims *claims, const char *id, run_info *run,
                      refusal *why);

/* Writes the list that catalog_list does, from all the files. Unless `player` is NULL, it shows no
 * account or note but that account's. */
bool library_list(library self, const catalog_filter *filter, const char *player, demand asker,
                  camber_buffer *out, refusal *why);

/* Opens the file that the server records to, which has the feed and the leaderboards. */
archive *library_open_own(const settings *chosen, refusal *why);

#endif
