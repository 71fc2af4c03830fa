#include "server/order/room_change.h"

#include "server/load/first_vars.h"
#include "server/order/room_report.h"
#include "server/room/bot_names.h"
#include "server/room/bot_seats.h"
#include "server/room/creation.h"
#include "server/room/match_tag.h"
#include "server/room/realtime/grid_order.h"
#include "server/room/realtime/realtime.h"

#include <stdlib.h>

static const char *const room_change_run_keys[] = {"scene",      "seed",     "grid", "vars",
                                                   "botClasses", "botNames", NULL};
static const char *const room_change_other_keys[] = {"label", "data", "listed", "type", "id", NULL};

/* A change that needs another world, while a worker makes that. */
typedef struct room_change {
    job job;
    task patience;
    room_order *asked;
    const char *folder; /* of the scenes */
    camber_buffer request;
    room_plan plan;
    camber_scene *scene; /* the room's present one */
    camber_buffer old_vars, vars, bot_names;
    camber_world *world;
    refusal why;
} room_change;

/* ---- Reading ---- */

static bool room_change_check_key(const char *key, refusal *why) {
    reader root = {.error = &why->error, .options = &(camber_load_options){.strict = true}};
    reader at = reader_key(&root, key);
    text_guess guess = {.wanted = key};
    if (terms_have_key(key) || field_choice(room_change_run_keys, key) >= 0 ||
        field_choice(room_change_other_keys, key) >= 0)
        return true;
    if (creation_takes_key((camber_value){0}, key))
        return reader_fail(&at, "is fixed once the room is made");
    creation_offer_keys(&guess);
    text_guess_offer(&guess, "grid");
    return reader_unknown(&at, "key", &guess);
}

/* Changes `plan`, which is a copy of the room's. */
static bool room_change_read(camber_value request, room_plan *plan, refusal *why) {
    camber_value listed = camber_get(request, "listed"), scene = camber_get(request, "scene");
    CAMBER_EACH (item, request)
        if (!room_change_check_key(item.key, why))
            return false;
    if (listed.at)
        plan->listed = camber_bool(listed);
    return request_check_kind("listed", listed, CAMBER_BOOL, why) &&
           terms_read(&plan->terms, request, why) &&
           terms_check_seats(&plan->terms, plan->seats, why) &&
           match_tag_read(request, &plan->tag, why) &&
           request_read_seed(camber_get(request, "seed"), &plan->seed, why) &&
           bot_names_check(camber_get(request, "botNames"), &why->error) &&
           (!scene.at || creation_name_scene(scene, plan->scene_name, why));
}

/* A race in a room that has stopped ticking would never have its results. */
static bool room_change_check_time(room *host, refusal *why) {
    return service_check_open(host->service, why) && room_check_open(host, why) &&
           (!lobby_is_mid_race(realtime_lobby(host), host) || !realtime_is_ticking(host) ||
            refuse(why, REFUSAL_NOT_NOW, "a race is under way; ask again once it has its results"));
}

/* ---- On a worker ---- */

/* Without a list of its own, the bots keep those of their classes that the new scene has too. */
static bool room_change_class_bots(room_change *self, const camber_scene *scene,
                                   camber_value given) {
    class_list old = self->plan.bot_classes, *classes = &self->plan.bot_classes;
    *classes = (class_list){0};
    for (uint32_t i = 0; i < old.count && !given.at; i++) {
        const char *name = class_list_at(&old, self->scene, i);
        name = name && camber_scene_check_class(scene, name, NULL) ? name : "";
        class_list_add(classes, scene, &name, 1, "botClasses", NULL);
    }
    return class_list_read(classes, scene, given, "botClasses", &self->why.error);
}

static void room_change_make_world(job *work) {
    room_change *self = OWNER_OF(work, room_change, job);
    camber_value request = camber_value_in(&self->request);
    camber_value named = camber_get(request, "scene"), vars = camber_get(request, "vars");
    camber_error *error = &self->why.error;
    camber_scene *scene = named.at ? creation_load_scene(named, self->folder, self->plan.seed,
                                                         self->plan.rules, error)
                                   : camber_scene_retain(self->scene);
    room_plan empty = self->plan;
    empty.terms.bots = 0; /* the first frame brings the cars in, wherever they are seated by then */
    if (scene && room_change_class_bots(self, scene, camber_get(request, "botClasses")))
        self->world = room_plan_world(&empty, scene, error);
    camber_scene_release(scene);
    if (!self->world ||
        first_vars_read(self->world, vars.at ? vars : camber_value_in(&self->old_vars), &self->vars,
                        error))
        return;
    if (!vars.at)
        error_prefix(error, "the room's vars do not fit this scene; give others, or {}");
    camber_world_destroy(self->world);
    self->world = NULL;
}

/* ---- On the room's thread ---- */

static void room_change_free(room_change *self, service *host) {
    creation_drop_request(host, &self->request);
    camber_scene_release(self->scene);
    camber_world_destroy(self->world);
    camber_buffer_free(&self->old_vars);
    camber_buffer_free(&self->vars);
    camber_buffer_free(&self->bot_names);
    free(self);
}

/* Bots that were kicked while the world was being made stay away. */
static void room_change_take_terms(room *host, const room_plan *plan, camber_value request) {
    uint32_t bots = camber_get(request, "bots").at ? plan->terms.bots : host->plan.terms.bots;
    host->plan.terms = plan->terms;
    host->plan.terms.bots = bots;
    host->plan.listed = plan->listed;
}

static void room_change_swap(camber_buffer *first, camber_buffer *second) {
    camber_buffer kept = *first;
    *first = *second;
    *second = kept;
}

static void room_change_apply(room_change *self, room *host, const grid_order *grid) {
    camber_value request = camber_value_in(&self->request);
    realtime_end_run(host);
    room_change_take_terms(host, &self->plan, request);
    host->plan.tag = self->plan.tag;
    host->plan.bot_classes = self->plan.bot_classes;
    memcpy(host->plan.scene_name, self->plan.scene_name, sizeof host->plan.scene_name);
    room_change_swap(&host->first_vars, &self->vars);
    if (camber_get(request, "botNames").at)
        room_change_swap(&host->bot_names, &self->bot_names);
    for (uint32_t i = 0; i < host->plan.seats; i++)
        if (host->seats[i].holder == SEAT_BOT)
            room_dress_bot(host, i, camber_world_scene(self->world));
    grid_order_apply(host, grid);
    realtime_begin_run(host, self->world);
    self->world = NULL;
}

/* The bots come and go now and not with the next tick, so that the reply has them. */
static bool room_change_report(room_order *asked) {
    bot_seats_settle(asked->room);
    return room_report_send(asked);
}

/* It waits for results that are on their way to the disk, which the clients must get first. */
static void room_change_finish(task *patience) {
    room_change *self = OWNER_OF(patience, room_change, patience);
    room *host = self->asked->room;
    grid_order grid;
    bool may = self->world && room_change_check_time(host, &self->why) &&
               grid_order_read(host, camber_get(camber_value_in(&self->request), "grid"), &grid,
                               &self->why);
    if (may && host->owes_results)
        return;
    task_cancel(patience);
    host->changing = false;
    if (may) {
        room_change_apply(self, host, &grid);
        room_change_report(self->asked);
    } else {
        order_fail(self->asked, &self->why);
    }
    room_change_free(self, host->service);
}

static void room_change_on_world_made(job *work) {
    room_change *self = OWNER_OF(work, room_change, job);
    task_init(&self->patience, room_change_finish);
    loop_add_chore(self->asked->room->loop, &self->patience);
    room_change_finish(&self->patience);
}

static bool room_change_begin(room_order *asked, camber_value request, const room_plan *plan,
                              refusal *why) {
    room *host = asked->room;
    grid_order grid;
    if (!room_change_check_time(host, why) ||
        !grid_order_read(host, camber_get(request, "grid"), &grid, why))
        return false;
    room_change *self = malloc(sizeof *self);
    if (!self)
        return error_no_memory(&why->error);
    *self =
        (room_change){.job = {.work = room_change_make_world, .done = room_change_on_world_made},
                      .asked = asked,
                      .folder = host->service->settings.scenes,
                      .plan = *plan,
                      .scene = camber_scene_retain(camber_world_scene(host->world))};
    camber_put(&self->old_vars, NULL, camber_value_in(&host->first_vars));
    camber_put(&self->bot_names, NULL, camber_get(request, "botNames"));
    bool copied =
        (!self->old_vars.failed && !self->bot_names.failed) || error_no_memory(&why->error);
    if (!copied || !creation_keep_request(host->service, request, &self->request, why)) {
        room_change_free(self, host->service);
        return false;
    }
    host->changing = true;
    order_defer(asked);
    job_submit(service_lane_of(host->service, host->loop), &self->job);
    return true;
}

static bool room_change_obey(room_order *asked, camber_value request, bool needs_run,
                             refusal *why) {
    room *host = asked->room;
    room_plan plan = host->plan;
    if (host->changing)
        return refuse(why, REFUSAL_NOT_NOW, "%s: the room is still making its last change",
                      asked->kind->type);
    if (!room_change_read(request, &plan, why))
        return false;
    if (needs_run)
        return room_change_begin(asked, request, &plan, why);
    room_change_take_terms(host, &plan, request);
    room_set_tag(host, &plan.tag);
    lobby_review(realtime_lobby(host), host);
    room_relist(host);
    host->plan.clock->changed(host, NULL);
    return room_change_report(asked);
}

bool room_change_configure(room_order *asked, camber_value request, refusal *why) {
    bool needs_run = false;
    CAMBER_EACH (item, request)
        needs_run |= field_choice(room_change_run_keys, item.key) >= 0;
    return room_change_obey(asked, request, needs_run, why);
}

bool room_change_next(room_order *asked, camber_value request, refusal *why) {
    return room_change_obey(asked, request, true, why);
}
