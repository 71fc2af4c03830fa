#include "server/room/creation.h"

#include "server/load/first_vars.h"
#include "server/load/scenes.h"
#include "server/playback/playback_room.h"
#include "server/room/bot_names.h"
#include "server/room/lockstep/lockstep.h"
#include "server/room/match_tag.h"
#include "server/room/realtime/realtime.h"

#include <stdio.h>
#include <stdlib.h>

enum { CREATION_SEATS_TO_FILL = 8 }; /* at least, where bots or a queue are to fill them */

typedef struct create_options {
    camber_value scene, seed, replay, bot_classes, bot_names, vars, label, data;
    int64_t seats, clock, rules;
    field_flag record, listed;
    double stall_seconds;
} create_options;

static const char *const creation_clock_names[] = {"realtime", "lockstep", NULL};
static const room_clock *const creation_clocks[] = {&realtime_clock, &lockstep_clock};

static const field creation_rows[] = {
    FIELD(ANY, create_options, scene, "scene"),
    FIELD(ANY, create_options, seed, "seed"),
    FIELD(ANY, create_options, replay, "replay"),
    FIELD(INTEGER, create_options, seats, "seats", .min = 1, .max = CAMBER_MAX_SEATS),
    FIELD(ANY, create_options, bot_names, "botNames"),
    FIELD(ANY, create_options, bot_classes, "botClasses"),
    FIELD(ANY, create_options, vars, "vars"),
    FIELD(ANY, create_options, label, "label"),
    FIELD(ANY, create_options, data, "data"),
    FIELD(CHOICE, create_options, clock, "clock", .choices = creation_clock_names),
    FIELD(INTEGER, create_options, rules, "rules", .min = 1, .max = CAMBER_RULES),
    FIELD(BOOL, create_options, record, "record", .preset = true),
    FIELD(BOOL, create_options, listed, "listed"),
    FIELD(NUMBER, create_options, stall_seconds, "stallSeconds", .preset = -1, .above_min = true,
          .max = MAX_WAIT_SECONDS)};

static const field_table creation_table = REQUEST_TABLE(create_options, creation_rows);

typedef struct creation {
    job job;
    service *host;
    void (*done)(void *asker, room *made, const refusal *why);
    void *asker;
    camber_buffer options;
    camber_value scene, replay, bot_classes, vars; /* in `options` */
    camber_buffer first_vars;
    token_claims claims;
    room_plan plan;
    camber_world *world;
    refusal why;
} creation;

bool creation_takes_key(camber_value options, const char *key) {
    if (camber_kind_of(camber_get(options, "replay")) > CAMBER_NULL)
        return strcmp(key, "replay") == 0 || strcmp(key, "listed") == 0;
    return field_find(&creation_table, key, CAMBER_RULES) || terms_have_key(key);
}

void creation_offer_keys(text_guess *guess) {
    FIELD_EACH (row, &creation_table, CAMBER_RULES)
        text_guess_offer(guess, row->name);
    terms_offer_keys(guess);
}

bool creation_check_keys(camber_value options, const field_table *others, refusal *why) {
    reader root = {.error = &why->error, .options = &(camber_load_options){.strict = true}};
    CAMBER_EACH (item, options) {
        if (field_find(others, item.key, CAMBER_RULES) || creation_takes_key(options, item.key))
            continue;
        reader at = reader_key(&root, item.key);
        if (creation_takes_key((camber_value){0}, item.key))
            return reader_fail(&at, "cannot be set in a room that plays a `replay`");
        text_guess guess = {.wanted = item.key};
        creation_offer_keys(&guess);
        FIELD_EACH (row, others, CAMBER_RULES)
            text_guess_offer(&guess, row->name);
        return reader_unknown(&at, "key", &guess);
    }
    return true;
}

bool creation_check_name(const char *name, refusal *why) {
    return (name[0] && !strchr(name, '/') && text_is_printable(name)) ||
           refuse(why, REFUSAL_INVALID,
                  "room: must be 1 to %d bytes without \"/\" or control characters, got \"%.64s\"",
                  CAMBER_MAX_ID_BYTES, name);
}

void creation_choose_name(const token_claims *claims, field_text name) {
    char id[RUN_ID_SIZE];
    run_mint_id(id);
    if (claims && claims->room[0] && strcmp(claims->room, TOKEN_ANY_ROOM) != 0)
        memcpy(name, claims->room, sizeof claims->room);
    else
        snprintf(name, sizeof(field_text), "room-%s", id);
}

static const char *creation_scene_name(camber_value scene) {
    return scene.at ? camber_text(scene) : "highway";
}

bool creation_name_scene(camber_value scene, field_text name, refusal *why) {
    bool given_whole = camber_kind_of(scene) == CAMBER_MAP;
    if (!given_whole && scene.at && camber_kind_of(scene) != CAMBER_TEXT)
        return refuse(why, REFUSAL_INVALID, "scene: must be a name or a scene map");
    snprintf(name, sizeof(field_text), "%s", given_whole ? "custom" : creation_scene_name(scene));
    text_make_printable(name);
    return true;
}

/* Every client is sent the ids, and programs show them beside the drivers' names. */
static bool creation_check_ids(camber_value entities, camber_error *error) {
    CAMBER_EACH (item, entities)
        if (item.key && !text_is_printable(item.key))
            return error_set(error, CAMBER_INVALID,
                             "an entity's id may have no control characters, got \"%.64s\"",
                             item.key);
    return true;
}

camber_scene *creation_load_scene(camber_value scene, const char *folder, uint64_t seed,
                                  uint32_t rules, camber_error *error) {
    scene_options options = {.load = {.seed = seed, .rules = rules}};
    camber_scene *loaded = NULL;
    if (camber_kind_of(scene) != CAMBER_MAP)
        loaded = scenes_find(folder, creation_scene_name(scene), &options, error);
    else if (creation_check_ids(scene, error) &&
             creation_check_ids(camber_get(scene, "entities"), error))
        loaded = scene_read_document(scene, &options, NULL, error);
    if (!loaded)
        error_prefix(error, "scene");
    return loaded;
}

void creation_drop_request(service *host, camber_buffer *copy) {
    host->pool.stranger_bytes -= copy->size;
    camber_buffer_free(copy);
}

bool creation_keep_request(service *host, camber_value request, camber_buffer *copy, refusal *why) {
    request_copy(request, NULL, copy);
    size_t waiting = atomic_fetch_add(&host->pool.stranger_bytes, copy->size) + copy->size;
    if (copy->failed)
        error_no_memory(&why->error);
    else if (waiting > STRANGER_BUDGET_BYTES && copy->size > CONNECTION_FREE_BYTES)
        refuse(why, REFUSAL_CAPACITY,
               "scenes that wait to load may hold %d bytes in all; try again",
               STRANGER_BUDGET_BYTES);
    else
        return true;
    creation_drop_request(host, copy);
    return false;
}

static bool creation_check_lockstep(const creation *self, refusal *why) {
    const room_plan *plan = &self->plan;
    CAMBER_EACH (item, camber_value_in(&self->options))
        if (terms_need_lobby(item.key, item.value))
            return refuse(why, REFUSAL_INVALID, "%s: is for a realtime room", item.key);
    return !plan->seats || plan->seats != plan->terms.bots ||
           refuse(why, REFUSAL_INVALID, "seats: a lockstep room needs one for a driver to step it");
}

static bool creation_read(creation *self, const settings *chosen, refusal *why) {
    create_options given;
    room_plan *plan = &self->plan;
    if (!request_read(&creation_table, camber_value_in(&self->options), &given, why) ||
        !terms_read(&plan->terms, camber_value_in(&self->options), why) ||
        !bot_names_check(given.bot_names, &why->error) ||
        !request_read_seed(given.seed, &plan->seed, why) ||
        !request_check_kind("replay", given.replay, CAMBER_TEXT, why) ||
        !match_tag_read(camber_value_in(&self->options), &plan->tag, why) ||
        !creation_name_scene(given.scene, plan->scene_name, why))
        return false;
    self->scene = given.scene;
    self->replay = given.replay;
    self->bot_classes = given.bot_classes;
    self->vars = given.vars;
    plan->bot_names = given.bot_names;
    plan->listed = given.listed;
    plan->clock = creation_clocks[given.clock];
    plan->seats = (uint32_t)given.seats;
    plan->rules = given.rules ? (uint32_t)given.rules : chosen->rules;
    plan->record = given.record;
    plan->stall_seconds = given.stall_seconds < 0 ? chosen->stall_seconds : given.stall_seconds;
    if (plan->queue[0] && (given.replay.at || plan->clock != &realtime_clock))
        return refuse(why, REFUSAL_INVALID, "a queue's rooms must be realtime ones");
    if (plan->clock == &realtime_clock)
        return true;
    plan->terms.linger_seconds = 0;
    return creation_check_lockstep(self, why);
}

static void creation_load_replay(creation *self, const service *host) {
    run_info run;
    archive *store = library_find((library){&host->settings, host->recorder}, &self->claims,
                                  camber_text(self->replay), &run, &self->why);
    read_ahead *source = store ? read_ahead_open(store, &run, &self->why.error) : NULL;
    if (source)
        self->world = playback_room_plan(source, &self->plan);
}

static void creation_load_fresh(creation *self, const settings *chosen) {
    room_plan *plan = &self->plan;
    camber_error *error = &self->why.error;
    camber_scene *scene =
        creation_load_scene(self->scene, chosen->scenes, plan->seed, plan->rules, error);
    if (!scene)
        return;
    room_plan_fit_seats(plan, scene,
                        plan->terms.fills || plan->queue[0] ? CREATION_SEATS_TO_FILL : 1);
    if (terms_check_seats(&plan->terms, plan->seats, &self->why) &&
        class_list_read(&plan->bot_classes, scene, self->bot_classes, "botClasses", error))
        self->world = room_plan_world(plan, scene, error);
    camber_scene_release(scene);
    if (self->world && !first_vars_read(self->world, self->vars, &self->first_vars, error)) {
        camber_world_destroy(self->world);
        self->world = NULL;
    }
}

static void creation_load(job *work) {
    creation *self = OWNER_OF(work, creation, job);
    if (!service_check_running(self->host, &self->why))
        return;
    if (self->replay.at)
        creation_load_replay(self, self->host);
    else
        creation_load_fresh(self, &self->host->settings);
}

static void creation_free(creation *self) {
    creation_drop_request(self->host, &self->options);
    camber_buffer_free(&self->first_vars);
    free(self);
}

static void creation_finish(job *work) {
    creation *self = OWNER_OF(work, creation, job);
    service *host = self->host;
    room *made = NULL;
    if (self->world && !directory_free_name(&host->rooms, self->plan.name)) {
        refuse(&self->why, REFUSAL_ROOM_EXISTS, "room \"%s\" is already there", self->plan.name);
        camber_world_destroy(self->world);
    } else if (self->world) {
        self->plan.first_vars = camber_value_in(&self->first_vars);
        made = room_create(host, &self->plan, self->world, &self->why);
    }
    if (!made && self->plan.read_ahead) {
        self->plan.read_ahead->lane = &host->reading;
        read_ahead_abandon(self->plan.read_ahead);
    }
    self->done(self->asker, made, &self->why);
    creation_free(self);
}

static room_plan creation_first_plan(const settings *chosen, const char *queue) {
    room_plan plan = {.terms = terms_default(chosen)};
    snprintf(plan.queue, sizeof plan.queue, "%s", queue ? queue : "");
    plan.terms.start = queue ? START_WHEN_FULL : START_WHEN_READY;
    return plan;
}

bool creation_try_queue(const settings *chosen, const char *name, camber_value options,
                        refusal *why) {
    static const field_table no_others = {.rows = creation_rows, .count = 0};
    creation trial = {.plan = creation_first_plan(chosen, name)};
    request_copy(options, NULL, &trial.options);
    if (queues_check_name(name, &trial.why) &&
        request_check_kind("create", options, CAMBER_MAP, &trial.why) &&
        (!trial.options.failed || error_no_memory(&trial.why.error)) &&
        creation_check_keys(options, &no_others, &trial.why) &&
        creation_read(&trial, chosen, &trial.why))
        creation_load_fresh(&trial, chosen);
    bool sound = trial.world != NULL;
    if (sound && trial.plan.seats == trial.plan.terms.bots)
        sound = refuse(&trial.why, REFUSAL_INVALID, "seats: a queue's rooms need one for a person");
    *why = trial.why;
    camber_world_destroy(trial.world);
    camber_buffer_free(&trial.options);
    camber_buffer_free(&trial.first_vars);
    return sound;
}

bool creation_begin(service *host, const creation_order *order, refusal *why) {
    if (!service_choose_loop(host, why))
        return false;
    creation *self = malloc(sizeof *self);
    if (!self)
        return error_no_memory(&why->error);
    *self = (creation){.job = {.work = creation_load, .done = creation_finish},
                       .host = host,
                       .done = order->done,
                       .asker = order->asker,
                       .claims = *order->claims,
                       .plan = creation_first_plan(&host->settings, order->queue)};
    self->plan.hold_seconds = order->hold_seconds;
    self->plan.terms.host_is_senior = order->by_driver;
    memcpy(self->plan.maker, order->claims->account, sizeof self->plan.maker);
    snprintf(self->plan.name, sizeof self->plan.name, "%s", order->name);
    if (creation_keep_request(host, order->options, &self->options, why) &&
        creation_read(self, &host->settings, why)) {
        job_submit(&host->loading, &self->job);
        return true;
    }
    creation_free(self);
    return false;
}
