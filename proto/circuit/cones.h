/* A lane from Formula Student's cones: blue on the left, yellow on the right, in any order. */
#ifndef PROTO_CIRCUIT_CONES_H
#define PROTO_CIRCUIT_CONES_H

#include "proto/circuit/centreline.h"
#include "proto/text/csv.h"

enum { CONES_MAX = 5000 }; /* the rules allow a course of some 800 */

typedef enum cone_kind {
    CONE_UNKNOWN, /* the word is no cone's */
    CONE_LEFT,
    CONE_RIGHT,
    CONE_START, /* big orange */
    CONE_CAR,   /* where the car stands, which some files give as a cone */
    CONE_OTHER
} cone_kind;

cone_kind cones_kind(csv_span word);

/* Adds the middle of the lane to `lane`, with its widths, and sets `closed`. A loop starts at the
 * big orange cones, or else at the car, or else at the first row. */
bool cones_find_lane(const centreline *cones, const uint8_t *kinds, centreline *lane,
                     camber_error *error);

#endif
