#include "core/component/car.h"

static const field car_drive_rows[] = {
    ENABLED_ROW(car_drive),
    FIELD(NUMBER, car_drive, base.max_speed, "maxSpeed", .preset = 30, .max = MAX_HANDLING,
          .unit = "m/s",
          .help = "The speed that full throttle reaches. In reverse it is 40% of this."),
    FIELD(NUMBER, car_drive, base.acceleration, "acceleration", .preset = 14, .max = MAX_HANDLING,
          .unit = "m/s²", .help = "At full throttle."),
    FIELD(NUMBER, car_drive, base.braking, "braking", .preset = 28, .max = MAX_HANDLING,
          .unit = "m/s²", .help = "At full brake."),
    FIELD(NUMBER, car_drive, base.steer_rate, "steerRate", .preset = 1.8, .max = MAX_HANDLING,
          .unit = "rad/s", .help = "How fast full steer turns the nose, from 5 m/s up."),
    FIELD(NUMBER, car_drive, base.grip, "grip", .preset = 0.85, .max = 1,
          .help = "The share of 30 m/s² with which the tyres can bend the car's path."),
    FIELD(NUMBER, car_drive, base.drag, "drag", .preset = 0.25, .max = MAX_HANDLING, .unit = "1/s",
          .help = "The share of its speed that a coasting car loses."),
    FIELD(BOOL, car_drive, hold_z, "holdZ",
          .help = "Steers across a scrolling road without advancing."),
    FIELD(BOOL, car_drive, keyboard_controlled, "keyboardControlled", .preset = 1,
          .help = "False holds the car's lane at `cruiseSpeed`, braking for what is ahead."),
    FIELD(NUMBER, car_drive, cruise_speed, "cruiseSpeed", .preset = MAX_SPEED, .max = MAX_SPEED,
          .unit = "m/s",
          .help = "The most that a built-in driver asks of it. A spawner hands this over."),
    FIELD(NUMBER, car_drive, mass, "mass", .since = 2, .preset = 1000, .min = 0.01, .max = 1e6,
          .unit = "kg", .help = "Shares out the momentum of a collision. It changes no handling."),
    FIELD(NUMBER, car_drive, bounce, "bounce", .since = 2, .preset = 0.2, .max = 1,
          .help = "The share of its closing speed that it comes back with. Of two cars, the "
                  "larger counts."),
    FIELD(NUMBER, car_drive, draft, "draft", .since = 2, .max = 1,
          .help = "The share of top speed and acceleration that it gains right behind another "
                  "car. 0 is none."),
    FIELD(NUMBER, car_drive, rescue_seconds, "rescueSeconds", .since = 2, .preset = 5,
          .max = MAX_SECONDS, .unit = "s",
          .help = "After a rescue, the `rescue` button does nothing for this long."),
};

const field_table car_drive_table = {FIELD_ROWS(car_drive, car_drive_rows)};

#define HANDLING_ROWS(member, prefix)                                                              \
    STATE_NUMBER(car_state, member.grip, prefix "grip"),                                           \
        STATE_NUMBER(car_state, member.max_speed, prefix "maxSpeed"),                              \
        STATE_NUMBER(car_state, member.acceleration, prefix "acceleration"),                       \
        STATE_NUMBER(car_state, member.braking, prefix "braking"),                                 \
        STATE_NUMBER(car_state, member.steer_rate, prefix "steerRate"),                            \
        STATE_NUMBER(car_state, member.drag, prefix "drag")

static const field car_state_rows[] = {
    HANDLING_ROWS(handling, "handling."),
    STATE_NUMBER(car_state, pilot.lane, "pilot.lane"),
    STATE_NUMBER(car_state, pilot.aim, "pilot.aim"),
    STATE_NUMBER(car_state, pilot.speed, "pilot.speed"),
    STATE_INTEGER(car_state, pilot.trouble, "pilot.trouble"),
    STATE_INTEGER(car_state, boost_until, "boost.until"),
    HANDLING_ROWS(boost, "boost."),
    FIELD(NUMBER, car_state, controls.throttle, "controls.throttle", .since = 2, FIELD_RANGE(1)),
    FIELD(NUMBER, car_state, controls.brake, "controls.brake", .since = 2, .max = 1),
    FIELD(NUMBER, car_state, controls.steer, "controls.steer", .since = 2, FIELD_RANGE(1)),
    FIELD(BOOL, car_state, controls.handbrake, "controls.handbrake", .since = 2),
    STATE_INTEGER(car_state, touching_until, "touchingUntil", .since = 2),
    STATE_INTEGER(car_state, scraping_until, "scrapingUntil", .since = 2),
    FIELD(NUMBER, car_state, tow, "tow", .since = 2, .max = 1),
};

FIELD_STATE_TABLE(car_state_table, car_state, car_state_rows);

static const char *const styles[] = {"cruise", "chase", "race", NULL};

static const field driver_rows[] = {
    ENABLED_ROW(driver),
    FIELD(CHOICE, driver, style, "style", .choices = styles,
          .help = "`cruise` keeps its lane and passes what is slower, `chase` hunts and blocks the "
                  "nearest driver, and `race` takes a line."),
    FIELD(NUMBER, driver, skill, "skill", .preset = 0.8, .max = 1,
          .help = "How near the limit it drives. In `race`, a lap at 0 takes a quarter longer than "
                  "at 1."),
};

const field_table driver_table = {FIELD_ROWS(driver, driver_rows)};
