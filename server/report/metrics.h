/* Counts for Prometheus. Each thread writes a set of its own, with no locked instruction, and any
 * thread may read them. */
#ifndef SERVER_REPORT_METRICS_H
#define SERVER_REPORT_METRICS_H

#include "core/camber.h"

#include <stdatomic.h>

typedef enum metric {
    /* Counted as things happen. */
    METRIC_REALTIME_ROOMS,
    METRIC_LOCKSTEP_ROOMS,
    METRIC_PLAYBACK_ROOMS,
    METRIC_BATCHES,
    METRIC_SPECTATORS, /* these three are in the order of the roles */
    METRIC_DRIVERS,
    METRIC_DIRECTORS,
    METRIC_REALTIME_TICKS,
    METRIC_LOCKSTEP_TICKS,
    METRIC_BATCH_TICKS,
    METRIC_DROPPED_TICKS,
    METRIC_RECEIVED_BYTES,
    METRIC_SENT_BYTES,
    METRIC_RECEIVED_DATAGRAMS,
    METRIC_SENT_DATAGRAMS,
    METRIC_DROPPED_DATAGRAMS,
    METRIC_INPUTS,
    METRIC_LATE_INPUTS,
    METRIC_SNAPSHOTS,
    METRIC_SKIPPED_SNAPSHOTS,
    METRIC_DESYNCS,
    METRIC_ERRORS,
    METRIC_EXPULSIONS,
    METRIC_OVERLOAD_REFUSALS,
    METRIC_OVERRUN_ROOMS,
    /* Looked up by whoever reports. */
    METRIC_CONNECTIONS,
    METRIC_THREADS,
    METRIC_OVERLOADED_THREADS,
    METRIC_LOAD_PERCENT,
    METRIC_SLOW_READS,
    METRIC_RECORDER_FAILING,
    METRIC_RECORDER_OPEN_RUNS,
    METRIC_RECORDER_QUEUED_BYTES,
    METRIC_RECORDER_COMMITS,
    METRIC_RECORDER_FAILED_COMMITS,
    METRIC_RECORDER_WRITTEN_BYTES,
    METRIC_RECORDER_GAPS,
    METRIC_RECORDER_LOST_TICKS,
    METRIC_RECORDER_PRUNED_RUNS,
    METRIC_RECORDER_FAILED_PRUNES,
    METRIC_COUNT
} metric;

typedef enum metrics_timing { TIMING_LATENESS, TIMING_DURATION, TIMING_COUNT } metrics_timing;

enum { METRICS_BUCKETS = 14 };

typedef _Atomic int64_t metrics_cell;

/* Start from {0}. */
typedef struct metrics {
    metrics_cell values[METRIC_COUNT];
    struct metrics_histogram {
        metrics_cell buckets[METRICS_BUCKETS], sum_ns;
    } timings[TIMING_COUNT];
} metrics;

static inline int64_t metrics_read(const metrics_cell *cell) {
    return atomic_load_explicit(cell, memory_order_relaxed);
}

static inline void metrics_raise(metrics_cell *cell, int64_t amount) {
    atomic_store_explicit(cell, metrics_read(cell) + amount, memory_order_relaxed);
}

static inline void metrics_add(metrics *own, metric which, int64_t amount) {
    metrics_raise(&own->values[which], amount);
}

void metrics_observe(metrics *own, metrics_timing which, uint64_t ns);

/* Adds another thread's set to one's own. */
void metrics_merge(metrics *own, const metrics *other);

/* Appends the Prometheus text format. */
void metrics_write(const metrics *total, camber_buffer *out);

#endif
