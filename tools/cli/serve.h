/* What `camber serve` and `camber replay serve` have in common. */
#ifndef TOOLS_CLI_SERVE_H
#define TOOLS_CLI_SERVE_H

#include "server/server.h"

/* The settings of `camber serve` with no flags. */
settings serve_defaults(void);

/* Hosts room `main` with `world`, which it takes, says where it listens, and serves until it is
 * told to stop. The plan's read_ahead, if any, is taken too. `watched` may be NULL. */
bool serve_until_stopped(const settings *chosen, const room_plan *plan, camber_world *world,
                         reload *watched, camber_error *error);

#endif
