/* The commands that bring a seat's car into the world, and take it out. */
#ifndef CORE_COMMAND_SEAT_H
#define CORE_COMMAND_SEAT_H

#include "core/command/arguments.h"

command_action seat_take, seat_take_1, seat_leave, seat_eliminate;

#endif
