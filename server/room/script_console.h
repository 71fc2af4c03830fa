/* Writes a room's `console.log` to the server's log. A script may print in every tick, so only so
 * many lines a second get there. It is the room's thread's. */
#ifndef SERVER_ROOM_SCRIPT_CONSOLE_H
#define SERVER_ROOM_SCRIPT_CONSOLE_H

#include "core/camber.h"
#include "server/report/log.h"
#include "server/thread/loop.h"

enum { SCRIPT_CONSOLE_LINES_A_SECOND = 100 };

/* Start from {0}. */
typedef struct script_console {
    const char *room, *file;
    loop *clock;
    log_level level;
    uint64_t second_ends_ms, lines;
} script_console;

/* Listens to the world of a new run. `room` is a name that lasts as long as that does. */
void script_console_attach(script_console *self, camber_world *world, const char *room, loop *clock,
                           log_level level);

#endif
