/* The scene of the last welcome, as snapshots and their events have changed it since. */
#ifndef TOOLS_CLIENT_SESSION_LIVE_SCENE_H
#define TOOLS_CLIENT_SESSION_LIVE_SCENE_H

#include "core/camber.h"

/* Start from {0}. Each buffer is empty, or holds a map from ids. */
typedef struct live_scene {
    camber_value welcomed;  /* the welcome's entities */
    camber_buffer changed;  /* those that events have touched, whole; false once removed */
    camber_buffer own;      /* the props of seats and instances, beyond their source's */
    camber_buffer authored; /* the components of seats that the welcome had retuned */
    camber_buffer entry, scratch;
} live_scene;

/* `document` must last until the next call. */
void live_scene_open(live_scene *self, camber_value document);

/* Takes a snapshot's `own`, which may be absent, and its events. False if memory runs out. */
bool live_scene_hear(live_scene *self, camber_value own, camber_value events);

/* As camber_session_entity. */
bool live_scene_write(const live_scene *self, const char *id, const char *source,
                      camber_buffer *out);

void live_scene_free(live_scene *self);

#endif
