/* A scene's `lift` and `paint`, as the callbacks of camber_surface_options. */
#ifndef CORE_TRACK_MESH_DRESSING_H
#define CORE_TRACK_MESH_DRESSING_H

#include "core/track/surface_props.h"

typedef struct dressing_stripe {
    stripe_props props;
    float color[3];
} dressing_stripe;

/* What a scene does not ask for is all zeroes, and does nothing. */
typedef struct dressing {
    const camber_track *track;
    drifts_props drifts;
    hillside_props hillside;
    kerbs_props kerbs;
    float lane[3], verge[3], walls[3], kerb[2][3];
    dressing_stripe stripes[SURFACE_MAX_STRIPES];
    size_t stripe_count;
} dressing;

/* Points `options` at `self`, which must outlive its use. */
void dressing_read(dressing *self, const camber_track *track, const surface_props *surface,
                   uint32_t rules, camber_surface_options *options);

#endif
