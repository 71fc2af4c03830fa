/* How cars of one size stand on a road: the room between them, and their places on a grid. */
#ifndef CORE_ROAD_SPACING_H
#define CORE_ROAD_SPACING_H

#include "core/road/road.h"

#define ROW_GAP_M 4.0    /* from one car's tail to the next one's nose */
#define COLUMN_GAP_M 1.4 /* between cars side by side */
#define EDGE_GAP_M 0.3
#define LINE_GAP_M 1.0

static inline double spacing_row(hull car) {
    return 2 * car.half_depth + ROW_GAP_M;
}

static inline double spacing_column(hull car) {
    return 2 * car.half_width + COLUMN_GAP_M;
}

bool spacing_two_abreast(const camber_world *world, hull car);

/* How far the middle of a car stands behind the line of a track. Two columns are staggered. */
double spacing_setback(hull car, bool two_abreast, uint32_t position);

/* The nearest `across` at which the car is clear of the lane's edges, or else the lane's middle. */
double spacing_onto_lane(const camber_station *station, hull car, double across);

/* The place at `along` in a track's left `column` (-1), its right (1), or its only one (0). */
camber_place spacing_on_track(const road *way, hull car, double along, int column);

/* Off a track, spare places are in pairs behind the authored seats, or ahead of those that never
 * advance. This gives the one with that `number`, from 0. */
camber_place spacing_spare(const camber_world *world, const entity *seat, hull car,
                           bool two_abreast, uint32_t number);

/* Stands a car at rest, facing forward. `y` counts only off a track. */
void spacing_stand(const road *way, entity *car, camber_place place, double y);

#endif
