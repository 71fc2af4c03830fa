/* A track seen from above, as SVG: its lane and zones, start, distances and a scale. */
#ifndef PROTO_EXPORT_TRACK_MAP_H
#define PROTO_EXPORT_TRACK_MAP_H

#include "core/camber.h"

/* Appends the picture to `out`; check `out->failed`. The scene must have a track. */
void track_map_write(const camber_scene *scene, const char *title, camber_buffer *out);

#endif
