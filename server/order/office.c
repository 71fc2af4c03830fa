#include "server/order/office.h"

#include "server/access/access.h"
#include "server/match/matchmaker.h"
#include "server/order/kick.h"
#include "server/room/creation.h"

#include <stdlib.h>

/* Answers with what `write` puts into a map. */
static void office_answer(service *host, order_return back, const char *type,
                          void (*write)(service *host, camber_buffer *out)) {
    camber_buffer body = {0};
    refusal why = {0};
    size_t map = camber_open_map(&body, NULL);
    write(host, &body);
    camber_close(&body, map);
    bool whole = !body.failed || error_no_memory(&why.error);
    back.send(back.asker, type, camber_value_in(&body), whole ? NULL : &why);
    camber_buffer_free(&body);
}

/* ---- Bars ---- */

static void office_write_bars(service *host, camber_buffer *out) {
    bars_write(&host->bars, out);
}

static bool office_bars(const office_visit *visit, refusal *why) {
    (void)why;
    office_answer(visit->host, visit->back, "bars", office_write_bars);
    return true;
}

static bool office_bar(const office_visit *visit, refusal *why) {
    const char *account;
    double seconds;
    if (!kick_read_bar(visit->request, &account, &seconds, why))
        return false;
    if (!account[0])
        return refuse(why, REFUSAL_INVALID, "bar: needs \"account\"");
    if (!visit->host->settings.secret.size)
        return refuse(why, REFUSAL_INVALID, "account: a server with no secret knows of none");
    return bars_set(&visit->host->bars, account, seconds, why) && office_bars(visit, why);
}

/* ---- Queues ---- */

/* A scene that was given whole is left out, since it may be large. */
static void office_write_queues(service *host, camber_buffer *out) {
    static const char *const bulky[] = {"scene", NULL};
    camber_buffer brief = {0};
    size_t all = camber_open_list(out, "queues");
    LIST_EACH (match_queue, each, &host->queues.all) {
        camber_value create = camber_value_in(&each->create);
        bool is_whole = camber_kind_of(camber_get(create, "scene")) == CAMBER_MAP;
        camber_buffer_clear(&brief);
        request_copy(create, is_whole ? bulky : NULL, &brief);
        out->failed |= brief.failed;
        size_t map = camber_open_map(out, NULL);
        camber_put_text(out, "match", each->name);
        camber_put_number(out, "waiting", directory_count_waiting(&host->rooms, each->name));
        camber_put(out, "create", camber_value_in(&brief));
        camber_close(out, map);
    }
    camber_close(out, all);
    camber_buffer_free(&brief);
}

static bool office_queues(const office_visit *visit, refusal *why) {
    (void)why;
    office_answer(visit->host, visit->back, "queues", office_write_queues);
    return true;
}

/* A template, while a worker tries it. */
typedef struct office_trial {
    job job;
    service *host;
    order_return back;
    char maker[RUN_NAME_SIZE];
    camber_buffer request;
    bool sound;
    refusal why;
} office_trial;

static const char *office_queue_name(camber_value request) {
    return camber_text(camber_get(request, "match"));
}

static void office_try_template(job *work) {
    office_trial *self = OWNER_OF(work, office_trial, job);
    camber_value request = camber_value_in(&self->request);
    self->sound = service_check_running(self->host, &self->why) &&
                  creation_try_queue(&self->host->settings, office_queue_name(request),
                                     camber_get(request, "create"), &self->why);
}

static void office_on_template_tried(job *work) {
    office_trial *self = OWNER_OF(work, office_trial, job);
    camber_value request = camber_value_in(&self->request);
    if (self->sound && queues_set(&self->host->queues, office_queue_name(request),
                                  camber_get(request, "create"), self->maker, &self->why))
        office_answer(self->host, self->back, "queues", office_write_queues);
    else
        self->back.send(self->back.asker, NULL, (camber_value){0}, &self->why);
    creation_drop_request(self->host, &self->request);
    free(self);
}

static bool office_set_queue(const office_visit *visit, refusal *why) {
    if (!access_check_create(visit->claims, why))
        return false;
    office_trial *self = malloc(sizeof *self);
    if (!self)
        return error_no_memory(&why->error);
    *self = (office_trial){.job = {.work = office_try_template, .done = office_on_template_tried},
                           .host = visit->host,
                           .back = visit->back};
    memcpy(self->maker, visit->claims->account, sizeof self->maker);
    if (!creation_keep_request(visit->host, visit->request, &self->request, why)) {
        free(self);
        return false;
    }
    job_submit(&visit->host->loading, &self->job);
    return true;
}

static bool office_remove_queue(const office_visit *visit, refusal *why) {
    match_queue *queue = queues_find(&visit->host->queues, office_queue_name(visit->request), why);
    if (queue)
        matchmaker_remove_queue(visit->host, queue);
    return queue && office_queues(visit, why);
}

const office_kind office_kinds[] = {{"bar", true, office_bar},
                                    {"bars", true, office_bars},
                                    {"queues", false, office_queues},
                                    {"queue.set", false, office_set_queue},
                                    {"queue.remove", false, office_remove_queue},
                                    {0}};

const office_kind *office_find(const char *type) {
    for (const office_kind *kind = office_kinds; kind->type; kind++)
        if (strcmp(kind->type, type) == 0)
            return kind;
    return NULL;
}

bool office_serve(const office_kind *kind, const office_visit *visit, refusal *why) {
    return access_check_server(visit->claims, kind->type, why) && kind->serve(visit, why);
}
