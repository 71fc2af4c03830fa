/* A scene's track as the simulation uses it: the curve, its zones' handling and its walls.
 *
 * A course is made once from a scene's Track and TrackSurface, and never changes. It holds no mesh.
 */
#ifndef CORE_TRACK_COURSE_H
#define CORE_TRACK_COURSE_H

#include "core/track/path.h"
#include "core/track/surface_props.h" /* track_surface_table and track_scatter_table */
#include "core/track/track_props.h"   /* track_table */

typedef struct course course;

/* Whether these Track props ask for a generated track and give it no seed. */
bool course_needs_seed(camber_value given);

/* Validates Track props and writes them into an open map with every default filled in, and with
 * `points` and `closed` in place of `generate`. What it writes resolves to itself. */
bool course_resolve(const reader *at, camber_value given, uint64_t seed, camber_buffer *out);

typedef struct course_source {
    const reader *track_at, *surface_at; /* whose rules say how it is built */
    camber_value track;                  /* resolved props, which outlive the course */
    camber_value surface; /* the same of TrackSurface; absent without an enabled one */
    bool right_handed;
} course_source;

/* Returns NULL, with the error in a reader of `source`, for a bad track or section. */
course *course_create(const course_source *source);
void course_destroy(course *self); /* takes NULL */

const camber_track *course_track(const course *self);

/* The racing line, or else the middle of the lane. Rules whose drivers use neither have neither. */
const path *course_path(const course *self, bool racing);

/* Covers all that affects driving, and nothing that only concerns drawing. */
uint64_t course_digest(const course *self);

/* Whether the track spreads further in x than in z. */
bool course_is_wide(const course *self);

/* Multiplies `scales` by every zone that has weight at `along`. Takes constant time. */
void course_scale_by_zones(const course *self, double along, camber_handling *scales);

/* `across` of the innermost wall on each side of the lane, trimmed or not; -FIELD_FAR or FIELD_FAR
 * for none. */
void course_walls(const course *self, const camber_station *station, double *left, double *right);

/* The walls as they are drawn; NULL under rules whose cars meet course_walls instead. */
const struct wall_lines *course_wall_lines(const course *self);

#endif
