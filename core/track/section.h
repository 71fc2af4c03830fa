/* A cross-section: what both the walls that stop cars and the mesh are made from. */
#ifndef CORE_TRACK_SECTION_H
#define CORE_TRACK_SECTION_H

#include "core/data/field.h"

typedef struct section {
    camber_section_point points[CAMBER_MAX_SECTION_POINTS];
    size_t count;
} section;

extern const field_table section_point_table;

/* Each fills in `shape` and checks it against the track; `at` is the list. Without points it gives
 * the default: on each side a kerb, run-off, a wall and an apron. */
bool section_read(const reader *at, camber_value points, const camber_track *track, section *shape);
bool section_copy(const reader *at, const camber_section_point *points, size_t count,
                  const camber_track *track, section *shape);

/* The `across` that an anchor has at a station. */
static inline double section_anchor(camber_anchor from, const camber_station *station) {
    return from == CAMBER_FROM_LEFT    ? station->left
           : from == CAMBER_FROM_RIGHT ? station->right
                                       : 0;
}

static inline double section_across(const camber_section_point *point,
                                    const camber_station *station) {
    return section_anchor(point->from, station) + point->across;
}

/* The `across` that each point is drawn at. */
void section_place(const section *shape, const camber_station *station, double across[]);

extern const char *const section_anchor_names[]; /* ended by NULL */

#endif
