/* Sensors: what a driver can tell of the world from its seat. Include camber.h.
 *
 *     camber_sensors *sensors = camber_sensors_create(request, &error);
 *     float *seen = malloc(camber_sensors_size(sensors) * sizeof *seen);
 *     camber_sensors_read(sensors, world, 0, seen);
 *
 * docs/sensors.md lists them, with their units and signs. Reading changes nothing, allocates
 * nothing and gives the same bits everywhere, noise included. A set never changes, so worlds and
 * threads may share one. */
#ifndef CAMBER_SENSORS_H
#define CAMBER_SENSORS_H

#include "value.h"

#define CAMBER_MAX_SENSOR_ANGLES 360 /* range finders, and sectors */
#define CAMBER_MAX_SENSOR_BEAMS 2160 /* of a scan of the walls */
#define CAMBER_MAX_SENSOR_ROWS 64    /* nearest cars, and distances ahead */
#define CAMBER_MAX_SENSOR_RANGE 2000 /* metres */
#define CAMBER_MAX_SENSOR_VARS 64

struct camber_world;
typedef struct camber_sensors camber_sensors;

/* `request` is true for every sensor but `vars` and `walls`, a list of names, or a map from names
 * to true, false or the sensor's options. Absent, it stands for true. */
CAMBER_API camber_sensors *camber_sensors_create(camber_value request, camber_error *error);
/* The same with just the sensors of older rules, so that a reading of all keeps its layout. */
CAMBER_API camber_sensors *camber_sensors_create_under(camber_value request, uint32_t rules,
                                                       camber_error *error);
CAMBER_API void camber_sensors_destroy(camber_sensors *sensors); /* takes NULL */

/* Fails, with the nearest name, if `vars` names what the world lacks, and so would read as 0. */
CAMBER_API bool camber_sensors_check(const camber_sensors *sensors,
                                     const struct camber_world *world, camber_error *error);

/* How many floats a reading has. */
CAMBER_API size_t camber_sensors_size(const camber_sensors *sensors);

/* Writes the layout of a reading: [{name, offset, shape, low, high, columns}]. A table has
 * `columns`, and a `low` and a `high` for each; any other sensor has one of each. The sensors stand
 * in one fixed order, whatever the request's was. */
CAMBER_API void camber_sensors_describe(const camber_sensors *sensors, const char *key,
                                        camber_buffer *out);

/* Fills in one reading, each number within its bounds. A seat whose car is not in the world reads
 * all zeros. */
CAMBER_API void camber_sensors_read(const camber_sensors *sensors, const struct camber_world *world,
                                    uint32_t seat, float *reading);

/* Writes the same numbers into an open map, under the sensors' names. */
CAMBER_API void camber_sensors_write(const camber_sensors *sensors,
                                     const struct camber_world *world, uint32_t seat,
                                     camber_buffer *out);

/* What a reward is made of, in full precision and cheap enough for every tick. */
typedef struct camber_footing {
    double progress; /* as the sensor of that name */
    bool on_road;    /* the car's centre is between the lane's edges */
    CAMBER_RESERVED(4);
} camber_footing;

/* Returns false unless the seat's car is in the world. */
CAMBER_API bool camber_world_footing(const struct camber_world *world, uint32_t seat,
                                     camber_footing *footing);

#endif
