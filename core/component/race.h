/* The components that hold for a whole scene: its settings, which scenes call Rules, and its race.
 */
#ifndef CORE_COMPONENT_RACE_H
#define CORE_COMPONENT_RACE_H

#include "core/component/rows.h"

#define MAX_SCORE 1e11 /* so that the delta stream can carry its thousandths */

typedef enum handedness { HANDED_LEFT, HANDED_RIGHT } handedness;

typedef struct scene_settings {
    field_flag enabled;
    int64_t tick_rate, reserve, handedness;
} scene_settings;

typedef struct race_state {
    int64_t phase;      /* a camber_race_phase */
    int64_t start_tick; /* the last on which cars are held */
    int64_t end_tick;
    double line; /* `along` of the start */
    int64_t idle_ticks;
    field_flag ranked; /* by `game.finish` */
} race_state;

/* One seat's race. Times are seconds since the start. */
typedef struct racer {
    field_flag entered, finished, wrong_way;
    double distance; /* past the start line */
    double along;    /* where `distance` was last measured */
    double along_on_lane;
    int64_t laps;
    double lap_began; /* once it has finished, its finishing time */
    double last_lap, best_lap;
    int64_t backward_ticks;
    double furthest;  /* the `distance` to beat, so as not to count as idle */
    int64_t out_tick; /* at which it was eliminated, or 0 */
    int64_t rank;     /* its place in the ranking of `game.finish`, from 1, or 0 */
    field_flag scored;
    double score;
} racer;

typedef struct race {
    field_flag enabled;
    int64_t laps;
    double distance, countdown_seconds, time_limit_seconds, grace_seconds, idle_seconds;
    field_flag endless;

    race_state state;
} race;

extern const field_table scene_settings_table, race_table, race_state_table, racer_table;

#endif
