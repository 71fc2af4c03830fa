/* The components that make an entity a car, and say who drives it. */
#ifndef CORE_COMPONENT_CAR_H
#define CORE_COMPONENT_CAR_H

#include "core/component/rows.h"

#define MAX_HANDLING 1000 /* of each of the six numbers, after surfaces too */

#define DRIVE_GRIP_M_S2 30.0       /* the sideways acceleration that a grip of 1 gives */
#define DRIVE_FULL_STEER_M_S 5.0   /* below this speed, steering fades to nothing at rest */
#define DRIVE_STRAFE_M_PER_RAD 6.0 /* with holdZ, steerRate times this is the speed across */
#define DRIVE_GRAVITY_M_S2 9.81

/* What the drive law is asked to do: -1..1, 0..1 and -1..1. */
typedef struct controls {
    double throttle, brake, steer;
    field_flag handbrake;
} controls;

/* What a built-in driver keeps between ticks. */
typedef struct pilot_memory {
    double lane;     /* the `across` that it returns to */
    double aim;      /* the `across` that it is steering for */
    double speed;    /* the speed that it wants */
    int64_t trouble; /* grows while it is stuck; negative while it backs out */
} pilot_memory;

typedef struct car_state {
    camber_handling handling; /* after surfaces */
    pilot_memory pilot;
    int64_t boost_until; /* tick */
    camber_handling boost;
    controls controls; /* a built-in driver leaves them as they are until it next thinks */
    int64_t touching_until, scraping_until; /* ticks; the second is for what it cannot move */
    double tow;                             /* the part of its `draft` that it has now */
} car_state;

typedef struct car_drive {
    field_flag enabled;
    camber_handling base;
    field_flag hold_z, keyboard_controlled;
    double cruise_speed;
    double mass, bounce, draft;
    double rescue_seconds;

    car_state state;
    field_flag has_base; /* derived: its handling is known to be its base */
} car_drive;

typedef enum driver_style { STYLE_CRUISE, STYLE_CHASE, STYLE_RACE } driver_style;

typedef struct driver {
    field_flag enabled;
    int64_t style;
    double skill;
} driver;

extern const field_table car_drive_table, car_state_table, driver_table;

#endif
