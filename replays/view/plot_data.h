/* What a plot shows of a stretch of a run, gathered tick by tick in bounded memory: paths, patches,
 * contacts and the road. Places are as seen from above, with `u` to the right and `v` down. */
#ifndef REPLAYS_VIEW_PLOT_DATA_H
#define REPLAYS_VIEW_PLOT_DATA_H

#include "proto/snapshot/event_log.h"

enum {
    PLOT_DATA_SAMPLES = 1200,   /* of each path, at most */
    PLOT_DATA_MAX_TRAILS = 384, /* of which traffic leaves room for every seat */
    PLOT_DATA_MAX_SPOTS = 1000, /* patches and obstacles; and as many contacts, and presses */
    PLOT_DATA_MAX_ROAD_POINTS = 4000
};

typedef struct plot_data_point {
    double u, v;
    double tick, speed;
    bool starts; /* it does not join the point before */
} plot_data_point;

typedef struct plot_data_trail {
    char id[CAMBER_MAX_ID_BYTES + 1];
    int seat;
    bool enemy;
    uint64_t birth, last_sample;
    camber_buffer points; /* an array */
} plot_data_trail;

typedef struct plot_data_spot {
    char id[CAMBER_MAX_ID_BYTES + 1];
    char what[CAMBER_MAX_ID_BYTES +
              1]; /* a patch's surface, "obstacle", the other in a contact, or a button */
    uint64_t birth;
    plot_data_point at;
    bool disc;
    double radius;
    plot_data_point corners[4];
} plot_data_spot;

/* Start from {.first_tick, .last_tick}. */
typedef struct plot_data {
    uint64_t first_tick, last_tick;
    bool on_track, failed;
    uint64_t samples;
    camber_buffer road;   /* points: a track's edges, or a road's middle by rising u */
    camber_buffer trails; /* plot_data_trail */
    camber_buffer hazards, contacts, presses; /* plot_data_spot */
} plot_data;

/* The items of one of those arrays. */
#define PLOT_DATA_BEGIN(type, array) ((type *)(void *)(array).data)
#define PLOT_DATA_COUNT(type, array) ((array).size / sizeof(type))

/* Takes a tick, with the events of the step that led to it. Sets `failed` if memory runs out. */
void plot_data_observe(plot_data *self, const camber_world *world, const event_log *events);

void plot_data_free(plot_data *self);

#endif
