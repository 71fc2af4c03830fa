/* Circuit files: a centreline as rows of x_m, y_m, w_tr_right_m, w_tr_left_m.
 *
 * They are read as people save them: UTF-8 or UTF-16, any common separator, decimal commas,
 * comments, titles, a reordered or absent header, blank rows, a repeated first point. Each call
 * appends one value to `out`, or fails with a message that starts "line N: " where a line is at
 * fault; the caller adds the file's name. `scale` multiplies every length, and is above 0. */
#ifndef PROTO_SCENE_CIRCUIT_H
#define PROTO_SCENE_CIRCUIT_H

#include "core/camber.h"

/* Writes the `points` of a Track, under `key` (NULL outside a map), and says if they make a loop.
 */
bool circuit_points(const void *bytes, size_t size, double scale, const char *key,
                    camber_buffer *out, bool *closed, camber_error *error);

/* Writes a whole scene document: a race for one car, of three laps or from end to end, with kerbs,
 * run-off and walls. */
bool circuit_scene(const void *bytes, size_t size, double scale, camber_buffer *out,
                   camber_error *error);

#endif
