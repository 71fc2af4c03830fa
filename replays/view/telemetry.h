/* What one car did over a stretch of a run, as series that are ready to plot.
 *
 * The stretch is cut into samples of `every` ticks. A sample keeps the least and the most that a
 * number was, and whether a state held at all, so that no spike is lost.
 *
 *     {car, from, to, every,
 *      numbers: [{group, name, low: [number or null], high: [number or null]}],
 *      states: [{group, name, text, on: [boolean]}], truncated}
 */
#ifndef REPLAYS_VIEW_TELEMETRY_H
#define REPLAYS_VIEW_TELEMETRY_H

#include "replays/play/playback.h"

enum { TELEMETRY_MAX_SAMPLES = 2000, TELEMETRY_MAX_SECONDS = 3600 };

typedef struct telemetry_order {
    const char *car;   /* a seat's id */
    uint64_t from, to; /* at most TELEMETRY_MAX_SECONDS apart, or it is refused */
    uint32_t samples;  /* at most; from 1 to TELEMETRY_MAX_SAMPLES */
} telemetry_order;

/* Moves the cursor over those ticks, which the run must have. Gaps and damage are passed over. */
bool telemetry_write(playback *cursor, const telemetry_order *asked, camber_buffer *out,
                     camber_error *error);

#endif
