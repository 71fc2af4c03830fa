/* Times as people give them, to find runs by. */
#ifndef REPLAYS_STORE_TIMESTAMP_H
#define REPLAYS_STORE_TIMESTAMP_H

#include "core/camber.h"

/* Reads "2026-03-14T09:26", "09:26" for today, an age such as "2h", or seconds since 1970. Without
 * a zone it is UTC. `seconds` is since 1970, and at least 1, so that 0 can stand for no time. */
bool timestamp_parse(const char *text, double *seconds, camber_error *error);

#endif
