#include "server/report/metrics.h"

#include "core/math/real.h"
#include "proto/text/print.h"

#include <inttypes.h>

/* A name that ends in _total is a counter. A row with no help continues the family above it. */
static const struct metrics_row {
    const char *name, *help, *labels;
} metrics_rows[METRIC_COUNT] = {
    {"rooms", "Open rooms.", "{clock=\"realtime\"}"},
    {"rooms", NULL, "{clock=\"lockstep\"}"},
    {"rooms", NULL, "{clock=\"playback\"}"},
    {"batches", "Open batches.", ""},
    {"clients", "Clients in rooms.", "{role=\"spectator\"}"},
    {"clients", NULL, "{role=\"driver\"}"},
    {"clients", NULL, "{role=\"director\"}"},
    {"ticks_total", "Ticks stepped.", "{clock=\"realtime\"}"},
    {"ticks_total", NULL, "{clock=\"lockstep\"}"},
    {"ticks_total", NULL, "{clock=\"batch\"}"},
    {"dropped_ticks_total", "Ticks' worth of time that rooms gave up catching up on.", ""},
    {"received_bytes_total", "Bytes read from sockets.", ""},
    {"sent_bytes_total", "Bytes written to sockets.", ""},
    {"received_datagrams_total", "Datagrams that were sealed by a client of this server.", ""},
    {"sent_datagrams_total", "Datagrams sent.", ""},
    {"dropped_datagrams_total", "Datagrams that were forged, repeated or overtaken.", ""},
    {"inputs_total", "Inputs taken.", ""},
    {"late_inputs_total", "Inputs that came after their tick.", ""},
    {"snapshots_total", "Snapshots sent.", ""},
    {"skipped_snapshots_total", "Ticks at which a slow client was due a snapshot and got none.",
     ""},
    {"desyncs_total", "Hash mismatches that mirror clients reported.", ""},
    {"errors_total", "Error messages sent to clients.", ""},
    {"expulsions_total", "Clients closed for broken framing, a limit, slowness or a stall.", ""},
    {"overload_refusals_total", "Rooms and joins refused for overload.", ""},
    {"overrun_rooms_total", "Rooms closed because their steps outlasted their ticks.", ""},
    {"connections", "Open sockets.", ""},
    {"threads", "Threads that run rooms.", ""},
    {"overloaded_threads", "Threads that take no new rooms or clients.", ""},
    {"busiest_thread_load_percent", "The share of a core that the busiest thread uses.", ""},
    {"slow_reads", "Long reads of recordings that are under way.", ""},
    {"recorder_failing", "1 while the last commit has failed.", ""},
    {"recorder_open_runs", "Runs being recorded.", ""},
    {"recorder_queued_bytes", "Bytes that wait for the disk.", ""},
    {"recorder_commits_total", "Transactions committed.", ""},
    {"recorder_failed_commits_total", "Transactions that failed.", ""},
    {"recorder_written_bytes_total", "Bytes committed.", ""},
    {"recorder_gaps_total", "Gaps left in runs.", ""},
    {"recorder_lost_ticks_total", "Ticks in those gaps.", ""},
    {"recorder_pruned_runs_total", "Runs whose frames --keep has removed.", ""},
    {"recorder_failed_prunes_total", "Attempts at --keep that failed.", ""}};

static const struct metrics_row metrics_timing_rows[TIMING_COUNT] = {
    {"tick_lateness_seconds", "How long after its deadline a realtime tick began.", ""},
    {"tick_duration_seconds", "How long a realtime tick took to step, record and encode.", ""}};

/* The last bucket has no bound. */
static const uint32_t metrics_bounds_us[METRICS_BUCKETS - 1] = {
    10, 25, 50, 100, 250, 500, 1000, 2000, 4000, 8000, 16000, 50000, 250000};

void metrics_observe(metrics *own, metrics_timing which, uint64_t ns) {
    size_t bucket = 0;
    while (bucket < COUNT_OF(metrics_bounds_us) && ns > metrics_bounds_us[bucket] * UINT64_C(1000))
        bucket++;
    metrics_raise(&own->timings[which].buckets[bucket], 1);
    metrics_raise(&own->timings[which].sum_ns, (int64_t)ns);
}

void metrics_merge(metrics *own, const metrics *other) {
    for (size_t i = 0; i < METRIC_COUNT; i++)
        metrics_raise(&own->values[i], metrics_read(&other->values[i]));
    for (size_t i = 0; i < TIMING_COUNT; i++) {
        struct metrics_histogram *to = &own->timings[i];
        metrics_raise(&to->sum_ns, metrics_read(&other->timings[i].sum_ns));
        for (size_t bucket = 0; bucket < METRICS_BUCKETS; bucket++)
            metrics_raise(&to->buckets[bucket], metrics_read(&other->timings[i].buckets[bucket]));
    }
}

static void metrics_write_family(const struct metrics_row *row, const char *type,
                                 camber_buffer *out) {
    print_into(out, "# HELP camber_%s %s\n", row->name, row->help);
    print_into(out, "# TYPE camber_%s %s\n", row->name, type);
}

static void metrics_write_histogram(const struct metrics_row *row,
                                    const struct metrics_histogram *timing, camber_buffer *out) {
    int64_t count = 0;
    metrics_write_family(row, "histogram", out);
    for (size_t i = 0; i < METRICS_BUCKETS; i++) {
        count += metrics_read(&timing->buckets[i]);
        print_into(out, "camber_%s_bucket{le=\"", row->name);
        if (i < COUNT_OF(metrics_bounds_us))
            print_into(out, "%g\"} %" PRId64 "\n", metrics_bounds_us[i] / 1e6, count);
        else
            print_into(out, "+Inf\"} %" PRId64 "\n", count);
    }
    print_into(out, "camber_%s_sum %.9f\n", row->name, (double)metrics_read(&timing->sum_ns) / 1e9);
    print_into(out, "camber_%s_count %" PRId64 "\n", row->name, count);
}

void metrics_write(const metrics *total, camber_buffer *out) {
    for (size_t i = 0; i < METRIC_COUNT; i++) {
        const struct metrics_row *row = &metrics_rows[i];
        if (row->help)
            metrics_write_family(row, strstr(row->name, "_total") ? "counter" : "gauge", out);
        print_into(out, "camber_%s%s %" PRId64 "\n", row->name, row->labels,
                   metrics_read(&total->values[i]));
    }
    for (size_t i = 0; i < TIMING_COUNT; i++)
        metrics_write_histogram(&metrics_timing_rows[i], &total->timings[i], out);
}
