/* The `label` and `data` that a backend attaches to a room's matches. */
#ifndef SERVER_ROOM_MATCH_TAG_H
#define SERVER_ROOM_MATCH_TAG_H

#include "replays/store/run.h"
#include "server/report/refusal.h"

/* Takes whichever of the two keys a request has, and leaves the other as it is. "" and {} clear
 * them. On failure `tag` is as it was. */
bool match_tag_read(camber_value request, run_tag *tag, refusal *why);

/* Writes both keys into an open map, with null for one that is not set. */
void match_tag_write(const run_tag *tag, camber_buffer *out);

#endif
