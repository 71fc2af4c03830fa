/* The props of Track. */
#ifndef CORE_TRACK_TRACK_PROPS_H
#define CORE_TRACK_TRACK_PROPS_H

#include "core/data/field.h"

typedef struct track_props {
    field_flag enabled, closed;
    camber_value points, csv, generate, zones, width;
} track_props;

typedef struct point_props {
    camber_track_point point; /* less its zone */
    field_text zone;
} point_props;

typedef struct zone_props {
    field_text surface;
    camber_handling scales;
} zone_props;

typedef struct generate_props {
    int64_t seed;
    double length, width, clearance, hills, banking, drop;
    camber_value zones;
    double scale; /* 0 for 1 */
} generate_props;

typedef struct generate_zone_props {
    double share, length;
} generate_zone_props;

extern const field_table track_table, track_point_table, track_generate_table,
    track_generate_zone_table;

/* The scales of the zone called `name`, given the Track's `zones`. */
camber_handling track_zone_scales(camber_value zones, const char *name, uint32_t rules);

/* Checks the numbers of a record that a C caller filled in, against the rows that a scene has. */
bool track_check_record(const reader *at, const field_table *table, const void *record);

/* Checks the name of a zone or a material. */
bool track_check_name(const reader *at, const char *name);

#endif
