/* GPX 1.0 and 1.1: tracks, routes and waypoints. expat parses. */
#ifndef PROTO_CIRCUIT_GPX_H
#define PROTO_CIRCUIT_GPX_H

#include "proto/circuit/survey.h"
#include "proto/text/csv.h"

/* `text` comes from encoding_decode. An error starts "line N: ". A file that declares an entity is
 * refused, so none is ever expanded or fetched. */
bool gpx_read(csv_span text, survey *into, camber_error *error);

#endif
