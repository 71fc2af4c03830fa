/* Race: the countdown, each seat's progress, laps and the finish.
 *
 * Progress is a signed distance that follows the car along the track, so backing over the line only
 * takes away what crossing it again gives back. A car that leaves the track for a short cut is put
 * back where it left. */
#ifndef CORE_RACE_RACE_H
#define CORE_RACE_RACE_H

#include "core/world/world.h"

/* Starts the countdown at tick 0. */
void race_open(camber_world *world);

/* Whether the race has yet to start, as of the tick in hand. */
bool race_holds_grid(const camber_world *world);

/* Returns true if it has put a car back on the track. */
bool race_step(camber_world *world);

/* Each returns false, and does nothing, unless the race is in the phase before. */
bool race_wait(camber_world *world);
bool race_start(camber_world *world);

/* Ends a running race, and emits `race.over`. */
void race_end(camber_world *world, const char *reason);

/* Call these when a seat's car has entered or left the world, or been put somewhere else. */
void race_enter(camber_world *world, entity *car);
void race_leave(camber_world *world, const entity *car);
void race_note_jump(camber_world *world, const entity *car);

/* The same for a jump that counts as driven. Call it first. */
void race_note_warp(camber_world *world, const entity *car);

/* Ends the race of a car that is still in it. */
void race_eliminate(camber_world *world, const entity *car);
bool race_has_eliminated(const camber_world *world, const entity *car);

/* Whether the car has yet to finish a race that is not over, and is no match. */
bool race_is_running_for(const camber_world *world, const entity *car);

/* Stands a car on the road where it last was on it, and emits `car.reset`. */
void race_reset_car(camber_world *world, entity *car, const char *reason);

/* The same at its driver's wish, and `setback_m` further back. Returns false, and does nothing, if
 * the only clear road is ahead. */
bool race_rescue_car(camber_world *world, entity *car, double setback_m);

/* The driver furthest back, other than `except`; NULL if there is none. */
const entity *race_last_driver(const camber_world *world, const entity *except);

#endif
