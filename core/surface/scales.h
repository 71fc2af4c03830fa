/* The six factors by which a surface scales a car's handling, and the named surfaces. */
#ifndef CORE_SURFACE_SCALES_H
#define CORE_SURFACE_SCALES_H

#include "core/data/field.h"

typedef enum surface_kind { SURFACE_OIL, SURFACE_ICE, SURFACE_GRAVEL, SURFACE_COUNT } surface_kind;

extern const char *const surface_names[]; /* ended by NULL */
extern const uint16_t surface_since[SURFACE_COUNT];
extern const camber_handling surface_scales[];

#define SURFACE_CHOICES .choices = surface_names, .choices_since = surface_since

#define SCALES_NEUTRAL ((camber_handling){1, 1, 1, 1, 1, 1})

#define SCALE_ROW(record, member, key, what, ...)                                                  \
    FIELD(NUMBER, record, scales.member, key, .max = 100, .help = "Multiplies " what ".",          \
          __VA_ARGS__)

/* The six rows of a record with a `camber_handling scales` member. */
#define SCALES_ROWS(record, ...)                                                                   \
    SCALE_ROW(record, grip, "gripScale", "grip", __VA_ARGS__),                                     \
        SCALE_ROW(record, max_speed, "maxSpeedScale", "maxSpeed", __VA_ARGS__),                    \
        SCALE_ROW(record, acceleration, "accelerationScale", "acceleration", __VA_ARGS__),         \
        SCALE_ROW(record, braking, "brakingScale", "braking", __VA_ARGS__),                        \
        SCALE_ROW(record, steer_rate, "steerRateScale", "steerRate", __VA_ARGS__),                 \
        SCALE_ROW(record, drag, "dragScale", "drag", __VA_ARGS__)

/* Takes from `preset` each factor that the map `given` does not name. */
void scales_settle(camber_handling *scales, camber_value given, const camber_handling *preset);

/* Writes {gripScale, ...}. */
void scales_write(const camber_handling *scales, const char *key, camber_buffer *out);

static inline camber_handling scales_multiply(camber_handling a, camber_handling b) {
    return (camber_handling){
        a.grip * b.grip,       a.max_speed * b.max_speed,   a.acceleration * b.acceleration,
        a.braking * b.braking, a.steer_rate * b.steer_rate, a.drag * b.drag};
}

/* The factor that made `scaled` of `base`. */
static inline double scales_share(double scaled, double base) {
    return base > 0 ? scaled / base : 1;
}

#endif
