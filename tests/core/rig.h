/* A world under test, with the frame that it is fed and the events that it has emitted. */
#ifndef TESTS_CORE_RIG_H
#define TESTS_CORE_RIG_H

#include "tests/support/fixture.h"
#include "tests/support/test.h"

#include <math.h>

typedef struct rig {
    camber_world *world;
    camber_frame frame;
    camber_buffer events; /* their values, one after another */
    uint32_t bot_count;   /* the first seats, which bots drive */
    camber_bot bots[CAMBER_MAX_SEATS];
} rig;

/* Declares a rig that frees itself: RIG(r, 1, "{'Car': %s}", CAR); */
#define RIG_SEEDED(name, seed, seats, ...)                                                         \
    __attribute__((cleanup(rig_free))) rig name = {.world = fixture_world(seed, seats, __VA_ARGS__)}
#define RIG(name, seats, ...) RIG_SEEDED(name, 0, seats, __VA_ARGS__)

/* Pieces of scenes. */
#define BOX_AT(x, z)                                                                               \
    "'MeshPrimitive': {'width': 1.8, 'depth': 4, 'position': [" #x ", 0.5, " #z "]}"
#define SEAT_AT(x, z, drive)                                                                       \
    "{'tags': ['player'], 'components': {" BOX_AT(x, z) ", 'CarDrive': {" drive "}}}"
#define CAR "'Car': " SEAT_AT(0, 0, "")

void rig_free(rig *r);

/* A listener that appends each event to the buffer `context`. */
void rig_hear(void *context, const camber_event *event);

/* Steps, feeding the frame's commands to the first tick, and then checks the world's invariants. */
void rig_run(rig *r, int ticks);

/* Steps until a new event of `type` has come, which must be within `ticks`. Returns the first. */
camber_value rig_await(rig *r, const char *type, int ticks);

/* Applies one command in one tick. */
#define rig_do(r, ...) (fixture_command(&(r)->frame, __VA_ARGS__), rig_run(r, 1))

void rig_move(rig *r, const char *id, double x, double z);
void rig_launch(rig *r, const char *id, double x, double z, double yaw,
                double speed);                                       /* in the next tick */
void rig_drive(rig *r, double throttle, double brake, double steer); /* the first seat */

camber_entity rig_entity(const rig *r, const char *id); /* which must be in the world */
bool rig_has(const rig *r, const char *id);
size_t rig_count(const rig *r, unsigned roles);

size_t rig_events(const rig *r, const char *type);
camber_value rig_event(const rig *r, const char *type,
                       size_t index); /* valid until the next step */
void rig_forget(rig *r);

/* The types of the events so far that start with `prefix`, joined by spaces. */
const char *rig_types(const rig *r, const char *prefix);

static inline double number_at(camber_value map, const char *key) {
    ck_assert_msg(camber_kind_of(camber_get(map, key)) == CAMBER_NUMBER, "no number at %s", key);
    return camber_number(camber_get(map, key));
}

static inline const char *text_at(camber_value map, const char *key) {
    return camber_text(camber_get(map, key));
}

#define assert_near(got, wanted) ck_assert_double_eq_tol(got, wanted, 1e-9)

#endif
