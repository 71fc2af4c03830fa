/* What a plot shows of a stretch of a run, gathered tick by tick in bounded memory: paths, patches,
 * contacts and the road. Places are as seen from above, with `u` to the right and `v` down. */
#ifndef REPLAYS_VIEW_PLOT_DATA_H
#define REPLAYS_VIEW_PLOT_DATA_H

#include "proto/snapshot/event_log.h"

enum {
    SURVEY_SAMPLES = 1200,   /* of each path, at most */
    SURVEY_MAX_TRAILS = 384, /* of which traffic leaves room for every seat */
    SURVEY_MAX_SPOTS = 1000, /* patches and obstacles; and as many contacts */
    SURVEY_MAX_ROAD_POINTS = 4000
};

typedef struct survey_point {
    double u, v;
    double tick, speed;
    bool starts; /* it does not join the point before */
} survey_point;

typedef struct survey_trail {
    char id[CAMBER_MAX_ID_BYTES + 1];
    int seat;
    bool enemy;
    uint64_t birth, last_sample;
    camber_buffer points; /* an array */
} survey_trail;

typedef struct survey_spot {
    char id[CAMBER_MAX_ID_BYTES + 1];
    char what[CAMBER_MAX_ID_BYTES +
              1]; /* a patch's surface, "obstacle", or the other in a contact */
    uint64_t birth;
    survey_point at;
    bool disc;
    double radius;
    survey_point corners[4];
} survey_spot;

/* Start from {.first_tick, .last_tick}. */
typedef struct survey {
    uint64_t first_tick, last_tick;
    bool on_track, failed;
    uint64_t samples;
    camber_buffer road;              /* points: a track's edges, or a road's middle by rising u */
    camber_buffer trails;            /* survey_trail */
    camber_buffer hazards, contacts; /* survey_spot */
} survey;

/* The items of one of those arrays. */
#define SURVEY_BEGIN(type, array) ((type *)(void *)(array).data)
#define SURVEY_COUNT(type, array) ((array).size / sizeof(type))

/* Takes a tick, with the events of the step that led to it. Sets `failed` if memory runs out. */
void survey_observe(survey *self, const camber_world *world, const event_log *events);

void survey_free(survey *self);

#endif
