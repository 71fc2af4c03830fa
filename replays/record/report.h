/* A run that a command makes up, such as a hunt's find, on its way into a file. It is recorded into
 * a scratch archive beside the file, which is untouched until the run is whole. One thread uses it.
 */
#ifndef REPLAYS_RECORD_REPORT_H
#define REPLAYS_RECORD_REPORT_H

#include "replays/record/recorder.h"
#include "replays/search/goal.h"

#include <limits.h>

typedef struct report {
    const char *path;
    char id[RUN_ID_SIZE];
    char scratch[PATH_MAX];
    recorder *writer;
    recording *run;
    camber_listener listener; /* may be set once it has begun, to hear the steps too */
} report;

/* Once this has succeeded, finish or abandon the report. */
bool report_begin(report *self, const char *path, const camber_world *world,
                  recording_options options, camber_error *error);

/* Steps the world, and records that. */
void report_step(report *self, camber_world *world, const camber_frame *frame);

/* Writes the file as an export, or with `merge` adds the run to the archive that is there. */
bool report_finish(report *self, bool merge, camber_error *error);

/* Marks the sighting, and writes the file as an export. */
bool report_finish_at(report *self, const goal_sighting *sighting, camber_error *error);

void report_abandon(report *self);

#endif
