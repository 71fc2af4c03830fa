/* The table of sensors, and reading the options of one. */
#ifndef CORE_SENSOR_KINDS_H
#define CORE_SENSOR_KINDS_H

#include "core/sensor/sensor.h"

enum { SENSOR_KIND_COUNT = 19 };

/* What a number is clamped to. With `ranged`, the bounds count in the sensor's range. */
typedef struct sensor_column {
    const char *name; /* NULL unless the sensor is a table */
    double low, high;
    bool ranged;
} sensor_column;

typedef struct sensor_kind {
    const char *name;
    sensor_reader *read;
    uint32_t width; /* of a row */
    sensor_column columns[SENSOR_MAX_COLUMNS];
    field_table options; /* with no rows for a sensor of a single row */

    /* For a sensor that has a row for each number of a list: the option's name and default. */
    const char *list_name;
    const double *list;
    uint32_t list_count;

    bool by_name_only; /* a request for all sensors leaves it out */
    uint16_t since, until;
} sensor_kind;

/* In the order of a reading. Programs rely on that, so a new sensor goes last. */
extern const sensor_kind sensor_kinds[SENSOR_KIND_COUNT];

/* `given` is a map of options, or absent for the defaults. `settings` starts out zero, and its
 * `rays` are the caller's to free, even on failure. */
bool kinds_read_settings(const reader *at, const sensor_kind *kind, camber_value given,
                         sensor_settings *settings);

/* Checks the settings against a world. */
bool kinds_check_settings(const reader *at, const sensor_kind *kind,
                          const sensor_settings *settings, const camber_world *world);

#endif
