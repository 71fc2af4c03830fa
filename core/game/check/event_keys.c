#include "core/game/check/event_keys.h"

#include "core/command/command.h"
#include "core/data/hint.h"
#include "core/game/api.h"
#include "core/game/check/shapes.h"

#include <stdlib.h>

_Static_assert(MOMENT_COUNT <= 64, "a set of moments has a bit for each");

/* The moments that a function handles. One that handles several may read the keys of any. */
typedef struct moment_set {
    uint64_t bits;
    bool unknown; /* it also handles one that is not spelt out */
} moment_set;

typedef struct event_keys {
    const camber_scene *scene;
    js_fault *fault;
    moment_set *handled; /* by the atom of a top-level name */
    uint64_t *passed;    /* by the atom of a key: the moments for which it was last checked */

    /* Of the handler in hand. */
    uint64_t moments;
    const js_text *parameter;
    bool rebound; /* the parameter's name is given another value somewhere */
} event_keys;

static void event_keys_offer(const event_keys *job, int moment, hint *names) {
    const event_type *type = &event_types[moment];
    for (size_t i = 0; i < EVENT_MAX_KEYS && type->keys[i]; i++)
        hint_offer(names, type->keys[i]);
    if (!type->open)
        return;
    /* It passes on the arguments of a spawn. */
    const command_type *spawn = command_find(event_types[EVENT_POOL_SPAWN].name, job->scene->rules);
    FIELD_EACH (row, &spawn->arguments, job->scene->rules)
        hint_offer(names, row->name);
}

static void event_keys_require(const event_keys *job, const js_node *key) {
    if (!js_node_text(key) || !js_fault_would_keep(job->fault, key->place))
        return;
    uint64_t *passed = &job->passed[js_node_text(key)->atom];
    if (*passed == job->moments)
        return;
    *passed = job->moments;
    js_name wanted = js_name_of(js_node_text(key));
    hint names = {.wanted = wanted.utf8};
    bool open = false;
    for (int moment = 0; moment < EVENT_COUNT && !names.exact; moment++) {
        if (job->moments >> moment & 1) {
            event_keys_offer(job, moment, &names);
            open |= event_types[moment].open;
        }
    }
    hint_offer(&names, "type");
    hint_offer(&names, "tick");
    if (!names.exact && (!open || hint_is_slip(&names)))
        js_fault_note(job->fault, key->place, "this event has no key \"%s\"; %s", wanted.utf8,
                      hint_text(&names));
}

static void event_keys_require_all(const event_keys *job, const js_node *pattern) {
    if (!pattern || pattern->kind != NODE_OBJECT_PATTERN)
        return;
    EACH_KEY (entry, pattern)
        event_keys_require(job, entry->a);
}

static bool event_keys_is_event(const event_keys *job, const js_node *node) {
    return shapes_is_variable(node) && node->value.text == job->parameter;
}

/* An object literal's entry has a value where a pattern's has a target. */
static void event_keys_find_rebinding(void *context, const js_node *node) {
    event_keys *job = context;
    bool binds = node->kind == NODE_DECLARE || node->kind == NODE_ARRAY_PATTERN ||
                 node->kind == NODE_OBJECT_PATTERN;
    JS_EACH (entry, binds ? node->a : NULL)
        job->rebound |= event_keys_is_event(job, entry->kind == NODE_SPREAD ? entry->a : entry->b);
    if (node->kind == NODE_ASSIGN || node->kind == NODE_FOR_OF)
        job->rebound |= event_keys_is_event(job, node->a);
}

static void event_keys_find_reading(void *context, const js_node *node) {
    event_keys *job = context;
    if (node->kind == NODE_MEMBER && event_keys_is_event(job, node->a))
        event_keys_require(job, node->b);
    else if (node->kind == NODE_ENTRY && event_keys_is_event(job, node->c))
        event_keys_require_all(job, node->b);
}

static void event_keys_check_handler(event_keys *job, const js_node *function, moment_set handled) {
    const js_node *first = function && function->kind == NODE_FUNCTION ? function->a->a : NULL;
    if (!first || first->kind != NODE_ENTRY || !handled.bits || handled.unknown)
        return;
    job->moments = handled.bits;
    event_keys_require_all(job, first->b);
    if (!shapes_is_variable(first->b))
        return;
    job->parameter = first->b->value.text;
    job->rebound = false;
    shapes_walk(function->b, event_keys_find_rebinding, job);
    if (!job->rebound)
        shapes_walk(function->b, event_keys_find_reading, job);
}

static moment_set event_keys_moment_of(const event_keys *job, const js_node *call) {
    camber_error wrong;
    if (!js_node_text(call->b) || !js_fault_would_keep(job->fault, call->a->place))
        return (moment_set){.unknown = true};
    int moment = game_find_moment(job->scene, js_name_of(js_node_text(call->b)).utf8, &wrong);
    if (moment >= 0)
        return (moment_set){.bits = UINT64_C(1) << moment};
    js_fault_note(job->fault, call->a->place, "%s", wrong.message);
    return (moment_set){.unknown = true};
}

static void event_keys_visit(void *context, const js_node *node) {
    event_keys *job = context;
    if (!shapes_calls(node, "on") || !node->b)
        return;
    moment_set own = event_keys_moment_of(job, node);
    const js_node *handler = node->b->next;
    event_keys_check_handler(job, handler, own);
    if (handler && handler->kind == NODE_GLOBAL) {
        moment_set *all = &job->handled[handler->value.text->atom];
        *all = (moment_set){all->bits | own.bits, all->unknown || own.unknown};
    }
}

static void event_keys_check_named(event_keys *job, const js_node *name, const js_node *value) {
    if (shapes_is_variable(name))
        event_keys_check_handler(job, value, job->handled[name->value.text->atom]);
}

static void event_keys_check_all(event_keys *job, js_node *top) {
    shapes_walk(top, event_keys_visit, job);
    JS_EACH (statement, top->a) {
        if (statement->kind == NODE_HOISTED)
            event_keys_check_named(job, statement->a, statement->b);
        JS_EACH (entry, statement->kind == NODE_DECLARE ? statement->a : NULL)
            event_keys_check_named(job, entry->b, entry->c);
    }
}

bool event_keys_check(const camber_scene *scene, js_fault *fault) {
    size_t atoms = js_program_atom_count(scene->program) + 1;
    event_keys job = {.scene = scene,
                      .fault = fault,
                      .handled = calloc(atoms, sizeof *job.handled),
                      .passed = calloc(atoms, sizeof *job.passed)};
    bool has_memory = job.handled && job.passed;
    if (has_memory)
        event_keys_check_all(&job, js_program_tree(scene->program)->b);
    free(job.handled);
    free(job.passed);
    return has_memory || error_no_memory(fault->error);
}
