/* Real clients over real sockets, in standard rooms of a server that records. */
#include "tools/cli/bench/child.h"
#include "tools/cli/bench/light_crowd.h"
#include "tools/cli/bench/workload.h"
#include "tools/cli/bot_fleet.h"

#include "core/data/error.h"
#include "core/math/real.h"

#include <inttypes.h>
#include <stdio.h>

enum { NET_SEATS = 8, NET_FULL_EVERY = 32, NET_CROWD_TRIES = 12 };

/* What the worst served client must get for a figure to count. Each also has a snapshot's worth
 * of slack, for the two ends of the time. */
#define NET_SNAPSHOT_SHARE 0.99
#define NET_INPUT_SHARE 0.95
#define NET_PUNCTUAL_PERCENT 99

#define NET_FILLING_S 5.0 /* until all the traffic is out */

/* Who loads the server. Among light clients, one room in NET_FULL_EVERY has full ones. */
typedef struct net_load {
    const char *stream;
    bool light;
    light_path path;
} net_load;

/* The measured time. */
typedef struct net_trial {
    bench_child *server;
    light_crowd *crowd; /* or NULL */
    size_t light_rooms, faithful_rooms;
    double clients;
    bench_usage ends[2];
    size_t ends_seen;
    bot_tally full;
    light_tally light;
} net_trial;

static bool net_pass_end(void *context, camber_error *error) {
    net_trial *trial = context;
    return (!trial->crowd || light_crowd_tally(trial->crowd, &trial->light, error)) &&
           bench_child_usage(trial->server, &trial->ends[trial->ends_seen++], error);
}

static double net_growth(const net_trial *trial, const char *metric) {
    return bench_usage_metric(&trial->ends[1], metric) - bench_usage_metric(trial->ends, metric);
}

static bool net_kept_rate(const net_trial *trial, camber_error *error) {
    double seconds = trial->full.settled_seconds, sure = seconds - 1.0 / LIGHT_SNAPSHOT_HZ;
    double snapshots = real_min((double)trial->full.fewest.snapshots,
                                trial->crowd ? (double)trial->light.fewest_snapshots : INFINITY);
    double inputs = (double)trial->full.fewest.timely_inputs;
    if (snapshots < NET_SNAPSHOT_SHARE * LIGHT_SNAPSHOT_HZ * sure ||
        inputs < NET_INPUT_SHARE * LIGHT_TICK_HZ * sure)
        return error_set(error, CAMBER_ENVIRONMENT,
                         "the clients missed their rate: the worst got %.1f of %d snapshots a "
                         "second, and %.1f of %d inputs in on time",
                         snapshots / seconds, LIGHT_SNAPSHOT_HZ, inputs / seconds, LIGHT_TICK_HZ);
    double taken = net_growth(trial, "inputs_total") / trial->clients;
    if (!(taken >= NET_INPUT_SHARE * LIGHT_TICK_HZ * sure)) /* one that is unread is never late */
        return error_set(
            error, CAMBER_ENVIRONMENT,
            "the clients missed their rate: the server took %.1f of %d inputs a second",
            taken / seconds, LIGHT_TICK_HZ);
    return true;
}

static bool net_counts(net_trial *trial, camber_error *error) {
    if (trial->ends_seen < COUNT_OF(trial->ends))
        return error_set(error, CAMBER_ENVIRONMENT, "interrupted");
    if (!net_kept_rate(trial, error) ||
        (trial->crowd && !light_crowd_count_faithful(trial->crowd, &trial->faithful_rooms, error)))
        return false;
    if (trial->faithful_rooms < trial->light_rooms)
        return error_set(error, CAMBER_ENVIRONMENT,
                         "the clients missed their rate: %zu of %zu rooms left their recording",
                         trial->light_rooms - trial->faithful_rooms, trial->light_rooms);
    if (trial->full.all.desyncs)
        return error_set(error, CAMBER_DAMAGED, "a client went out of step");
    return (bench_usage_metric(&trial->ends[1], "recorder_commits_total") > 0 &&
            bench_usage_metric(&trial->ends[1], "recorder_failed_commits_total") == 0 &&
            bench_usage_metric(&trial->ends[1], "recorder_lost_ticks_total") == 0) ||
           error_set(error, CAMBER_ENVIRONMENT, "the server did not record every tick");
}

static void net_report(const net_trial *trial, camber_buffer *figures) {
    static const char *const bounds[][2] = {
        {"percentOfTicksWithin1ms", "tick_lateness_seconds_bucket{le=\"0.001\"}"},
        {"percentOfTicksWithin2ms", "tick_lateness_seconds_bucket{le=\"0.002\"}"},
        {"percentOfTicksWithin4ms", "tick_lateness_seconds_bucket{le=\"0.004\"}"},
        {"percentOfTicksWithin8ms", "tick_lateness_seconds_bucket{le=\"0.008\"}"}};
    const camber_client_info *full = &trial->full.settled;
    const light_tally *light = &trial->light;
    double seconds = trial->full.settled_seconds, client_seconds = trial->clients * seconds;
    double cpu_seconds = trial->ends[1].cpu_seconds - trial->ends[0].cpu_seconds;
    double ticks = real_max(net_growth(trial, "tick_lateness_seconds_count"), 1);
    camber_put_number(figures, "cpuMillisecondsPerClientSecond",
                      1e3 * cpu_seconds / client_seconds);
    camber_put_number(figures, "fullClients", (double)trial->full.clients);
    camber_put_number(figures, "clientsOnUdp", (double)(trial->full.on_udp + light->on_udp));
    camber_put_number(figures, "percentOfCore", 100 * cpu_seconds / seconds);
    camber_put_number(figures, "peakMebibytes", trial->ends[1].peak_resident_bytes / (1 << 20));
    camber_put_number(figures, "meanLatenessMilliseconds",
                      1e3 * net_growth(trial, "tick_lateness_seconds_sum") / ticks);
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        camber_put_number(figures, bounds[i][0], 100 * net_growth(trial, bounds[i][1]) / ticks);
    camber_put_number(figures, "bytesDownPerClientSecond",
                      (double)(full->bytes_down + light->bytes_down) / client_seconds);
    camber_put_number(figures, "bytesUpPerClientSecond",
                      (double)(full->bytes_up + light->bytes_up) / client_seconds);
    camber_put_number(figures, "snapshotsPerClientSecond",
                      (double)(full->snapshots + light->snapshots) / client_seconds);
    camber_put_number(figures, "timelyInputsPerClientSecond",
                      (double)(full->inputs - full->late_inputs + light->inputs) / client_seconds);
}

static bool net_drive(net_trial *trial, net_load load, const bench_settings *settings,
                      camber_error *error) {
    size_t seats = settings->seats == OPTION_ABSENT ? NET_SEATS : (size_t)settings->seats;
    size_t rooms = ((size_t)settings->size - 1) / seats + 1;
    uint8_t bytes[256];
    camber_buffer create = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    size_t map = camber_open_map(&create, NULL);
    camber_put_text(&create, "scene", settings->scene ? settings->scene : "highway");
    camber_put_number(&create, "seats", (double)seats);
    camber_close(&create, map);

    trial->light_rooms = load.light ? rooms - 1 - rooms / NET_FULL_EVERY : 0;
    light_plan light = {.server = trial->server,
                        .path = load.path,
                        .create = camber_value_in(&create),
                        .rooms = trial->light_rooms,
                        .seats = seats,
                        .seconds = NET_FILLING_S + settings->seconds};
    bot_plan full = {.join = {.address = bench_child_address(trial->server),
                              .stream = load.stream,
                              .rate = LIGHT_SNAPSHOT_HZ,
                              .no_udp = load.path != LIGHT_UDP,
                              .create = light.create},
                     .count = (size_t)settings->size - light.rooms * seats,
                     .per_room = seats,
                     .seconds = light.seconds,
                     .settle_seconds = NET_FILLING_S,
                     .on_edge = net_pass_end,
                     .context = trial};
    return (!light.rooms || (trial->crowd = light_crowd_start(&light, error))) &&
           bot_fleet_run(&full, &trial->full, error);
}

static bool net_measure(net_load load, const bench_settings *settings, camber_buffer *figures,
                        camber_error *error) {
    if (load.light && settings->scene)
        return error_set(error, CAMBER_INVALID, "--scene: light clients drive only on highway");
    if (load.path == LIGHT_UDP && settings->no_udp)
        load.path = LIGHT_TCP;
    uint32_t threads = settings->threads == OPTION_ABSENT ? 1 : (uint32_t)settings->threads;
    net_trial trial = {.clients = (double)settings->size};
    bool counts = bot_fleet_allow_sockets((size_t)settings->size, error) &&
                  (trial.server = bench_child_start(threads, error)) &&
                  net_drive(&trial, load, settings, error) && net_counts(&trial, error);
    light_crowd_stop(trial.crowd);
    bench_child_stop(trial.server);
    if (counts)
        net_report(&trial, figures);
    for (size_t i = 0; i < COUNT_OF(trial.ends); i++)
        camber_buffer_free(&trial.ends[i].metrics);
    return counts;
}

static bool net_delta(const bench_settings *settings, camber_buffer *figures, camber_error *error) {
    return net_measure((net_load){"delta", false, LIGHT_UDP}, settings, figures, error);
}

static bool net_mirror(const bench_settings *settings, camber_buffer *figures,
                       camber_error *error) {
    return net_measure((net_load){"mirror", false, LIGHT_UDP}, settings, figures, error);
}

static bool net_plain(const bench_settings *settings, camber_buffer *figures, camber_error *error) {
    return net_measure((net_load){"plain", false, LIGHT_TCP}, settings, figures, error);
}

static bool net_light(const bench_settings *settings, camber_buffer *figures, camber_error *error) {
    return net_measure((net_load){"delta", true, LIGHT_UDP}, settings, figures, error);
}

static bool net_websocket(const bench_settings *settings, camber_buffer *figures,
                          camber_error *error) {
    return net_measure((net_load){"delta", true, LIGHT_WEBSOCKET}, settings, figures, error);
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
    bool served = net_light(settings, &tried, error);
    camber_close(&tried, map);
    served = served && net_is_punctual(camber_value_in(&tried), error);
    if (served && figures)
        CAMBER_EACH (figure, camber_value_in(&tried))
            camber_put(figures, figure.key, figure.value);
    camber_buffer_free(&tried);
    return served;
}

/* It works downward, since a crowd that is far too large is soon refused. A count must pass
 * twice, or the luckiest of the tries would give the figure. */
static bool net_crowd(const bench_settings *settings, camber_buffer *figures, camber_error *error) {
    int64_t step = (settings->size + NET_CROWD_TRIES - 1) / NET_CROWD_TRIES;
    for (bench_settings fewer = *settings; fewer.size > 0; fewer.size -= step) {
        if (net_try_crowd(&fewer, NULL, error) && net_try_crowd(&fewer, figures, error))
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
    {"light", "serving N delta clients, most of which play recorded inputs", net_light, 400, 10},
    {"websocket", "the same, with those clients on WebSocket", net_websocket, 400, 10},
    {"crowd", "the most light clients, up to N, that one core serves on time", net_crowd, 2400, 10},
    {0},
};
