/* Named series of samples, each of which keeps the least and the most that it was given. */
#ifndef REPLAYS_VIEW_SERIES_H
#define REPLAYS_VIEW_SERIES_H

#include "core/camber.h"

enum { SERIES_MAX = 128 };

/* Start from {.samples}. */
typedef struct series_set {
    uint32_t samples;
    uint32_t at;    /* the sample that is being added to, which the caller moves */
    bool truncated; /* there were more than SERIES_MAX */
    bool failed;    /* memory ran out */

    /* Private. */
    struct series *all[SERIES_MAX];
    uint32_t count, next;
} series_set;

/* `group` must last. The second notes that a state, such as a held button, is so in this sample. */
void series_add_number(series_set *set, const char *group, const char *name, double number);
void series_add_state(series_set *set, const char *group, const char *name, const char *text);

/* Writes `numbers`, `states` and `truncated` into an open map, as telemetry.h shows. */
void series_write(const series_set *set, camber_buffer *out);

void series_free(series_set *set);

#endif
