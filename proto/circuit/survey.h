/* Lines on the earth, as a map or a receiver gives them, and the circuit among them in metres. */
#ifndef PROTO_CIRCUIT_SURVEY_H
#define PROTO_CIRCUIT_SURVEY_H

#include "proto/circuit/centreline.h"

enum { SURVEY_MAX_LINES = 2000 };

/* What a file says that a line is. The circuit is sought among the first kind that there is, and
 * an outline counts as a way that is less likely to be it. */
typedef enum survey_kind { SURVEY_WAY, SURVEY_OUTLINE, SURVEY_PIT_LANE, SURVEY_MARKS } survey_kind;

/* Start from {0}. */
typedef struct survey {
    centreline points; /* x is the longitude and y the latitude, in degrees */
    camber_buffer lines;
    centreline marks; /* points that are on no line */
} survey;

/* Ends a line of the points that were added since the last. */
bool survey_end_line(survey *self, survey_kind kind, camber_error *error);

/* Whether those points come back to where they began. */
bool survey_line_is_closed(const survey *self);

/* Adds to `points` or `marks`. Fails for what is no place on the earth, or for too many. */
bool survey_add(centreline *to, centreline_point point, camber_error *error);

/* Whether a line's name says that it is a pit lane. */
bool survey_names_pit_lane(const char *name);

/* Joins the lines whose ends meet, picks the circuit, and adds its points to `circuit`, in metres
 * east and north of the first. */
bool survey_find_circuit(survey *self, centreline *circuit, camber_error *error);

void survey_free(survey *self);

#endif
