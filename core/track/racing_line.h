/* The racing line: the path that bends least while it keeps to the lane. */
#ifndef CORE_TRACK_RACING_LINE_H
#define CORE_TRACK_RACING_LINE_H

#include "core/track/path.h"

/* Takes time in proportion to the length. Returns NULL without memory; free() the result. */
path *racing_line_create(const path *middle);

#endif
