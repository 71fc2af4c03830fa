#include "core/game/check/literals.h"

#include "core/command/command.h"
#include "core/data/hint.h"
#include "core/game/api.h"
#include "core/game/check/shapes.h"

#include <stdlib.h>

/* What an expression stands for, to go by its name. */
typedef enum subject_kind {
    SUBJECT_UNSEEN,
    SUBJECT_OTHER,
    SUBJECT_VARS,
    SUBJECT_BUTTON,
    SUBJECT_POOL
} subject_kind;

typedef struct literals {
    const camber_scene *scene;
    bool *is_variable; /* by atom */
    uint8_t *aliases;  /* by atom: the subject_kind of all that is ever given that name */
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

static void literals_components(const literals *job, const void *context, literals_search *search) {
    (void)context;
    for (size_t id = 0; id < COMPONENT_COUNT; id++)
        if (component_find(components[id].name, job->scene->rules) >= 0)
            literals_offer(search, components[id].name);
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

static void literals_require_variable(literals *job, const js_node *key) {
    if (!js_node_text(key) || job->is_variable[js_node_text(key)->atom])
        return;
    literals_require(job, key, "variable", literals_variables, NULL);
    job->is_variable[js_node_text(key)->atom] = true;
}

static void literals_require_button(const literals *job, const js_node *name) {
    literals_require(job, name, "button", literals_buttons, NULL);
}

static void literals_require_pool(const literals *job, const js_node *name) {
    literals_require(job, name, "pool", literals_pools, NULL);
}

static int literals_component_of(const literals *job, const js_node *name) {
    return js_node_text(name)
               ? component_find(js_name_of(js_node_text(name)).utf8, job->scene->rules)
               : -1;
}

static void literals_require_prop(literals *job, int part, const js_node *key) {
    if (part == PART_VARS)
        literals_require_variable(job, key);
    else if (part >= 0)
        literals_require(job, key, "prop of this component", literals_fields,
                         components[part].props);
}

/* ---- Other names for the same ---- */

static subject_kind literals_kind_by_name(const js_node *node) {
    return shapes_names(node, "vars")     ? SUBJECT_VARS
           : shapes_names(node, "button") ? SUBJECT_BUTTON
           : shapes_names(node, "pool")   ? SUBJECT_POOL
                                          : SUBJECT_OTHER;
}

static subject_kind literals_kind_of(const literals *job, const js_node *node) {
    subject_kind kind = literals_kind_by_name(node);
    return kind == SUBJECT_OTHER && shapes_is_variable(node) ? job->aliases[node->value.text->atom]
                                                             : kind;
}

/* `source` is a value or a key, and NULL if the target could be anything. */
static void literals_note_binding(literals *job, const js_node *target, const js_node *source) {
    if (!shapes_is_variable(target))
        return;
    uint8_t *alias = &job->aliases[target->value.text->atom];
    subject_kind kind = literals_kind_by_name(source);
    *alias = (uint8_t)(*alias == SUBJECT_UNSEEN || *alias == kind ? kind : SUBJECT_OTHER);
}

static void literals_note_bindings(literals *job, const js_node *node) {
    bool is_keyed = node->kind == NODE_OBJECT_PATTERN, declares = node->kind == NODE_DECLARE;
    if (node->kind == NODE_ASSIGN || node->kind == NODE_FOR_OF)
        literals_note_binding(job, node->a, NULL);
    JS_EACH (entry, is_keyed || declares || node->kind == NODE_ARRAY_PATTERN ? node->a : NULL) {
        if (entry->kind == NODE_SPREAD)
            literals_note_binding(job, entry->a, NULL);
        else if (is_keyed)
            literals_note_binding(job, entry->b, js_node_text(entry->a) ? entry->a : NULL);
        else
            literals_note_binding(job, entry->b,
                                  declares && !js_node_text(entry->c) ? entry->c : NULL);
    }
}

/* ---- Where they stand ---- */

static void literals_check_buttons(literals *job, const js_node *node) {
    if (node->kind == NODE_CHOICE) {
        literals_check_buttons(job, node->b);
        literals_check_buttons(job, node->c);
    } else if (node->kind == NODE_LOGICAL) {
        literals_check_buttons(job, node->b);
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
    const js_node *part = shapes_value_at(given, "component");
    const js_node *props = shapes_value_at(given, "props");
    literals_require(job, part, "component", literals_components, NULL);
    EACH_KEY (entry, props)
        literals_require_prop(job, literals_component_of(job, part), entry->a);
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
    else if (callee->kind == NODE_MEMBER && !js_node_text(callee->a) &&
             shapes_names(callee->a, "buttons") &&
             (shapes_is(callee->b, "includes") || shapes_is(callee->b, "push") ||
              shapes_is(callee->b, "indexOf")))
        literals_require_button(job, call->b);
}

/* The script may add entities, with variables of their own. */
static void literals_gather(void *context, const js_node *node) {
    literals *job = context;
    literals_note_bindings(job, node);
    if (node->kind != NODE_ENTRY || !shapes_is(node->a, "Vars"))
        return;
    EACH_KEY (entry, node->b)
        job->is_variable[js_node_text(entry->a)->atom] = true;
}

static void literals_check_comparison(void *context, const js_node *subject, const js_node *word) {
    literals *job = context;
    if (literals_kind_of(job, subject) == SUBJECT_BUTTON)
        literals_require_button(job, word);
    else if (literals_kind_of(job, subject) == SUBJECT_POOL)
        literals_require_pool(job, word);
}

/* An event has `props` too, whose keys start with no capital. */
static void literals_check_key(void *context, const js_node *subject, const js_node *key) {
    static const char *const race_keys[] = {"phase", "seconds", "laps", "distance", NULL};
    literals *job = context;
    char first = js_name_of(js_node_text(key)).utf8[0];
    bool is_member = subject->kind == NODE_MEMBER;
    if (literals_kind_of(job, subject) == SUBJECT_VARS)
        literals_require_variable(job, key);
    else if (subject->kind == NODE_GETTER && strcmp(subject->value.native->name, "race") == 0)
        literals_require(job, key, "key of the race", literals_words, race_keys);
    else if (is_member && shapes_is(subject->b, "props") && first >= 'A' && first <= 'Z')
        literals_require(job, key, "component", literals_components, NULL);
    else if (is_member && shapes_names(subject->a, "props"))
        literals_require_prop(job, literals_component_of(job, subject->b), key);
}

static void literals_visit(void *job, const js_node *node) {
    if (node->kind == NODE_CALL)
        literals_check_call(job, node);
    else if (node->kind == NODE_ENTRY && shapes_is(node->a, "buttons"))
        literals_check_buttons(job, node->b);
    shapes_each_key_read(node, literals_check_key, job);
    shapes_each_comparison(node, literals_check_comparison, job);
}

bool literals_check(const camber_scene *scene, js_fault *fault) {
    size_t atoms = js_program_atom_count(scene->program) + 1;
    literals job = {scene, calloc(atoms, sizeof(bool)), calloc(atoms, 1), fault};
    bool has_memory = job.is_variable && job.aliases;
    if (has_memory) {
        shapes_walk(js_program_tree(scene->program)->b, literals_gather, &job);
        shapes_walk(js_program_tree(scene->program)->b, literals_visit, &job);
    }
    free(job.is_variable);
    free(job.aliases);
    return has_memory || error_no_memory(fault->error);
}
