/* Reading an archive on behalf of one player. */
#ifndef REPLAYS_TRANSFER_PRIVACY_H
#define REPLAYS_TRANSFER_PRIVACY_H

#include "replays/store/archive.h"

/* From now on this connection, which only reads, finds null in place of every other account, of
 * the notes and uploads of others' marks, and of a backend's `data`. Temporary views hide the
 * tables themselves, so that holds for every query and export. Call it once. It fails as archive.h
 * says. */
bool privacy_restrict(archive *store, const char *account, camber_error *error);

#endif
