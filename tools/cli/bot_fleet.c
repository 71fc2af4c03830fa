#include "tools/cli/bot_fleet.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <uv.h>

#include "core/data/error.h"
#include "core/math/real.h"
#include "tools/cli/bot_driver.h"
#include "tools/cli/interrupt.h"

enum {
    BOT_ROUND_MS = 4,      /* between looks at which clients have an input due */
    BOT_POLL_ROUNDS = 64,  /* between polls of a client that has nothing to read */
    BOT_MOST_JOINING = 64, /* at once, so that the server's listen queue never fills */
    BOT_NAP_CLIENTS = 64,  /* with so many, it sleeps between reads and is not woken for each */
    BOT_DESCRIPTORS = 4,   /* of each */
    BOT_SPARE_DESCRIPTORS = 16,
    BOT_LONGEST_GAP_MS = 10000,
    BOT_ROOM_NAME_BYTES = 128
};

typedef struct bot_room {
    char name[BOT_ROOM_NAME_BYTES]; /* as the server gave it; empty until then */
    camber_scene *scene;            /* for drivers without a world of their own */
    char run[BOT_ROOM_NAME_BYTES];  /* whose scene that is */
    size_t missing;                 /* how many of its clients have yet to join */
} bot_room;

typedef struct bot {
    struct bot_fleet *fleet;
    bot_room *room;
    camber_client *client;
    uv_poll_t watch;
    bool joined; /* and watched */
    bool ready;  /* it has said so in this run */
    camber_bot mind;
    bot_driver driver;
    uint64_t stamp;
    double seen_tick;
    uint64_t snapshot_ns;
    bot_service at_settling;
} bot;

typedef struct bot_fleet {
    const bot_plan *plan;
    uv_loop_t loop;
    uv_timer_t timer;
    uv_prepare_t nap;
    bot *bots;
    bot_room *rooms;
    size_t room_count;
    size_t joining, joined;
    uint64_t rounds;
    uint64_t start_ns; /* when all had joined */
    double settled_at; /* seconds after that; 0 until then */
    camber_client_info at_start, at_settling;
    double driven_m;
    uint64_t gaps[BOT_LONGEST_GAP_MS + 1]; /* how many lasted each number of milliseconds */
    camber_error failure;
} bot_fleet;

static void bot_fail(bot *self, const camber_error *why) {
    bot_fleet *fleet = self->fleet;
    uv_stop(&fleet->loop);
    if (fleet->failure.status != CAMBER_OK)
        return;
    fleet->failure = *why;
    if (fleet->plan->count > 1)
        error_prefix(&fleet->failure, "client %td of %zu", self - fleet->bots + 1,
                     fleet->plan->count);
}

static bool bot_hear_welcome(bot *self, camber_value welcome, camber_error *error) {
    self->ready = false;
    self->mind = (camber_bot){0};
    self->driver = (bot_driver){0};
    self->stamp = 0;
    self->seen_tick = camber_number(camber_get(welcome, "tick"));

    bot_room *room = self->room;
    const char *run = camber_text(camber_get(welcome, "run"));
    snprintf(room->name, sizeof room->name, "%s", camber_text(camber_get(welcome, "room")));
    if (room->scene && strcmp(room->run, run) == 0)
        return true;
    camber_load_options options = {
        .rules =
            (uint32_t)real_clamp(camber_number(camber_get(welcome, "rules")), 1, CAMBER_RULES)};
    camber_scene *scene = camber_scene_load(camber_get(welcome, "scene"), &options, error);
    if (!scene)
        return error_prefix(error, "the room's scene");
    camber_scene_release(room->scene);
    room->scene = scene;
    snprintf(room->run, sizeof room->run, "%s", run);
    return true;
}

static void bot_hear(void *context, camber_value message) {
    bot *self = context;
    const char *type = camber_text(camber_get(message, "type"));
    camber_error why;
    if ((strcmp(type, "welcome") == 0 && !bot_hear_welcome(self, message, &why)) ||
        (strcmp(type, "results") == 0 &&
         !camber_client_ask(self->client, "rematch", NULL, NULL, &why)))
        bot_fail(self, &why);
}

static void bot_time_snapshot(void *context, const camber_client_snapshot *snapshot) {
    (void)snapshot;
    bot *self = context;
    uint64_t now_ns = uv_hrtime(), gap_ms = (now_ns - self->snapshot_ns + 500000) / 1000000;
    if (self->fleet->start_ns && self->snapshot_ns)
        self->fleet->gaps[gap_ms < BOT_LONGEST_GAP_MS ? gap_ms : BOT_LONGEST_GAP_MS]++;
    self->snapshot_ns = now_ns;
}

/* Returns false once the fleet has failed. */
static bool bot_poll(bot *self) {
    camber_error why;
    if (!camber_client_poll(self->client, &why))
        bot_fail(self, &why);
    return self->fleet->failure.status == CAMBER_OK;
}

static void bot_start(bot *self, size_t index) {
    bot_fleet *fleet = self->fleet;
    camber_client_options options = fleet->plan->join;
    char name[BOT_ROOM_NAME_BYTES];
    char room[BOT_ROOM_NAME_BYTES];
    snprintf(name, sizeof name, "bot-%zu", index + 1);
    options.name = name;
    if (fleet->plan->token_count > 0)
        options.token = fleet->plan->tokens[index % fleet->plan->token_count];
    options.on_message = bot_hear;
    options.on_snapshot = bot_time_snapshot;
    options.context = self;
    if (self->room->name[0]) {
        options.room = self->room->name;
        options.create = (camber_value){0};
    } else if (options.room && self->room != fleet->rooms) {
        snprintf(room, sizeof room, "%.100s-%td", options.room, self->room - fleet->rooms + 1);
        options.room = room;
    }
    camber_error why;
    self->client = camber_client_connect(&options, &why);
    if (!self->client)
        bot_fail(self, &why);
    fleet->joining++;
}

static camber_input bot_think(bot *self, const camber_client_view *view) {
    const camber_rollback *rollback = camber_client_rollback(self->client);
    if (rollback && view->car)
        return camber_bot_drive(&self->mind, camber_rollback_predicted(rollback),
                                (uint32_t)view->car->seat);
    return bot_driver_drive(&self->driver, view, self->room->scene,
                            real_max((double)self->stamp, view->tick) + 1);
}

static void bot_drive(bot *self) {
    const camber_client_view *view = camber_client_latest(self->client);
    camber_scene_info scene = camber_scene_about(self->room->scene);
    self->stamp = camber_client_drive(self->client, bot_think(self, view));
    if (view->car && view->tick > self->seen_tick)
        self->fleet->driven_m +=
            view->car->speed * (view->tick - self->seen_tick) / scene.tick_rate;
    self->seen_tick = view->tick;

    if (self->ready || self->room->missing > 0 || !view->race ||
        view->race->phase != CAMBER_RACE_WAITING)
        return;
    camber_error why;
    self->ready = camber_client_ask(self->client, "ready", NULL, NULL, &why);
    if (!self->ready)
        bot_fail(self, &why);
}

static void bot_readable(uv_poll_t *watch, int status, int events) {
    (void)status; /* the client finds any failure for itself */
    (void)events;
    bot *self = watch->data;
    if (bot_poll(self) && camber_client_input_due(self->client))
        bot_drive(self);
}

static void bot_go_on_joining(bot *self) {
    bot_fleet *fleet = self->fleet;
    if (!bot_poll(self) || !camber_client_about(self->client).joined)
        return;
    int failure = uv_poll_init(&fleet->loop, &self->watch, camber_client_socket(self->client));
    self->joined = failure == 0;
    self->watch.data = self;
    if (failure || (failure = uv_poll_start(&self->watch, UV_READABLE, bot_readable))) {
        camber_error why;
        error_set(&why, CAMBER_ENVIRONMENT, "cannot watch a socket: %s", uv_strerror(failure));
        bot_fail(self, &why);
    }
    self->room->missing--;
    fleet->joining--;
    fleet->joined++;
}

/* These two add `more`, less `less`, to the counts in `sum`. The worst is that of `more`. */
static void bot_corrections_add(camber_client_corrections *sum,
                                const camber_client_corrections *more,
                                const camber_client_corrections *less) {
    sum->count += more->count - less->count;
    sum->total_m += more->total_m - less->total_m;
    sum->worst_m = real_max(sum->worst_m, more->worst_m);
}

static void bot_status_add(camber_client_info *sum, const camber_client_info *more,
                           const camber_client_info *less) {
    sum->round_trip_seconds += more->round_trip_seconds - less->round_trip_seconds;
    sum->snapshots += more->snapshots - less->snapshots;
    sum->inputs += more->inputs - less->inputs;
    sum->late_inputs += more->late_inputs - less->late_inputs;
    sum->desyncs += more->desyncs - less->desyncs;
    sum->bytes_down += more->bytes_down - less->bytes_down;
    sum->bytes_up += more->bytes_up - less->bytes_up;
    sum->join_bytes += more->join_bytes - less->join_bytes;
    bot_corrections_add(&sum->own, &more->own, &less->own);
    bot_corrections_add(&sum->rivals, &more->rivals, &less->rivals);
}

static camber_client_info bot_fleet_sum(const bot_fleet *fleet) {
    camber_client_info sum = {0};
    for (size_t i = 0; i < fleet->plan->count; i++) {
        if (!fleet->bots[i].client)
            continue;
        camber_client_info one = camber_client_about(fleet->bots[i].client);
        bot_status_add(&sum, &one, &(camber_client_info){0});
    }
    return sum;
}

static double bot_fleet_seconds(const bot_fleet *fleet) {
    return fleet->start_ns ? (double)(uv_hrtime() - fleet->start_ns) * 1e-9 : 0;
}

static bot_service bot_served(const bot *self) {
    camber_client_info about = camber_client_about(self->client);
    return (bot_service){about.snapshots, about.inputs - about.late_inputs};
}

static bot_service bot_fleet_fewest(const bot_fleet *fleet) {
    double snapshots = INFINITY, inputs = INFINITY;
    for (const bot *each = fleet->bots; each < fleet->bots + fleet->plan->count; each++) {
        bot_service now = bot_served(each), then = each->at_settling;
        snapshots = real_min(snapshots, (double)(now.snapshots - then.snapshots));
        inputs = real_min(inputs, (double)now.timely_inputs - (double)then.timely_inputs);
    }
    return (bot_service){(uint64_t)snapshots, (uint64_t)real_max(inputs, 0)};
}

static void bot_fleet_pass_edge(bot_fleet *fleet) {
    const bot_plan *plan = fleet->plan;
    if (plan->on_edge && fleet->failure.status == CAMBER_OK &&
        !plan->on_edge(plan->context, &fleet->failure))
        uv_stop(&fleet->loop);
}

static void bot_fleet_settle(bot_fleet *fleet) {
    fleet->settled_at = bot_fleet_seconds(fleet);
    fleet->at_settling = bot_fleet_sum(fleet);
    for (size_t i = 0; i < fleet->plan->count; i++)
        fleet->bots[i].at_settling = bot_served(&fleet->bots[i]);
    bot_fleet_pass_edge(fleet);
}

static void bot_fleet_keep_time(bot_fleet *fleet) {
    if (!fleet->start_ns && fleet->joined == fleet->plan->count) {
        fleet->start_ns = uv_hrtime();
        fleet->at_start = bot_fleet_sum(fleet);
    }
    if (fleet->settled_at == 0 && bot_fleet_seconds(fleet) >= fleet->plan->settle_seconds)
        bot_fleet_settle(fleet);
    if (bot_fleet_seconds(fleet) >= fleet->plan->seconds || interrupt_requested())
        uv_stop(&fleet->loop);
}

static void bot_fleet_round(uv_timer_t *timer) {
    bot_fleet *fleet = timer->data;
    fleet->rounds++;
    for (size_t i = 0; i < fleet->plan->count && fleet->failure.status == CAMBER_OK; i++) {
        bot *each = &fleet->bots[i];
        bool first_in_room = i % fleet->plan->per_room == 0;
        if (each->joined) {
            if ((fleet->rounds + i) % BOT_POLL_ROUNDS == 0 && !bot_poll(each))
                break;
            if (camber_client_input_due(each->client))
                bot_drive(each);
        } else if (each->client) {
            bot_go_on_joining(each);
        } else if (fleet->joining < BOT_MOST_JOINING && (first_in_room || each->room->name[0])) {
            bot_start(each, i);
        }
    }
    bot_fleet_keep_time(fleet);
}

/* Waking this process would cost a server on the same machine more than its sending does. */
static void bot_fleet_nap(uv_prepare_t *nap) {
    uv_update_time(nap->loop);
    if (uv_backend_timeout(nap->loop) > 0)
        uv_sleep(1);
}

static double bot_fleet_gap_p99(const bot_fleet *fleet) {
    uint64_t all = 0, longer = 0;
    size_t ms = BOT_LONGEST_GAP_MS;
    for (size_t i = 0; i <= BOT_LONGEST_GAP_MS; i++)
        all += fleet->gaps[i];
    while (ms && (longer += fleet->gaps[ms]) <= all / 100)
        ms--;
    return (double)ms / 1000;
}

static void bot_fleet_tally(bot_fleet *fleet, bot_tally *tally) {
    *tally = (bot_tally){.clients = fleet->joined,
                         .rooms = fleet->room_count,
                         .seconds = bot_fleet_seconds(fleet),
                         .all = bot_fleet_sum(fleet),
                         .driven_m = fleet->driven_m,
                         .gap_p99_seconds = bot_fleet_gap_p99(fleet)};
    for (const bot *each = fleet->bots; each < fleet->bots + fleet->plan->count; each++)
        tally->on_udp += each->client && camber_client_about(each->client).udp;
    if (fleet->start_ns)
        bot_status_add(&tally->measured, &tally->all, &fleet->at_start);
    if (fleet->settled_at == 0)
        return;
    bot_status_add(&tally->settled, &tally->all, &fleet->at_settling);
    tally->settled_seconds = tally->seconds - fleet->settled_at;
    tally->fewest = bot_fleet_fewest(fleet);
    bot_fleet_pass_edge(fleet);
}

static void bot_fleet_drive(bot_fleet *fleet, bot_tally *tally) {
    const bot_plan *plan = fleet->plan;
    for (size_t i = 0; i < plan->count; i++) {
        fleet->bots[i] = (bot){.fleet = fleet, .room = &fleet->rooms[i / plan->per_room]};
        fleet->bots[i].room->missing++;
    }
    uv_timer_init(&fleet->loop, &fleet->timer);
    fleet->timer.data = fleet;
    uv_timer_start(&fleet->timer, bot_fleet_round, 0, BOT_ROUND_MS);
    uv_prepare_init(&fleet->loop, &fleet->nap);
    if (plan->count >= BOT_NAP_CLIENTS)
        uv_prepare_start(&fleet->nap, bot_fleet_nap);
    uv_run(&fleet->loop, UV_RUN_DEFAULT);
    bot_fleet_tally(fleet, tally);

    uv_close((uv_handle_t *)&fleet->nap, NULL);
    uv_close((uv_handle_t *)&fleet->timer, NULL);
    for (size_t i = 0; i < plan->count; i++) {
        if (fleet->bots[i].joined)
            uv_close((uv_handle_t *)&fleet->bots[i].watch, NULL);
        camber_client_close(fleet->bots[i].client);
    }
    uv_run(&fleet->loop, UV_RUN_DEFAULT);
    for (size_t i = 0; i < fleet->room_count; i++)
        camber_scene_release(fleet->rooms[i].scene);
}

bool bot_fleet_allow_sockets(size_t count, camber_error *error) {
    struct rlimit limit;
    rlim_t wanted = BOT_DESCRIPTORS * count + BOT_SPARE_DESCRIPTORS;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted)
        return true;
    limit.rlim_cur = wanted;
    return setrlimit(RLIMIT_NOFILE, &limit) == 0 ||
           error_set(error, CAMBER_ENVIRONMENT,
                     "%zu clients need %ju open files, and `ulimit -Hn` allows %ju", count,
                     (uintmax_t)wanted, (uintmax_t)limit.rlim_max);
}

bool bot_fleet_run(const bot_plan *plan, bot_tally *tally, camber_error *error) {
    bot_fleet fleet = {.plan = plan, .room_count = (plan->count - 1) / plan->per_room + 1};
    if (!bot_fleet_allow_sockets(plan->count, error))
        return false;
    int failure = uv_loop_init(&fleet.loop);
    if (failure)
        return error_set(error, CAMBER_ENVIRONMENT, "cannot start an event loop: %s",
                         uv_strerror(failure));
    fleet.bots = calloc(plan->count, sizeof *fleet.bots);
    fleet.rooms = calloc(fleet.room_count, sizeof *fleet.rooms);
    if (fleet.bots && fleet.rooms)
        bot_fleet_drive(&fleet, tally);
    else
        error_no_memory(&fleet.failure);
    free(fleet.bots);
    free(fleet.rooms);
    uv_loop_close(&fleet.loop);
    if (fleet.failure.status != CAMBER_OK)
        *error = fleet.failure;
    return fleet.failure.status == CAMBER_OK;
}
