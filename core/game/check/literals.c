#include "core/game/check/literals.h"

#include "core/command/command.h"
#include "core/data/hint.h"
#include "core/game/api.h"
#include "core/game/check/shapes.h"

#include <stdlib.h>

typedef struct literals {
    const camber_scene *scene;
    bool *is_variable; /* by atom */
    js_fault *fault;
} literals;

/* A hint is slow to work out, so it waits until the name is known to be wrong. */
typedef struct literals_search {
    const char *wanted;
    bool found;
    hint *names;
} literals_search;

/* Offers each name of one kind. */
typedef void literals_names(const literals *job, const void *context, literals_search *search);

static void literals_require(const literals *job, const js_node *node, const char *what,
                             literals_names *offer_all, const void *context) {
    if (!js_node_text(node) || !js_fault_would_keep(job->fault, node->place))
        return;
    js_name wanted = js_name_of(js_node_text(node));
    literals_search search = {.wanted = wanted.utf8};
    offer_all(job, context, &search);
    if (search.found)
        return;
    search.names = &(hint){.wanted = wanted.utf8};
    offer_all(job, context, &search);
    js_fault_note(job->fault, node->place, "no %s is called \"%s\"; %s", what, wanted.utf8,
                  hint_text(search.names));
}

/* ---- The names ---- */

static void literals_offer(literals_search *search, const char *name) {
    if (search->names)
        hint_offer(search->names, name);
    else
        search->found |= strcmp(search->wanted, name) == 0;
}

static void literals_commands(const literals *job, const void *context, literals_search *search) {
    (void)context;
    for (const command_type *type = command_types; type->name; type++)
        if (IN_RULES(type, job->scene->rules))
            literals_offer(search, type->name);
}

static void literals_fields(const literals *job, const void *table, literals_search *search) {
    FIELD_EACH (row, (const field_table *)table, job->scene->rules)
        literals_offer(search, row->name);
}

static void literals_words(const literals *job, const void *words, literals_search *search) {
    (void)job;
    for (const char *const *word = words; *word; word++)
        literals_offer(search, *word);
}

static void literals_buttons(const literals *job, const void *context, literals_search *search) {
    (void)context;
    CAMBER_EACH (name, camber_scene_buttons(job->scene))
        literals_offer(search, camber_text(name.value));
}

static void literals_pools(const literals *job, const void *context, literals_search *search) {
    (void)context;
    for (uint32_t i = 0; i < job->scene->entity_count && !search->found; i++)
        if (entity_has(job->scene->entities[i], PART_POOL))
            literals_offer(search, ((pool *)entity_part(job->scene->entities[i], PART_POOL))->name);
}

static void literals_variables(const literals *job, const void *context, literals_search *search) {
    (void)context;
    for (uint32_t i = 0; i < job->scene->entity_count && !search->found; i++)
        CAMBER_EACH (item, entity_vars(job->scene->entities[i]))
            literals_offer(search, item.key);
}

static void literals_require_variable(void *context, const js_node *key) {
    literals *job = context;
    if (!js_node_text(key) || job->is_variable[js_node_text(key)->atom])
        return;
    literals_require(job, key, "variable", literals_variables, NULL);
    job->is_variable[js_node_text(key)->atom] = true;
}

static void literals_require_button(void *job, const js_node *name) {
    literals_require(job, name, "button", literals_buttons, NULL);
}

static void literals_require_pool(void *job, const js_node *name) {
    literals_require(job, name, "pool", literals_pools, NULL);
}

/* ---- Where they stand ---- */

static void literals_check_buttons(literals *job, const js_node *node) {
    if (node->kind == NODE_CHOICE) {
        literals_check_buttons(job, node->b);
        literals_check_buttons(job, node->c);
    }
    JS_EACH (item, node->kind == NODE_ARRAY ? node->a : NULL)
        literals_require_button(job, item);
}

static void literals_check_argument(literals *job, const command_type *type, const js_node *key) {
    camber_error wrong;
    if (js_fault_would_keep(job->fault, key->place) &&
        !game_check_argument(type, js_name_of(js_node_text(key)).utf8, job->scene->rules, &wrong))
        js_fault_note(job->fault, key->place, "%s", wrong.message);
}

static void literals_check_command(literals *job, const js_node *name) {
    literals_require(job, name, "command", literals_commands, NULL);
    const command_type *type = command_types;
    while (type->name && !(IN_RULES(type, job->scene->rules) && shapes_is(name, type->name)))
        type++;
    const js_node *given = type->name ? name->next : NULL;
    literals_require_pool(job, shapes_value_at(given, "pool"));
    EACH_KEY (entry, given)
        literals_check_argument(job, type, entry->a);
    const js_text *part = js_node_text(shapes_value_at(given, "component"));
    int id = part ? component_find(js_name_of(part).utf8, job->scene->rules) : -1;
    const js_node *props = id >= 0 ? shapes_value_at(given, "props") : NULL;
    EACH_KEY (entry, props) {
        if (id == PART_VARS)
            literals_require_variable(job, entry->a);
        else
            literals_require(job, entry->a, "prop of this component", literals_fields,
                             components[id].props);
    }
}

static void literals_check_ranking(literals *job, const js_node *list) {
    static const char *const keys[] = {"entityId", "score", NULL};
    JS_EACH (item, list && list->kind == NODE_ARRAY ? list->a : NULL)
        EACH_KEY (entry, item)
            literals_require(job, entry->a, "key of a ranking", literals_words, keys);
}

static void literals_check_call(literals *job, const js_node *call) {
    const js_node *callee = call->a;
    if (shapes_calls(call, "command"))
        literals_check_command(job, call->b);
    else if (shapes_calls(call, "finish"))
        literals_check_ranking(job, call->b);
    else if (callee->kind == NODE_MEMBER && shapes_names(callee->a, "buttons") &&
             (shapes_is(callee->b, "includes") || shapes_is(callee->b, "push") ||
              shapes_is(callee->b, "indexOf")))
        literals_require_button(job, call->b);
}

/* The script may add entities, with variables of their own. */
static void literals_gather(void *context, const js_node *node) {
    literals *job = context;
    if (node->kind != NODE_ENTRY || !shapes_is(node->a, "Vars"))
        return;
    EACH_KEY (entry, node->b)
        job->is_variable[js_node_text(entry->a)->atom] = true;
}

static void literals_visit(void *job, const js_node *node) {
    if (node->kind == NODE_CALL)
        literals_check_call(job, node);
    else if (node->kind == NODE_ENTRY && shapes_is(node->a, "buttons"))
        literals_check_buttons(job, node->b);
    shapes_keys_of(node, "vars", literals_require_variable, job);
    shapes_compared_with(node, "button", literals_require_button, job);
    shapes_compared_with(node, "pool", literals_require_pool, job);
}

bool literals_check(const camber_scene *scene, js_fault *fault) {
    literals job = {scene, calloc(js_program_atom_count(scene->program) + 1, 1), fault};
    if (!job.is_variable)
        return error_no_memory(fault->error);
    shapes_walk(js_program_tree(scene->program)->b, literals_gather, &job);
    shapes_walk(js_program_tree(scene->program)->b, literals_visit, &job);
    free(job.is_variable);
    return true;
}
