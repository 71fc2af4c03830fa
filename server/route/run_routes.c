#include "server/route/run_routes.h"

#include "replays/play/event_filter.h"
#include "replays/play/playback.h"
#include "replays/transfer/export.h"
#include "replays/view/diff.h"
#include "replays/view/telemetry.h"
#include "server/playback/library.h"
#include "server/route/fetch.h"
#include "server/route/query.h"

#include <stdio.h>

enum {
    RUN_ROUTES_MAX_EVENT_BYTES = 32 << 20,
    RUN_ROUTES_MAX_TYPES_BYTES = 2000,
    RUN_ROUTES_DIFFERENCES = 50,
    RUN_ROUTES_USUAL_SAMPLES = 1000
};

typedef struct run_fetch run_fetch;
typedef bool run_reader(run_fetch *self, archive *store, const run_info *run);

struct run_fetch {
    fetch fetch;
    run_reader *read;
    token_claims claims;
    char id[RUN_NAME_SIZE], entity[RUN_NAME_SIZE];
    export_range range;
    char types[RUN_ROUTES_MAX_TYPES_BYTES];
    event_filter events;
    uint64_t from, to, mark, samples;
};

#define RUN_ROUTES_NO_TICK UINT64_MAX

/* ---- On a worker ---- */

static bool run_routes_produce(fetch *base, service *host) {
    run_fetch *self = OWNER_OF(base, run_fetch, fetch);
    run_info run;
    archive *store = library_find((library){&host->settings, host->recorder}, &self->claims,
                                  self->id, &run, &base->why);
    if (!store)
        return false;
    archive_heed(store, (demand){fetch_is_wanted, base});
    bool read = self->read(self, store, &run);
    archive_close(store);
    return read;
}

static bool run_routes_has_frames(run_fetch *self, const run_info *run) {
    return run_check_frames(run, &self->fetch.why.error) ||
           refuse_as(&self->fetch.why, REFUSAL_NOT_FOUND);
}

/* The ticks around the mark, or else all, but for an end that was asked for. */
static bool run_routes_find_range(run_fetch *self, archive *store, const run_info *run) {
    camber_error *error = &self->fetch.why.error;
    if (!run_routes_has_frames(self, run))
        return false;
    self->range = EXPORT_WHOLE_RUN;
    if (self->mark && !export_range_of_mark(store, run, (uint32_t)self->mark, &self->range, error))
        return false;
    if (self->from != RUN_ROUTES_NO_TICK)
        self->range.from = self->from;
    if (self->to != RUN_ROUTES_NO_TICK)
        self->range.to = self->to;
    return export_range_clamp(run, &self->range, error);
}

static bool run_routes_read_results(run_fetch *self, archive *store, const run_info *run) {
    return catalog_results(store, run, &self->fetch.body, &self->fetch.why.error);
}

static bool run_routes_read_drivers(run_fetch *self, archive *store, const run_info *run) {
    return catalog_drivers(store, run, &self->fetch.body, &self->fetch.why.error);
}

static bool run_routes_read_damage(run_fetch *self, archive *store, const run_info *run) {
    return run_routes_has_frames(self, run) &&
           playback_list_damage(store, run, &self->fetch.body, &self->fetch.why.error);
}

static bool run_routes_read_diff(run_fetch *self, archive *store, const run_info *run) {
    return run_routes_has_frames(self, run) &&
           diff_upload(store, run, (uint32_t)self->mark, RUN_ROUTES_DIFFERENCES, &self->fetch.body,
                       &self->fetch.why.error);
}

static bool run_routes_read_telemetry(run_fetch *self, archive *store, const run_info *run) {
    camber_error *error = &self->fetch.why.error;
    playback *cursor =
        run_routes_find_range(self, store, run) ? playback_open(store, run, error) : NULL;
    telemetry_order order = {self->entity, self->range.from, self->range.to,
                             (uint32_t)self->samples};
    bool written = cursor && telemetry_write(cursor, &order, &self->fetch.body, error);
    playback_close(cursor);
    return written;
}

static bool run_routes_read_export(run_fetch *self, archive *store, const run_info *run) {
    return run_routes_find_range(self, store, run) &&
           export_to_bytes(store, run, self->range, MAX_EXPORT_BYTES, &self->fetch.body,
                           &self->fetch.why.error);
}

static void run_routes_hear(void *context, const camber_event *event) {
    run_fetch *self = context;
    if (event_filter_passes(&self->events, event))
        camber_put(&self->fetch.body, NULL, event->body);
}

/* Gaps and damage are passed over, as in a room that plays the run. */
static bool run_routes_play(run_fetch *self, playback *cursor) {
    refusal *why = &self->fetch.why;
    camber_listener listener = {run_routes_hear, self};
    bool going = playback_reach(cursor, self->range.from, &listener, &why->error);
    while (going && camber_world_tick(playback_world(cursor)) < self->range.to) {
        going = playback_step(cursor, &listener, &why->error) != PLAYBACK_FAILED;
        if (self->fetch.body.size > RUN_ROUTES_MAX_EVENT_BYTES)
            return refuse(why, REFUSAL_LIMIT,
                          "the events pass %d bytes; ask for fewer types or ticks",
                          RUN_ROUTES_MAX_EVENT_BYTES);
    }
    return going || why->error.status == CAMBER_DAMAGED;
}

static bool run_routes_read_events(run_fetch *self, archive *store, const run_info *run) {
    camber_error *error = &self->fetch.why.error;
    playback *cursor =
        run_routes_find_range(self, store, run) ? playback_open(store, run, error) : NULL;
    self->events.entity = self->entity[0] ? self->entity : NULL;
    size_t events = camber_open_list(&self->fetch.body, NULL);
    bool played = cursor &&
                  (!self->types[0] ||
                   event_filter_add(&self->events, self->types, playback_scene(cursor), error)) &&
                  run_routes_play(self, cursor);
    camber_close(&self->fetch.body, events);
    playback_close(cursor);
    return played;
}

/* ---- On the front thread ---- */

static bool run_routes_begin(http_request *request, const char *id, run_fetch *plan, refusal *why) {
    service *host = service_of(request->link);
    bool short_read =
        plan->read == run_routes_read_results || plan->read == run_routes_read_drivers;
    plan->fetch.produce = run_routes_produce;
    plan->fetch.slow_lane = &host->slow_reading;
    snprintf(plan->id, sizeof plan->id, "%s", id);
    if (!route_claims(request, &plan->claims, why))
        return false;
    return fetch_begin(request, short_read ? &host->reading : &host->trial_reading, &plan->fetch,
                       sizeof *plan, why);
}

static bool run_routes_begin_plain(http_request *request, const char *id, run_reader *read,
                                   refusal *why) {
    static const char *const keys[] = {NULL};
    return query_check_keys(request, keys, why) &&
           run_routes_begin(request, id, &(run_fetch){.read = read}, why);
}

static bool run_routes_results(http_request *request, const char *id, refusal *why) {
    return run_routes_begin_plain(request, id, run_routes_read_results, why);
}

static bool run_routes_drivers(http_request *request, const char *id, refusal *why) {
    return run_routes_begin_plain(request, id, run_routes_read_drivers, why);
}

static bool run_routes_damage(http_request *request, const char *id, refusal *why) {
    return run_routes_begin_plain(request, id, run_routes_read_damage, why);
}

static bool run_routes_range(const http_request *request, run_fetch *plan, refusal *why) {
    plan->from = plan->to = RUN_ROUTES_NO_TICK;
    return query_number(request, "from", 0, CAMBER_MAX_SEED, &plan->from, why) &&
           query_number(request, "to", 0, CAMBER_MAX_SEED, &plan->to, why) &&
           query_number(request, "mark", 1, UINT32_MAX, &plan->mark, why);
}

static bool run_routes_export(http_request *request, const char *id, refusal *why) {
    static const char *const keys[] = {"from", "to", "mark", NULL};
    run_fetch plan = {.fetch.type = "application/vnd.sqlite3", .read = run_routes_read_export};
    return query_check_keys(request, keys, why) && run_routes_range(request, &plan, why) &&
           run_routes_begin(request, id, &plan, why);
}

static bool run_routes_events(http_request *request, const char *id, refusal *why) {
    static const char *const keys[] = {"type", "entity", "from", "to", "mark", NULL};
    run_fetch plan = {.read = run_routes_read_events};
    return query_check_keys(request, keys, why) &&
           http_parameter(request, "type", plan.types, sizeof plan.types, why) &&
           http_parameter(request, "entity", plan.entity, sizeof plan.entity, why) &&
           run_routes_range(request, &plan, why) && run_routes_begin(request, id, &plan, why);
}

static bool run_routes_telemetry(http_request *request, const char *id, refusal *why) {
    static const char *const keys[] = {"car", "from", "to", "mark", "samples", NULL};
    run_fetch plan = {.read = run_routes_read_telemetry, .samples = RUN_ROUTES_USUAL_SAMPLES};
    return query_check_keys(request, keys, why) &&
           http_parameter(request, "car", plan.entity, sizeof plan.entity, why) &&
           (plan.entity[0] || refuse(why, REFUSAL_INVALID, "car: must be given, as a seat's id")) &&
           query_number(request, "samples", 1, TELEMETRY_MAX_SAMPLES, &plan.samples, why) &&
           run_routes_range(request, &plan, why) && run_routes_begin(request, id, &plan, why);
}

static bool run_routes_diff(http_request *request, const char *id, refusal *why) {
    static const char *const keys[] = {"mark", NULL};
    run_fetch plan = {.read = run_routes_read_diff};
    return query_check_keys(request, keys, why) && run_routes_range(request, &plan, why) &&
           (plan.mark ||
            refuse(why, REFUSAL_INVALID, "mark: must be given, as a desync's number")) &&
           run_routes_begin(request, id, &plan, why);
}

const route run_routes[] = {{HTTP_GET, "/runs/*", run_routes_export},
                            {HTTP_GET, "/runs/*/results", run_routes_results},
                            {HTTP_GET, "/runs/*/events", run_routes_events},
                            {HTTP_GET, "/runs/*/drivers", run_routes_drivers},
                            {HTTP_GET, "/runs/*/damage", run_routes_damage},
                            {HTTP_GET, "/runs/*/telemetry", run_routes_telemetry},
                            {HTTP_GET, "/runs/*/diff", run_routes_diff},
                            {0}};
