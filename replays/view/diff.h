/* Finding where two worlds differ, down to the field. */
#ifndef REPLAYS_VIEW_DIFF_H
#define REPLAYS_VIEW_DIFF_H

#include "replays/play/playback.h"

/* Bit for bit, so 0 and -0 differ. Two absent values are the same. */
bool diff_same_value(camber_value a, camber_value b);

/* Writes `tick`, `hashA`, `hashB`, `differences` and their `count` into an open map, and returns
 * whether the worlds are the same. `differences` is [{entity, field, a, b}], for at most `limit` of
 * the hashed fields. `field` is a path such as "CarDrive.grip", or "" for an entity that only one
 * world has. A side that lacks something has null. Check `out->failed`. */
bool diff_describe(const camber_world *a, const camber_world *b, size_t limit, camber_buffer *out);

/* Writes that map, with `same`, for the run and the state that was uploaded with one of its marks.
 */
bool diff_upload(archive *store, const run_info *run, uint32_t mark, size_t limit,
                 camber_buffer *out, camber_error *error);

/* Writes the same kind of list for the inputs and commands of the frames that two cursors have just
 * played. */
void diff_frames(const playback *a, const playback *b, const char *key, camber_buffer *out);

/* Plays two runs side by side over the ticks that both have, from `from` on, until their worlds
 * differ or either differs from its recording. Both cursors then stand at the same tick. */
bool diff_runs(playback *a, playback *b, uint64_t from, camber_error *error);

#endif
