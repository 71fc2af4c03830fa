/* Tracks: a curve measured by arc length, and coordinates along and across it. Include camber.h.
 *
 * A track never changes once made, so any number of worlds and threads may share one. */
#ifndef CAMBER_TRACK_H
#define CAMBER_TRACK_H

#include "base.h"

#define CAMBER_MAX_TRACK_POINTS 200000
#define CAMBER_MAX_TRACK_LENGTH 250000 /* metres */
#define CAMBER_MAX_ZONES 256           /* names on one track */

typedef struct camber_track camber_track;

/* `bank` and `offset` describe a shape, which handedness does not mirror: on a left-handed track
 * the side that they call right is the driver's left. */
typedef struct camber_track_point {
    double x, y, z;
    double width;     /* of the lane; above 0 */
    double bank;      /* radians; positive raises the right edge */
    double offset;    /* of the lane's middle, to the right of the centreline */
    const char *zone; /* NULL or "" for none */
    CAMBER_RESERVED(2);
} camber_track_point;

typedef struct camber_track_options {
    const camber_track_point *points;
    size_t count;
    bool closed;
    bool left_handed; /* facing +Z, right is +X; otherwise it is so facing -Z */
    CAMBER_RESERVED(4);
} camber_track_options;

/* Makes a track without a scene: a centripetal Catmull-Rom curve through a copy of the points. */
CAMBER_API camber_track *camber_track_create(const camber_track_options *options,
                                             camber_error *error);
CAMBER_API void camber_track_destroy(camber_track *track); /* takes NULL; not for a scene's */

/* The centreline of a road at one distance along it. `across` is positive to the right. */
typedef struct camber_station {
    double x, y, z;
    double forward_x, forward_z; /* unit vector of travel, seen from above */
    double right_x, right_z;     /* unit vector of growing `across`, seen from above */
    double slope;                /* metres climbed for each metre along */
    double camber;               /* metres climbed for each metre across: the bank */
    double curvature;            /* 1/m, seen from above; positive bends right */
    double left, right;          /* `across` of the lane's edges; left < right */
} camber_station;

/* Where a point of the world lies on a track. */
typedef struct camber_place {
    double along; /* in [0, length) on a closed track, and in [0, length] on an open one */
    double across;
} camber_place;

CAMBER_API double camber_track_length(const camber_track *track);
CAMBER_API bool camber_track_closed(const camber_track *track);

/* `along` wraps on a closed track and is clamped on an open one. Takes constant time. */
CAMBER_API camber_station camber_track_at(const camber_track *track, double along);

/* The x, y and z of a place, on the banked plane of the lane. It undoes the next two calls. */
CAMBER_API void camber_track_position(const camber_track *track, camber_place place,
                                      double position[3]);

/* Finds (x, z) on the leg that holds `previous_along`, so that a hairpin or a crossing never moves
 * a car to another leg. Only round a sharp corner, within 60 m, does it pass to a nearer stretch.
 * Its time depends on how far the point has moved, never on the length. */
CAMBER_API camber_place camber_track_follow(const camber_track *track, double x, double z,
                                            double previous_along);

/* Finds a point on whichever leg is nearest. Height tells the legs of a bridge apart. */
CAMBER_API camber_place camber_track_find(const camber_track *track, double x, double y, double z);

/* How much of `zone` the track is at `along`, from 0 to 1. */
CAMBER_API double camber_track_zone_weight(const camber_track *track, double along,
                                           const char *zone);

/* The names of the zones in the order that they first appear, and NULL past the last. */
CAMBER_API const char *camber_track_zone(const camber_track *track, size_t index);

#endif
