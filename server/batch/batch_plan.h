/* What `batch.create` asks for. */
#ifndef SERVER_BATCH_BATCH_PLAN_H
#define SERVER_BATCH_BATCH_PLAN_H

#include "server/batch/batch_draw.h"
#include "server/batch/batch_goals.h"
#include "server/message/request.h"

enum {
    BATCH_MAX_WORLDS = 16384,
    BATCH_MAX_TICKS = 3600,                 /* of one step */
    BATCH_MAX_DELAY = 63,                   /* ticks from an action to its effect */
    BATCH_MAX_OBSERVATION_BYTES = 32 << 20, /* of one reply */
    BATCH_MAX_ERRORS = 16,                  /* worlds whose script's failures one reply tells of */
    BATCH_MAX_EVENT_TYPES = 256
};

/* What the worlds of all a server's batches may take together. */
#define BATCH_BUDGET_BYTES (UINT64_C(4) << 30)

typedef enum batch_record { BATCH_RECORD_OFF, BATCH_RECORD_ON, BATCH_RECORD_CRASHES } batch_record;

/* When an ended world is opened again by itself. */
typedef enum batch_reset {
    BATCH_RESET_NEVER,
    BATCH_RESET_AT_ONCE,
    BATCH_RESET_NEXT_STEP
} batch_reset;

/* What a reward is made of: metres gained, touches begun, and seconds off the road; and what a
 * finish and the game's own goals pay. */
typedef struct batch_terms {
    double progress, contact, off_road, game;
} batch_terms;

typedef struct batch_plan {
    field_text scene_name;
    uint32_t worlds, rules;
    uint32_t seats, bots; /* `seats` is 0 until the scene is known, if it was left out */
    camber_sensors *sensors;
    uint64_t max_ticks;
    bool ends_on[BATCH_MAX_EVENT_TYPES]; /* by event code */
    bool ends_off_road;
    bool each_seat; /* has an ending of its own */
    batch_terms weights;
    bool on_road_only;     /* metres that are gained off the road count for nothing */
    double finish_seconds; /* up to which a finisher is paid as if it drove on */
    draw_range delay;
    batch_goals goals;
    bool skip_countdown;
    bool drivers_last; /* on the grid, in an order that each episode draws */
    batch_reset auto_reset;
    batch_record record;
} batch_plan;

/* Reads all that needs no scene. On success the caller owns `plan->sensors`. */
bool batch_plan_read(camber_value message, uint32_t default_rules, batch_plan *plan, refusal *why);

/* The seats that the client drives, which are the first. */
static inline uint32_t batch_plan_drivers(const batch_plan *plan) {
    return plan->seats - plan->bots;
}

#endif
