/* Laying one map over another. */
#ifndef CORE_DATA_MERGE_H
#define CORE_DATA_MERGE_H

#include "core/camber/value.h"

/* How deep the maps go in an entity's document: itself, its `components`, and each of those. */
enum { MERGE_COMPONENTS = 2, MERGE_ENTITY = 3 };

/* Writes `base` with the keys of `over` in place of its own. Maps that both have are merged down to
 * `depth` levels. Either may be absent, and neither may lie in `out`. */
void merge_put(camber_buffer *out, const char *key, camber_value base, camber_value over,
               int depth);

/* The same, but a null in `over` takes its key out. */
void merge_patch(camber_buffer *out, const char *key, camber_value base, camber_value over,
                 int depth);

#endif
