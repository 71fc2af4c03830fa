/* GeoJSON (RFC 7946): the lines, outlines and points of any geometry, feature or collection. */
#ifndef PROTO_CIRCUIT_GEOJSON_H
#define PROTO_CIRCUIT_GEOJSON_H

#include "proto/circuit/survey.h"

/* Whether a document is a map, and so is no scene. */
bool geojson_is(camber_value document);

/* An error starts with the path of what is at fault. */
bool geojson_read(camber_value document, survey *into, camber_error *error);

#endif
