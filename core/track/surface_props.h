/* The props of TrackSurface and TrackScatter. */
#ifndef CORE_TRACK_SURFACE_PROPS_H
#define CORE_TRACK_SURFACE_PROPS_H

#include "core/data/field.h"

typedef struct surface_props {
    field_flag enabled;
    double spacing, tile;
    camber_value section, materials, lift, paint, terrain;
} surface_props;

typedef struct terrain_props {
    double height, radius;
    int64_t seed;
} terrain_props;

typedef struct drifts_props {
    double height, wavelength, lane;
    int64_t seed;
} drifts_props;

typedef struct hillside_props {
    double left, right, start;
} hillside_props;

typedef struct stripe_props {
    int64_t from;
    double across, width, dash;
    field_color color;
} stripe_props;

typedef struct kerbs_props {
    double width, length, radius;
    field_color color, alternate;
} kerbs_props;

typedef struct scatter_props {
    field_flag enabled;
    int64_t shape, seed, count, side;
    double min_distance, max_distance, every, height, variation, max_slope;
    field_color color;
} scatter_props;

enum { SURFACE_MAX_STRIPES = 32 };

extern const field_table track_surface_table, track_terrain_table, track_drifts_table,
    track_hillside_table, track_stripe_table, track_kerbs_table, track_scatter_table;

typedef struct scatter_shape {
    double height, variation; /* the defaults */
    uint32_t rrggbb;
    double radius; /* that a prop of height 1 keeps within */
} scatter_shape;

extern const scatter_shape scatter_shapes[]; /* by camber_prop_shape */

camber_scatter_options scatter_props_options(const scatter_props *props);

#endif
