#include "core/game/check/own_names.h"

#include "core/data/hint.h"
#include "core/game/check/shapes.h"
#include "core/language/text.h"
#include "core/world/event.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_OFFERS = 50000 }; /* for one script; bounds the time that hints take */

/* What a text stands for, somewhere in the source. */
typedef enum name_role {
    ROLE_EMITTED = 1,
    ROLE_TIMER = 2,
    ROLE_AWAITED = 4, /* compared with an event's name */
    ROLE_DATA_GIVEN = 8,
    ROLE_DATA_READ = 16,
    ROLE_EFFECT_GIVEN = 32,
    ROLE_EFFECT_READ = 64,
    ROLE_TAG_READ = 128,
    ROLE_ID_READ = 256,
    ROLE_WORD_READ = 512 /* compared with a phase, a kind or a reason */
} name_role;

/* The roles that are in vain unless something else spells the name, and what that should be. */
static const struct name_need {
    name_role role;
    unsigned met_by;
    const char *complaint;
} name_needs[] = {
    {ROLE_TIMER, ROLE_AWAITED, "no handler looks for the timer"},
    {ROLE_AWAITED, ROLE_EMITTED | ROLE_TIMER, "the script never emits"},
    {ROLE_DATA_READ, ROLE_DATA_GIVEN, "no event of the script has the data"},
    {ROLE_EFFECT_READ, ROLE_EFFECT_GIVEN, "the script never gives the effect"},
    {ROLE_TAG_READ, 0, "no entity has the tag"},
    {ROLE_ID_READ, 0, "no entity is called"},
    {ROLE_WORD_READ, 0, "no phase, kind or reason is"},
};

typedef struct own_name {
    unsigned roles;
    uint32_t spelt, needy;        /* how often it is spelt in all, and in the role of `need` */
    const struct name_need *need; /* of its first role that has one */
    const js_node *first;         /* in that role */
} own_name;

typedef struct own_names {
    camber_scene *scene;
    const reader *at;
    js_fault *fault;
    own_name *names; /* by atom */
    size_t offers;
    bool handles_events, tells_them_apart; /* of the game's own, by their names */
} own_names;

/* ---- Gathering ---- */

static void own_names_note(own_names *job, const js_node *node, name_role role) {
    if (!js_node_text(node))
        return;
    own_name *name = &job->names[js_node_text(node)->atom];
    name->roles |= role;
    for (size_t i = 0; i < COUNT_OF(name_needs) && !name->need; i++) {
        if (name_needs[i].role == role) {
            name->need = &name_needs[i];
            name->first = node;
        }
    }
    name->needy += name->need && name->need->role == role;
}

static void own_names_note_comparison(void *context, const js_node *subject, const js_node *word) {
    own_names *job = context;
    if (shapes_names(subject, "name")) {
        job->tells_them_apart = true;
        own_names_note(job, word, ROLE_AWAITED);
    } else if (shapes_names(subject, "phase") || shapes_names(subject, "kind") ||
               shapes_names(subject, "reason")) {
        own_names_note(job, word, ROLE_WORD_READ);
    }
}

static void own_names_note_key(void *job, const js_node *subject, const js_node *key) {
    if (shapes_names(subject, "data"))
        own_names_note(job, key, ROLE_DATA_READ);
}

static void own_names_note_event(own_names *job, const js_node *name, const js_node *data,
                                 name_role role) {
    job->scene->makes_event_names |= !js_node_text(name);
    own_names_note(job, name, role);
    EACH_KEY (entry, data)
        own_names_note(job, entry->a, ROLE_DATA_GIVEN);
}

static void own_names_note_call(own_names *job, const js_node *call) {
    const js_node *first = call->b, *second = first->next;
    if (shapes_calls(call, "on"))
        job->handles_events |= shapes_is(first, "game.emit");
    else if (shapes_calls(call, "emit"))
        own_names_note_event(job, first, second, ROLE_EMITTED);
    else if (shapes_calls(call, "after") && second)
        own_names_note_event(job, second, second->next, ROLE_TIMER);
    else if (shapes_calls(call, "command") && shapes_is(first, "game.emit"))
        own_names_note_event(job, shapes_value_at(second, "name"), shapes_value_at(second, "data"),
                             ROLE_EMITTED);
    else if (shapes_calls(call, "command") && shapes_is(first, "car.effect"))
        own_names_note(job, shapes_value_at(second, "name"), ROLE_EFFECT_GIVEN);
    else if (shapes_calls(call, "tagged"))
        own_names_note(job, first, ROLE_TAG_READ);
    else if (shapes_calls(call, "entity"))
        own_names_note(job, first, ROLE_ID_READ);
    else if (call->a->kind == NODE_MEMBER && shapes_is(call->a->b, "includes") &&
             (shapes_names(call->a->a, "effects") || shapes_names(call->a->a, "tags")))
        own_names_note(job, first,
                       shapes_names(call->a->a, "tags") ? ROLE_TAG_READ : ROLE_EFFECT_READ);
}

static void own_names_gather(void *context, const js_node *node) {
    own_names *job = context;
    if (js_node_text(node))
        job->names[js_node_text(node)->atom].spelt++;
    else if (node->kind == NODE_CALL && node->b)
        own_names_note_call(job, node);
    else if (node->kind == NODE_MEMBER && !js_node_text(node->b) && shapes_names(node->b, "name"))
        job->tells_them_apart = true;
    shapes_each_comparison(node, own_names_note_comparison, job);
    shapes_each_key_read(node, own_names_note_key, job);
}

static void own_names_list_events(const own_names *job) {
    camber_scene *scene = job->scene;
    size_t list = camber_open_list(&scene->own_events, NULL);
    for (uint32_t atom = 1; atom <= js_program_atom_count(scene->program); atom++)
        if (job->names[atom].roles & (ROLE_EMITTED | ROLE_TIMER | ROLE_AWAITED))
            camber_put_text(&scene->own_events, NULL,
                            js_name_of(js_program_atom(scene->program, atom)).utf8);
    camber_close(&scene->own_events, list);
}

/* ---- Judging ---- */

static void own_names_offer_words(hint *names) {
    static const char *const words[] = {"waiting", "countdown", "running", "over",
                                        "car",     "obstacle",  "trigger", "wall"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        hint_offer(names, words[i]);
    for (event_id id = 0; id < EVENT_COUNT; id++)
        for (const char *const *reason = event_types[id].reasons; reason && *reason; reason++)
            hint_offer(names, *reason);
}

static void own_names_offer(const own_names *job, const struct name_need *need, hint *names) {
    const camber_scene *scene = job->scene;
    for (uint32_t atom = 1; need->met_by && atom <= js_program_atom_count(scene->program); atom++)
        if (job->names[atom].roles & need->met_by)
            hint_offer(names, js_name_of(js_program_atom(scene->program, atom)).utf8);
    for (uint32_t i = 0; !need->met_by && i < scene->entity_count && !names->exact; i++) {
        if (need->role == ROLE_ID_READ)
            hint_offer(names, scene->entities[i]->identity.id);
        else
            CAMBER_EACH (tag, entity_tags(scene->entities[i]))
                hint_offer(names, camber_text(tag.value));
    }
}

/* A timer that is nearly what a handler waits for is beyond doubt. */
static void own_names_judge(void *context, const js_node *node) {
    own_names *job = context;
    const own_name *name = js_node_text(node) ? &job->names[js_node_text(node)->atom] : NULL;
    if (!name || name->first != node || name->spelt > name->needy || job->offers > MAX_OFFERS)
        return;
    const camber_load_options *options = job->at->options;
    bool is_timer = name->need->role == ROLE_TIMER, strict = options && options->strict;
    if (is_timer && job->handles_events && !job->tells_them_apart)
        return;
    js_name wanted = js_name_of(js_node_text(node));
    hint names = {.wanted = wanted.utf8};
    if (name->need->role == ROLE_WORD_READ)
        own_names_offer_words(&names);
    else
        own_names_offer(job, name->need, &names);
    job->offers += names.offers + 1;
    if (!(is_timer || hint_is_slip(&names)) || scene_mints_id(job->scene, wanted.utf8))
        return;
    char message[sizeof wanted + sizeof names.text + 64];
    snprintf(message, sizeof message, "%s \"%s\"; %s", name->need->complaint, wanted.utf8,
             names.offers ? hint_text(&names) : "look for it as the name in on(\"game.emit\", …)");
    if (strict || (is_timer && hint_is_slip(&names)))
        js_fault_note(job->fault, node->place, "%s", message);
    else
        reader_warn(job->at, "line %u, column %u: %s", node->place.line, node->place.column,
                    message);
}

bool own_names_check(camber_scene *scene, const reader *at, js_fault *fault) {
    own_names job = {.scene = scene,
                     .at = at,
                     .fault = fault,
                     .names = calloc(js_program_atom_count(scene->program) + 1, sizeof(own_name))};
    if (!job.names)
        return error_no_memory(fault->error);
    shapes_walk(js_program_tree(scene->program)->b, own_names_gather, &job);
    own_names_list_events(&job);
    shapes_walk(js_program_tree(scene->program)->b, own_names_judge, &job);
    free(job.names);
    return !scene->own_events.failed || error_no_memory(fault->error);
}
