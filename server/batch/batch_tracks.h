/* The scenes that a batch's episodes are drawn from: its own, or its own on each of `tracks`. */
#ifndef SERVER_BATCH_BATCH_TRACKS_H
#define SERVER_BATCH_BATCH_TRACKS_H

#include "core/camber.h"

enum { BATCH_MAX_TRACKS = 256 };

/* Start from {0}. */
typedef struct batch_tracks {
    bool listed; /* by `tracks` */
    uint32_t count;
    camber_scene *scenes[BATCH_MAX_TRACKS];
    uint64_t bytes; /* that the listed ones take, roughly */
} batch_tracks;

/* Loads `scene` and `tracks` of a `batch.create`, with files from `folder`. It blocks. Either way,
 * call batch_tracks_free. */
bool batch_tracks_load(batch_tracks *self, camber_value request, const char *folder, uint32_t rules,
                       camber_error *error);
void batch_tracks_free(batch_tracks *self);

/* Roughly what a scene with a track takes. */
size_t batch_tracks_bytes_of(const camber_scene *scene);

#endif
