/* How a track's zones and props look in what Camber exports. */
#ifndef PROTO_EXPORT_TRACK_LOOK_H
#define PROTO_EXPORT_TRACK_LOOK_H

#include "core/track/mesh/sheet.h"

/* An sRGB colour for a zone that its scene gives none: the usual one for "ice" and the like. */
uint32_t track_look_zone_color(const char *name);

/* Turns the mesh's props into flat-shaded triangles, coloured by vertex, in the empty `out`. */
void track_look_props(const camber_mesh *mesh, sheet *out);

#endif
