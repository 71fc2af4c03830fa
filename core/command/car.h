/* The commands by which a game acts on a car: `car.effect` and `car.impulse`. */
#ifndef CORE_COMMAND_CAR_H
#define CORE_COMMAND_CAR_H

#include "core/command/arguments.h"

bool car_check_effect(const reader *at, const arguments *args);

command_action car_give_effect, car_give_impulse;

#endif
