/* What a game's own events and Vars add to a batch's rewards and endings. */
#ifndef SERVER_BATCH_BATCH_GOALS_H
#define SERVER_BATCH_BATCH_GOALS_H

#include "core/sensor/variable.h"

#define BATCH_OFF_ROAD "offRoad" /* an ending that is no event */

enum { BATCH_MAX_GOALS = 16 }; /* of each of the four kinds */

/* Start from {0}. */
typedef struct batch_goals {
    struct goal_event_pay {
        field_text name;
        field_text key; /* of its data, which names who is paid; "" for the usual rule */
        double weight;
    } event_pays[BATCH_MAX_GOALS];
    struct goal_variable_pay {
        variable_path path;
        double weight;
    } variable_pays[BATCH_MAX_GOALS];
    struct goal_event_ending {
        field_text name;
    } event_endings[BATCH_MAX_GOALS];
    struct goal_variable_ending {
        variable_path path;
        double at_least, at_most;
    } variable_endings[BATCH_MAX_GOALS];
    uint32_t event_pay_count, variable_pay_count, event_ending_count, variable_ending_count;
} batch_goals;

/* Reads `events` and `vars` of `reward`, which is `at`. Either may be absent. */
bool batch_goals_read_pay(batch_goals *self, const reader *at, camber_value events,
                          camber_value variables);

/* Each reads an item of `terminateOn`: a game's event, and {var, atLeast, atMost}. */
bool batch_goals_end_on_event(batch_goals *self, const reader *at, const char *name);
bool batch_goals_end_on_variable(batch_goals *self, const reader *at, camber_value given);

/* Checks the names against a world of the batch's scene. */
bool batch_goals_check(const batch_goals *self, const camber_world *world, camber_error *error);

/* What the body of a `game.emit` pays the driver of `car`. */
double batch_goals_event_pay(const batch_goals *self, camber_value event, const char *car);

/* The weighted sum of a seat's variables. It is paid the change in that. */
double batch_goals_worth(const batch_goals *self, const camber_world *world, uint32_t seat);

/* Each gives the reason for which a seat's episode ends, or NULL. */
const char *batch_goals_event_ending(const batch_goals *self, camber_value event, const char *car);
const char *batch_goals_variable_ending(const batch_goals *self, const camber_world *world,
                                        uint32_t seat);

#endif
