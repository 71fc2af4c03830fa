/* A car that has left its lane for another leg of the track belongs to that leg from then on. One
 * that is racing never does, so no short cut gains anything: it strays, and is put back. */
#ifndef CORE_RACE_LEGS_H
#define CORE_RACE_LEGS_H

#include "core/world/world.h"

/* Runs once cars have moved, and before they fall. */
void legs_step(camber_world *world);

#endif
