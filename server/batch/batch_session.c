#include "server/batch/batch_session.h"

#include "server/access/access.h"
#include "server/batch/batch.h"
#include "server/net/socket.h"
#include "server/room/creation.h"

#include <stdlib.h>

/* Prices, as batch_price gives them. Work under the first costs less than handing it over. */
enum { BATCH_PRICE_OF_HANDING_OVER = 48, BATCH_PRICE_OF_A_TURN = 112 };

enum { BATCH_TURNS_PER_THREAD = 8 }; /* at least, so that the threads finish together */

typedef struct batch_session {
    client *owner;
    service *host;
    batch *batch;
    parallel_job working;
    task worked;       /* which the front thread then runs */
    const char *reply; /* the type of the one that is owed */
    refusal why;

    /* While it is being made. */
    job loading;
    batch_plan plan;
    camber_buffer request;
    bool open;
} batch_session;

void batch_session_end(client *owner) {
    batch_session *self = owner->batch;
    if (!self)
        return;
    if (self->open)
        metrics_add(&self->host->front->metrics, METRIC_BATCHES, -1);
    batch_destroy(self->batch);
    free(self);
    owner->batch = NULL;
}

/* ---- Work ---- */

static void batch_session_refuse(batch_session *self) {
    client *owner = self->owner;
    client_refuse(owner, &owner->asked, &self->why);
    if (!self->open)
        batch_session_end(owner);
}

static void batch_session_answer(batch_session *self) {
    client *owner = self->owner;
    metrics *counts = &self->host->front->metrics;
    self->why.code = REFUSAL_BY_STATUS;
    if (self->host->pool.stopping) { /* some of the work was left undone */
        peer_dismiss(owner->peer, NULL);
        return;
    }
    if (!batch_conclude(self->batch, &self->why.error)) {
        batch_session_refuse(self);
        return;
    }
    camber_buffer *out = client_message(owner, self->reply, &owner->asked);
    if (!self->open) {
        self->open = true;
        metrics_add(counts, METRIC_BATCHES, 1);
        peer_admit(owner->peer, PEER_ASKS, MAX_LOCKSTEP_MESSAGE_BYTES);
        batch_describe(self->batch, out);
    }
    batch_report(self->batch, out);
    metrics_add(counts, METRIC_BATCH_TICKS, (int64_t)batch_ticks_played(self->batch));
    client_send(owner);
}

static void batch_session_work(void *context, uint32_t index) {
    batch_session *self = context;
    if (!self->host->pool.stopping)
        batch_work(self->batch, index);
}

static void batch_session_on_worked(task *done) {
    batch_session *self = OWNER_OF(done, batch_session, worked);
    peer_resume(self->owner->peer);
    batch_session_answer(self);
}

static bool batch_session_has_company(const service *host) {
    for (const loop *each = host->loops; each < host->loops + host->settings.threads; each++)
        for (metric kind = METRIC_SPECTATORS; kind <= METRIC_DIRECTORS; kind++)
            if (metrics_read(&each->metrics.values[kind]) > 0)
                return true;
    return false;
}

static void batch_session_hand_back(void *context) {
    batch_session *self = context;
    loop_post(self->host->front, &self->worked);
}

/* Returns true, so that a handler can end with it. */
static bool batch_session_submit(batch_session *self, parallel_job work, void (*done)(task *)) {
    self->working = work;
    self->working.done = batch_session_hand_back;
    self->working.context = self;
    task_init(&self->worked, done);
    peer_pin(self->owner->peer);
    parallel_give_way(self->host->batch_pool, batch_session_has_company(self->host));
    parallel_submit(self->host->batch_pool, &self->working);
    return true;
}

/* Carries out the order in hand, and answers now or later. */
static bool batch_session_carry_out(batch_session *self, const char *reply) {
    uint32_t worlds = batch_work_count(self->batch);
    uint64_t price = batch_price(self->batch);
    uint32_t share = worlds / (BATCH_TURNS_PER_THREAD * self->host->settings.threads);
    uint32_t turn = (uint32_t)(BATCH_PRICE_OF_A_TURN / price),
             grain = 1 + (turn < share ? turn : share);
    self->reply = reply;
    if (batch_may_block(self->batch) || price * worlds > BATCH_PRICE_OF_HANDING_OVER)
        return batch_session_submit(
            self, (parallel_job){.work = batch_session_work, .count = worlds, .grain = grain},
            batch_session_on_worked);
    for (uint32_t i = 0; i < worlds; i++)
        batch_work(self->batch, i);
    batch_session_answer(self);
    return true;
}

/* ---- Making one ---- */

static void batch_session_load(job *work) {
    batch_session *self = OWNER_OF(work, batch_session, loading);
    service *host = self->host;
    self->batch = batch_create(&self->plan, camber_value_in(&self->request), host->settings.scenes,
                               host->recorder, &host->batch_bytes, &self->why.error);
}

static void batch_session_on_loaded(job *work) {
    batch_session *self = OWNER_OF(work, batch_session, loading);
    bool ordered = self->batch &&
                   batch_order_opening(self->batch, camber_value_in(&self->request), &self->why);
    creation_drop_request(self->host, &self->request);
    peer_resume(self->owner->peer);
    if (ordered)
        batch_session_carry_out(self, "batch.created");
    else
        batch_session_refuse(self);
}

/* Whoever may make a room may make a batch. */
static bool batch_session_admit(client *sender, camber_value message, refusal *why) {
    service *host = sender->service;
    camber_value token = camber_get(message, "token");
    token_claims claims;
    if (sender->room || sender->batch)
        return refuse(why, REFUSAL_NOT_NOW, "batch.create: this connection already has a %s",
                      sender->room ? "room" : "batch");
    if (!request_check_kind("token", token, CAMBER_TEXT, why) ||
        !access_claims(&host->settings, camber_text(token), &claims, why) ||
        !access_check_create(&claims, why) || !bars_check(&host->bars, claims.account, why) ||
        !service_choose_loop(host, why))
        return false;
    if (!host->batch_pool)
        host->batch_pool = parallel_open(host->settings.threads, &why->error);
    return host->batch_pool != NULL;
}

static bool batch_session_read(batch_session *self, camber_value message, refusal *why) {
    batch_plan *plan = &self->plan;
    if (!batch_plan_read(message, self->host->settings.rules, plan, why) ||
        !creation_name_scene(camber_get(message, "scene"), plan->scene_name, why))
        return false;
    if (plan->record && !self->host->recorder)
        return refuse(why, REFUSAL_NOT_NOW, "record: this server was started with --no-record");
    return creation_keep_request(self->host, message, &self->request, why);
}

static bool batch_session_on_create(client *sender, camber_value message, refusal *why) {
    if (!batch_session_admit(sender, message, why))
        return false;
    batch_session *self = malloc(sizeof *self);
    if (!self)
        return error_no_memory(&why->error);
    *self =
        (batch_session){.owner = sender,
                        .host = sender->service,
                        .loading = {.work = batch_session_load, .done = batch_session_on_loaded}};
    if (!batch_session_read(self, message, why)) {
        camber_sensors_destroy(self->plan.sensors);
        free(self);
        return false;
    }
    sender->batch = self;
    peer_pin(sender->peer);
    job_submit(&self->host->loading, &self->loading);
    return true;
}

/* ---- Using it ---- */

static bool batch_session_on_step(client *sender, camber_value message, refusal *why) {
    return batch_order_step(sender->batch->batch, message, why) &&
           batch_session_carry_out(sender->batch, "batch.stepped");
}

static bool batch_session_on_reset(client *sender, camber_value message, refusal *why) {
    return batch_order_reset(sender->batch->batch, message, why) &&
           batch_session_carry_out(sender->batch, "batch.opened");
}

static bool batch_session_on_look(client *sender, camber_value message, refusal *why) {
    camber_buffer snapshot = {0};
    bool seen = batch_look(sender->batch->batch, message, &snapshot, why);
    if (seen) {
        camber_buffer *out = client_message(sender, "snapshot", &sender->asked);
        CAMBER_EACH (item, camber_value_in(&snapshot))
            if (strcmp(item.key, "type") != 0)
                camber_put(out, item.key, item.value);
        client_send(sender);
    }
    camber_buffer_free(&snapshot);
    return seen;
}

static bool batch_session_on_save(client *sender, camber_value message, refusal *why) {
    if (!batch_save(sender->batch->batch, message, client_message(sender, "saved", &sender->asked),
                    why))
        return false;
    client_send(sender);
    return true;
}

static void batch_session_wind_up(void *context, uint32_t index) {
    (void)index;
    batch_session *self = context;
    recorder *writer = batch_plan_of(self->batch)->record ? self->host->recorder : NULL;
    batch_destroy(self->batch);
    self->batch = NULL;
    self->why = (refusal){0};
    recorder_flush(writer, &self->why.error);
}

static void batch_session_on_wound_up(task *done) {
    batch_session *self = OWNER_OF(done, batch_session, worked);
    client *owner = self->owner;
    peer_resume(owner->peer);
    peer_expect(owner->peer);
    if (self->why.error.status == CAMBER_OK)
        client_send_ok(owner, 0);
    else
        batch_session_refuse(self);
    batch_session_end(owner);
}

static bool batch_session_on_close(client *sender, camber_value message, refusal *why) {
    (void)message, (void)why;
    return batch_session_submit(
        sender->batch, (parallel_job){.work = batch_session_wind_up, .count = 1, .grain = 1},
        batch_session_on_wound_up);
}

const client_request batch_session_requests[] = {
    {"batch.create", 0, batch_session_on_create},
    {"batch.step", NEEDS_BATCH, batch_session_on_step},
    {"batch.reset", NEEDS_BATCH, batch_session_on_reset},
    {"batch.look", NEEDS_BATCH, batch_session_on_look},
    {"batch.save", NEEDS_BATCH, batch_session_on_save},
    {"batch.close", NEEDS_BATCH, batch_session_on_close},
    {0}};
