/* Random commands. They are drawn from camber_catalogue and from what the world holds, so a new
 * command or prop is tried as soon as it has a row in its table. */
#ifndef REPLAYS_SEARCH_RANDOM_COMMAND_H
#define REPLAYS_SEARCH_RANDOM_COMMAND_H

#include "core/camber.h"

/* Start from {.stream, .catalogue}. */
typedef struct random_commands {
    uint64_t stream;
    camber_value catalogue;
    camber_buffer document, command;
} random_commands;

/* Most are well formed and many apply, but not all. It lasts until the next call. */
camber_value random_command_next(random_commands *self, const camber_world *world);

void random_commands_free(random_commands *self);

#endif
