/* Running a script's handlers in the step. Events wait in the world until one of these calls, so a
 * handler never finds a system halfway. Each returns whether a handler has applied a command. */
#ifndef CORE_GAME_HANDLERS_H
#define CORE_GAME_HANDLERS_H

#include "core/world/world.h"

/* After the frame's commands and buttons: "open", their events, and the timers that are due. */
bool game_begin_tick(camber_world *world);

/* The events so far, those that their handlers cause, and then "tick". */
bool game_end_tick(camber_world *world);

/* The events that came of bringing the world up to date with late commands. A command among their
 * handlers calls for that all over again, which costs the script dearly. */
bool game_handle_late_events(camber_world *world);

#endif
