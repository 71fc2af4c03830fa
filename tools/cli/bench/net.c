/* Real clients over real sockets, in standard rooms of a server that records. */
#include "tools/cli/bench/child.h"
#include "tools/cli/bench/workload.h"
#include "tools/cli/bot_fleet.h"

#include "core/data/error.h"
#include "core/math/real.h"

#include <inttypes.h>
#include <stdio.h>

enum { NET_SEATS = 8, NET_SNAPSHOT_HZ = 20, NET_TICK_HZ = 60, NET_CROWD_TRIES = 12 };

/* What the worst served client must get for a figure to count. Each also has a snapshot's worth
 * of slack, for the two ends of the time. */
#define NET_SNAPSHOT_SHARE 0.99
#define NET_INPUT_SHARE 0.95
#define NET_PUNCTUAL_PERCENT 99

#define NET_FILLING_S 5.0 /* until all the traffic is out */

/* The server's usage at the two ends of the measured time. */
typedef struct net_trial {
    bench_child *server;
    bench_usage ends[2];
    size_t ends_seen;
} net_trial;

static bool net_take_usage(void *context, camber_error *error) {
    net_trial *trial = context;
    return bench_child_usage(trial->server, &trial->ends[trial->ends_seen++], error);
}

static double net_growth(const net_trial *trial, const char *metric) {
    return bench_usage_metric(&trial->ends[1], metric) - bench_usage_metric(trial->ends, metric);
}

static bool net_counts(const net_trial *trial, const bot_tally *tally, camber_error *error) {
    double seconds = tally->settled_seconds, sure = seconds - 1.0 / NET_SNAPSHOT_HZ;
    if (trial->ends_seen < COUNT_OF(trial->ends))
        return error_set(error, CAMBER_ENVIRONMENT, "interrupted");
    if ((double)tally->fewest.snapshots < NET_SNAPSHOT_SHARE * NET_SNAPSHOT_HZ * sure ||
        (double)tally->fewest.timely_inputs < NET_INPUT_SHARE * NET_TICK_HZ * sure)
        return error_set(error, CAMBER_ENVIRONMENT,
                         "the clients missed their rate: the worst got %.1f of %d snapshots a "
                         "second, and %.1f of %d inputs in on time",
                         (double)tally->fewest.snapshots / seconds, NET_SNAPSHOT_HZ,
                         (double)tally->fewest.timely_inputs / seconds, NET_TICK_HZ);
    double taken = net_growth(trial, "inputs_total") / (double)tally->clients;
    if (!(taken >= NET_INPUT_SHARE * NET_TICK_HZ * sure)) /* an unread input is never called late */
        return error_set(
            error, CAMBER_ENVIRONMENT,
            "the clients missed their rate: the server took %.1f of %d inputs a second",
            taken / seconds, NET_TICK_HZ);
    if (tally->all.desyncs)
        return error_set(error, CAMBER_DAMAGED, "a client went out of step");
    return (bench_usage_metric(&trial->ends[1], "recorder_commits_total") > 0 &&
            bench_usage_metric(&trial->ends[1], "recorder_failed_commits_total") == 0 &&
            bench_usage_metric(&trial->ends[1], "recorder_lost_ticks_total") == 0) ||
           error_set(error, CAMBER_ENVIRONMENT, "the server did not record every tick");
}

static void net_report(const net_trial *trial, const bot_tally *tally, camber_buffer *figures) {
    static const char *const bounds[][2] = {
        {"percentOfTicksWithin1ms", "tick_lateness_seconds_bucket{le=\"0.001\"}"},
        {"percentOfTicksWithin2ms", "tick_lateness_seconds_bucket{le=\"0.002\"}"},
        {"percentOfTicksWithin4ms", "tick_lateness_seconds_bucket{le=\"0.004\"}"},
        {"percentOfTicksWithin8ms", "tick_lateness_seconds_bucket{le=\"0.008\"}"}};
    const camber_client_info *sum = &tally->settled;
    double client_seconds = (double)tally->clients * tally->settled_seconds;
    double cpu_seconds = trial->ends[1].cpu_seconds - trial->ends[0].cpu_seconds;
    double ticks = real_max(net_growth(trial, "tick_lateness_seconds_count"), 1);
    camber_put_number(figures, "cpuMillisecondsPerClientSecond",
                      1e3 * cpu_seconds / client_seconds);
    camber_put_number(figures, "clientsOnUdp", (double)tally->on_udp);
    camber_put_number(figures, "percentOfCore", 100 * cpu_seconds / tally->settled_seconds);
    camber_put_number(figures, "peakMebibytes", trial->ends[1].peak_resident_bytes / (1 << 20));
    camber_put_number(figures, "meanLatenessMilliseconds",
                      1e3 * net_growth(trial, "tick_lateness_seconds_sum") / ticks);
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        camber_put_number(figures, bounds[i][0], 100 * net_growth(trial, bounds[i][1]) / ticks);
    camber_put_number(figures, "bytesDownPerClientSecond",
                      (double)sum->bytes_down / client_seconds);
    camber_put_number(figures, "bytesUpPerClientSecond", (double)sum->bytes_up / client_seconds);
    camber_put_number(figures, "snapshotsPerClientSecond", (double)sum->snapshots / client_seconds);
    camber_put_number(figures, "timelyInputsPerClientSecond",
                      (double)(sum->inputs - sum->late_inputs) / client_seconds);
}

static bool net_measure(const char *stream, const bench_settings *settings, camber_buffer *figures,
                        camber_error *error) {
    size_t seats = settings->seats == OPTION_ABSENT ? NET_SEATS : (size_t)settings->seats;
    uint32_t threads = settings->threads == OPTION_ABSENT ? 1 : (uint32_t)settings->threads;
    uint8_t bytes[256];
    camber_buffer create = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    size_t map = camber_open_map(&create, NULL);
    camber_put_text(&create, "scene", settings->scene ? settings->scene : "highway");
    camber_put_number(&create, "seats", (double)seats);
    camber_close(&create, map);

    net_trial trial = {.server = bench_child_start(threads, error)};
    if (!trial.server)
        return false;
    bot_plan plan = {.join = {.address = bench_child_address(trial.server),
                              .stream = stream,
                              .rate = NET_SNAPSHOT_HZ,
                              .no_udp = settings->no_udp,
                              .create = camber_value_in(&create)},
                     .count = (size_t)settings->size,
                     .per_room = seats,
                     .seconds = NET_FILLING_S + settings->seconds,
                     .settle_seconds = NET_FILLING_S,
                     .on_edge = net_take_usage,
                     .context = &trial};
    bot_tally tally;
    bool counts = bot_fleet_run(&plan, &tally, error) && net_counts(&trial, &tally, error);
    bench_child_stop(trial.server);
    if (counts)
        net_report(&trial, &tally, figures);
    for (size_t i = 0; i < COUNT_OF(trial.ends); i++)
        camber_buffer_free(&trial.ends[i].metrics);
    return counts;
}

static bool net_delta(const bench_settings *settings, camber_buffer *figures, camber_error *error) {
    return net_measure("delta", settings, figures, error);
}

static bool net_mirror(const bench_settings *settings, camber_buffer *figures,
                       camber_error *error) {
    return net_measure("mirror", settings, figures, error);
}

static bool net_plain(const bench_settings *settings, camber_buffer *figures, camber_error *error) {
    return net_measure("plain", settings, figures, error);
}

static bool net_is_punctual(camber_value figures, camber_error *error) {
    double percent = camber_number(camber_get(figures, "percentOfTicksWithin2ms"));
    return percent >= NET_PUNCTUAL_PERCENT ||
           error_set(error, CAMBER_ENVIRONMENT, "%.1f%% of ticks were within 2 ms", percent);
}

static bool net_try_crowd(const bench_settings *settings, camber_buffer *figures,
                          camber_error *error) {
    camber_buffer tried = {0};
    size_t map = camber_open_map(&tried, NULL);
    camber_put_number(&tried, "clients", (double)settings->size);
    bool served = net_delta(settings, &tried, error);
    camber_close(&tried, map);
    served = served && net_is_punctual(camber_value_in(&tried), error);
    if (served)
        CAMBER_EACH (figure, camber_value_in(&tried))
            camber_put(figures, figure.key, figure.value);
    camber_buffer_free(&tried);
    return served;
}

/* It works downward, since a crowd that is far too large is soon refused. */
static bool net_crowd(const bench_settings *settings, camber_buffer *figures, camber_error *error) {
    int64_t step = (settings->size + NET_CROWD_TRIES - 1) / NET_CROWD_TRIES;
    for (bench_settings fewer = *settings; fewer.size > 0; fewer.size -= step) {
        if (net_try_crowd(&fewer, figures, error))
            return true;
        if (error->status != CAMBER_ENVIRONMENT)
            break;
        fprintf(stderr, "crowd: not %" PRId64 " clients: %s\n", fewer.size, error->message);
    }
    return false;
}

const bench_workload bench_net_workloads[] = {
    {"delta", "serving N clients of the delta stream in standard rooms", net_delta, 400, 10},
    {"mirror", "serving N clients of the mirror stream", net_mirror, 80, 10},
    {"plain", "serving N clients of the plain stream", net_plain, 80, 10},
    {"crowd", "the most delta clients, up to N, that one core serves on time", net_crowd, 2400, 10},
    {0},
};
