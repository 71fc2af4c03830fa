/* A run, or a clip of one, as an archive of its own that needs nothing else. The source may be in
 * use by a recorder; call recorder_flush first to have its last second. Calls fail as archive.h
 * says. */
#ifndef REPLAYS_TRANSFER_EXPORT_H
#define REPLAYS_TRANSFER_EXPORT_H

#include "replays/store/archive.h"
#include "replays/store/run.h"

/* The export opens at tick `from` and ends at `to`. Either is clamped to the run, but a range that
 * misses the run is CAMBER_INVALID. */
typedef struct export_range {
    uint64_t from, to;
} export_range;

#define EXPORT_WHOLE_RUN ((export_range){0, UINT64_MAX})

bool export_range_clamp(const run_info *run, export_range *range, camber_error *error);

enum { EXPORT_SECONDS_BEFORE_MARK = 8, EXPORT_SECONDS_AFTER_MARK = 2 };

bool export_range_of_mark(archive *store, const run_info *run, uint32_t mark, export_range *range,
                          camber_error *error);

/* Appends the file's bytes to `out`. Fails with CAMBER_LIMIT if they would pass `max_bytes`. */
bool export_to_bytes(archive *store, const run_info *run, export_range range, size_t max_bytes,
                     camber_buffer *out, camber_error *error);

/* Writes the file whole or not at all, in flat memory. */
bool export_to_file(archive *store, const run_info *run, export_range range, const char *path,
                    camber_error *error);

#endif
