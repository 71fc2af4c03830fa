/* One of a game's Vars as a number, for sensors, rewards and endings. Its path is
 * [ENTITY.]KEY[[INDEX]][=TEXT], such as `health`, `Match.kills`, `laps[0]` or `item=shield`. With
 * no entity it is the seat's own. */
#ifndef CORE_SENSOR_VARIABLE_H
#define CORE_SENSOR_VARIABLE_H

#include "core/data/field.h"

typedef struct variable_path {
    field_text name; /* [ENTITY.]KEY; either may hold dots, so a world tells them apart */
    field_text text;
    int32_t index; /* -1 without one */
    bool compares;
} variable_path;

bool variable_read_path(const reader *at, const char *text, variable_path *which);

/* Fails, with the nearest name, unless some seat or class could have the variable, or its entity
 * has, and the path makes a number of it. */
bool variable_check(const reader *at, const variable_path *which, const camber_world *world);

/* True is 1. NaN where there is no such variable. */
double variable_number(const variable_path *which, const camber_world *world, uint32_t seat);

#endif
