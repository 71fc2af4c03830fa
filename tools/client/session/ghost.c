/* A stored lap or race, interpolated, and timed against a live car. docs/results.md has its form.
 */
#include <stdlib.h>
#include <string.h>

#include "core/data/error.h"
#include "core/math/real.h"
#include "tools/client/camber_session.h"

enum { GHOST_MAX_SAMPLES = 1 << 16 };
enum { GHOST_X, GHOST_Y, GHOST_Z, GHOST_YAW, GHOST_DISTANCE, GHOST_CHANNELS };
#define GHOST_MAX_STEP 1e15

/* A view between two snapshots has the laps of one of them, so it may tell of a lap so late. */
#define GHOST_LAP_SLACK_S 1.0

static const struct ghost_channel {
    const char *key;
    double steps; /* to a metre or a radian */
} ghost_channels[GHOST_CHANNELS] = {
    {"xCm", 100}, {"yCm", 100}, {"zCm", 100}, {"yawMrad", 1000}, {"distanceCm", 100}};

typedef struct ghost_sample {
    double values[GHOST_CHANNELS]; /* the distance is the furthest so far, so that it never falls */
    bool jumped;                   /* since the sample before */
} ghost_sample;

/* The live car's lap, as of the last view. */
typedef struct ghost_lap {
    uint32_t done;      /* laps before it */
    double began, seen; /* in the race's seconds; the first is NaN if it is unknown */
    double last_began;  /* for when a prediction takes the lap back */
} ghost_lap;

struct camber_ghost {
    double seconds;
    double lap; /* its number, or 0 for a race */
    ghost_lap live;
    size_t last;
    ghost_sample samples[];
};

/* ---- Reading ---- */

static bool ghost_read_channel(camber_ghost *ghost, camber_value reply, int channel,
                               camber_error *error) {
    const struct ghost_channel *form = &ghost_channels[channel];
    camber_value changes = camber_get(reply, form->key);
    if (camber_kind_of(changes) != CAMBER_LIST || camber_count(changes) != ghost->last + 1)
        return error_set(error, CAMBER_DAMAGED, "ghost.%s: must be a list of %zu numbers",
                         form->key, ghost->last + 1);
    double sum = 0, most = -INFINITY;
    CAMBER_EACH (item, changes) {
        if (camber_kind_of(item.value) != CAMBER_NUMBER ||
            !(fabs(camber_number(item.value)) <= GHOST_MAX_STEP))
            return error_set(error, CAMBER_DAMAGED, "ghost.%s[%zu]: must be a number within %g",
                             form->key, item.index, GHOST_MAX_STEP);
        sum += camber_number(item.value);
        most = real_max(most, sum);
        ghost->samples[item.index].values[channel] =
            (channel == GHOST_DISTANCE ? most : sum) / form->steps;
    }
    return true;
}

static bool ghost_read(camber_ghost *ghost, camber_value reply, camber_error *error) {
    ghost->seconds = camber_number(camber_get(reply, "seconds"));
    ghost->lap = real_max(camber_number(camber_get(reply, "lap")), 0);
    ghost->live.began = ghost->live.last_began = NAN;
    if (!(ghost->seconds > 0 && ghost->seconds < INFINITY))
        return error_set(error, CAMBER_DAMAGED, "ghost.seconds: must be a number above 0");
    for (int channel = 0; channel < GHOST_CHANNELS; channel++)
        if (!ghost_read_channel(ghost, reply, channel, error))
            return false;
    CAMBER_EACH (item, camber_get(reply, "jumps")) {
        double index = camber_number(item.value);
        if (!(index >= 1 && index <= (double)ghost->last))
            return error_set(error, CAMBER_DAMAGED, "ghost.jumps[%zu]: must be from 1 to %zu",
                             item.index, ghost->last);
        ghost->samples[(size_t)index].jumped = true;
    }
    return true;
}

camber_ghost *camber_ghost_create(camber_value reply, camber_error *error) {
    size_t count = camber_count(camber_get(reply, "xCm"));
    if (strcmp(camber_text(camber_get(reply, "type")), "error") == 0) {
        error_set(error, CAMBER_INVALID, "%s: %s", camber_text(camber_get(reply, "code")),
                  camber_text(camber_get(reply, "message")));
        return NULL;
    }
    if (count < 2 || count > GHOST_MAX_SAMPLES) {
        error_set(error, CAMBER_DAMAGED, "ghost.xCm: must have 2 to %d samples, got %zu",
                  GHOST_MAX_SAMPLES, count);
        return NULL;
    }
    camber_ghost *ghost = calloc(1, sizeof *ghost + count * sizeof *ghost->samples);
    if (!ghost) {
        error_no_memory(error);
        return NULL;
    }
    ghost->last = count - 1;
    if (ghost_read(ghost, reply, error))
        return ghost;
    free(ghost);
    return NULL;
}

void camber_ghost_destroy(camber_ghost *ghost) {
    free(ghost);
}

/* ---- Its pose ---- */

camber_ghost_pose camber_ghost_at(const camber_ghost *ghost, double seconds) {
    seconds = seconds > 0 ? real_min(seconds, ghost->seconds) : 0;
    double place = seconds / ghost->seconds * (double)ghost->last;
    size_t index = (size_t)real_min(place, (double)ghost->last - 1);
    const ghost_sample *from = &ghost->samples[index], *to = from + 1;
    double share = to->jumped ? place - (double)index > 0.5 : place - (double)index;
    double at[GHOST_DISTANCE];
    for (int i = 0; i < GHOST_DISTANCE; i++)
        at[i] = from->values[i] + (to->values[i] - from->values[i]) * share;
    return (camber_ghost_pose){.x = at[GHOST_X],
                               .y = at[GHOST_Y],
                               .z = at[GHOST_Z],
                               .yaw = at[GHOST_YAW],
                               .seconds = seconds};
}

/* ---- Beside a live car ---- */

static double ghost_distance(const camber_ghost *ghost, size_t index) {
    return ghost->samples[index].values[GHOST_DISTANCE];
}

/* When it first came so far. */
static double ghost_seconds_to(const camber_ghost *ghost, double distance) {
    size_t before = 0, after = ghost->last;
    if (!(distance > ghost_distance(ghost, before)))
        return 0;
    if (distance > ghost_distance(ghost, after))
        return ghost->seconds;
    while (after - before > 1) {
        size_t middle = (before + after) / 2;
        *(ghost_distance(ghost, middle) < distance ? &before : &after) = middle;
    }
    double from = ghost_distance(ghost, before);
    double share = (distance - from) / (ghost_distance(ghost, after) - from);
    return ghost->seconds * ((double)before + share) / (double)ghost->last;
}

/* A standing has no time for the start of its lap, so that is summed as the laps end. */
static void ghost_time_lap(ghost_lap *lap, const camber_standing *own, double now) {
    if (own->laps == 0) {
        lap->began = 0;
    } else if (own->laps == lap->done + 1) {
        double sum = (lap->done ? lap->began : 0) + own->last_lap_seconds;
        bool was_watching = lap->seen > 0 && now - lap->seen < GHOST_LAP_SLACK_S;
        lap->last_began = lap->began;
        /* The sum is wrong for one who joined in mid-race, and unknown after a missed lap. */
        lap->began = was_watching && !(sum >= lap->seen - GHOST_LAP_SLACK_S) ? now : sum;
    } else if (own->laps != lap->done) {
        lap->began = own->laps + 1 == lap->done ? lap->last_began : NAN;
        lap->last_began = NAN;
    }
    lap->done = own->laps;
    lap->seen = now;
}

static const camber_standing *ghost_find_standing(const camber_client_view *view, const char *car) {
    car = car ? car : view->car ? view->car->id : "";
    for (size_t i = 0; view->race && i < view->standing_count; i++)
        if (strcmp(view->standings[i].id, car) == 0)
            return &view->standings[i].standing;
    return NULL;
}

bool camber_ghost_beside(camber_ghost *ghost, const camber_client_view *view, const char *car,
                         camber_ghost_pose *pose) {
    const camber_standing *own = view ? ghost_find_standing(view, car) : NULL;
    if (!own)
        return false;
    double seconds = real_max(view->race->seconds, 0), distance = own->distance;
    if (ghost->lap > 0) {
        ghost_time_lap(&ghost->live, own, seconds);
        if (own->finished || isnan(ghost->live.began))
            return false;
        seconds = real_max(seconds - ghost->live.began, 0);
        double lap_length = ghost_distance(ghost, ghost->last) / ghost->lap;
        distance += (ghost->lap - 1 - own->laps) * lap_length;
    }
    *pose = camber_ghost_at(ghost, seconds);
    pose->gap_seconds = own->finished ? own->finish_seconds - ghost->seconds
                                      : seconds - ghost_seconds_to(ghost, distance);
    return true;
}
