#include "core/game/literals.h"

#include "core/command/command.h"
#include "core/language/text.h"

#include <stdlib.h>

typedef struct literals {
    const camber_scene *scene;
    bool *is_variable; /* by atom */
    bool gathering;    /* the variables of the entities that the script adds */
    bool failed;
    camber_error *error;
} literals;

/* Offers each name of one kind. */
typedef void literals_names(const literals *job, const void *context, text_guess *guess);

static void literals_require(literals *job, const js_node *node, const char *what,
                             literals_names *names, const void *context) {
    if (!js_node_text(node) || job->failed || job->gathering)
        return;
    js_name wanted = js_name_of(js_node_text(node));
    text_guess guess = {.wanted = wanted.utf8};
    names(job, context, &guess);
    if (guess.exact)
        return;
    job->failed = true;
    names(job, context, &guess);
    error_set(job->error, CAMBER_INVALID, "line %u, column %u: no %s is called \"%s\"; %s%s%s",
              node->place.line, node->place.column, what, wanted.utf8,
              guess.best ? "the nearest known name is \"" : "the scene has none",
              guess.best ? guess.best : "", guess.best ? "\"" : "");
}

/* ---- The names ---- */

/* Guessing is slow, so it waits until the name is known to be wrong. */
static void literals_offer(const literals *job, text_guess *guess, const char *name) {
    if (job->failed)
        text_guess_offer(guess, name);
    else
        guess->exact |= strcmp(guess->wanted, name) == 0;
}

static void literals_commands(const literals *job, const void *context, text_guess *guess) {
    (void)context;
    for (const command_type *type = command_types; type->name; type++)
        if (IN_RULES(type, job->scene->rules))
            literals_offer(job, guess, type->name);
}

static void literals_fields(const literals *job, const void *table, text_guess *guess) {
    FIELD_EACH (row, (const field_table *)table, job->scene->rules)
        literals_offer(job, guess, row->name);
}

static void literals_buttons(const literals *job, const void *context, text_guess *guess) {
    (void)context;
    CAMBER_EACH (name, camber_scene_buttons(job->scene))
        literals_offer(job, guess, camber_text(name.value));
}

static void literals_pools(const literals *job, const void *context, text_guess *guess) {
    (void)context;
    for (uint32_t i = 0; i < job->scene->entity_count && !guess->exact; i++)
        if (entity_has(job->scene->entities[i], PART_POOL))
            literals_offer(job, guess,
                           ((pool *)entity_part(job->scene->entities[i], PART_POOL))->name);
}

static void literals_variables(const literals *job, const void *context, text_guess *guess) {
    (void)context;
    for (uint32_t i = 0; i < job->scene->entity_count && !guess->exact; i++)
        CAMBER_EACH (item, entity_vars(job->scene->entities[i]))
            literals_offer(job, guess, item.key);
}

static void literals_require_variable(literals *job, const js_node *key) {
    if (!js_node_text(key) || job->is_variable[js_node_text(key)->atom])
        return;
    literals_require(job, key, "variable", literals_variables, NULL);
    job->is_variable[js_node_text(key)->atom] = !job->gathering;
}

/* ---- Where they stand ---- */

static bool literals_is(const js_node *node, const char *text) {
    return js_node_text(node) && js_text_is(js_node_text(node), text);
}

/* Whether the node is `name` or `something.name`. */
static bool literals_names_it(const js_node *node, const char *name) {
    node = node && node->kind == NODE_CHAIN ? node->a : node;
    if (node && node->kind >= NODE_LOCAL && node->kind <= NODE_GLOBAL)
        return js_text_is(node->value.text, name);
    return node && node->kind == NODE_MEMBER && literals_is(node->b, name);
}

/* The value that an object literal gives `key`, or NULL. */
static const js_node *literals_value_at(const js_node *object, const char *key) {
    JS_EACH (entry, object && object->kind == NODE_OBJECT ? object->a : NULL)
        if (entry->kind == NODE_ENTRY && literals_is(entry->a, key))
            return entry->b;
    return NULL;
}

#define EACH_KEY(entry, object)                                                                    \
    JS_EACH (entry,                                                                                \
             (object) && ((object)->kind == NODE_OBJECT || (object)->kind == NODE_OBJECT_PATTERN)  \
                 ? (object)->a                                                                     \
                 : NULL)                                                                           \
        if ((entry)->kind == NODE_ENTRY &&                                                         \
            js_node_text((entry)->a)) /* NOLINT(bugprone-macro-parentheses) */

/* A button or a pool, as a text that `subject` is compared with. */
static void literals_check_against(literals *job, const js_node *subject, const js_node *text) {
    if (literals_names_it(subject, "button"))
        literals_require(job, text, "button", literals_buttons, NULL);
    else if (literals_names_it(subject, "pool"))
        literals_require(job, text, "pool", literals_pools, NULL);
}

static void literals_check_buttons(literals *job, const js_node *node) {
    if (node->kind == NODE_CHOICE) {
        literals_check_buttons(job, node->b);
        literals_check_buttons(job, node->c);
    }
    JS_EACH (item, node->kind == NODE_ARRAY ? node->a : NULL)
        literals_require(job, item, "button", literals_buttons, NULL);
}

static void literals_check_command(literals *job, const js_node *name) {
    literals_require(job, name, "command", literals_commands, NULL);
    const command_type *type = command_types;
    while (type->name && !(IN_RULES(type, job->scene->rules) && literals_is(name, type->name)))
        type++;
    const js_node *given = type->name ? name->next : NULL;
    literals_require(job, literals_value_at(given, "pool"), "pool", literals_pools, NULL);
    EACH_KEY (entry, given)
        if (!type->arguments.open)
            literals_require(job, entry->a, "argument of this command", literals_fields,
                             &type->arguments);
    const js_text *part = js_node_text(literals_value_at(given, "component"));
    int id = part ? component_find(js_name_of(part).utf8, job->scene->rules) : -1;
    const js_node *props = id >= 0 ? literals_value_at(given, "props") : NULL;
    EACH_KEY (entry, props) {
        if (id == PART_VARS)
            literals_require_variable(job, entry->a);
        else
            literals_require(job, entry->a, "prop of this component", literals_fields,
                             components[id].props);
    }
}

static void literals_check_call(literals *job, const js_node *call) {
    const js_node *callee = call->a;
    if (!call->b)
        return;
    if (callee->kind == NODE_CONSTANT && callee->value.type == JS_NATIVE &&
        strcmp(callee->value.native->name, "command") == 0)
        literals_check_command(job, call->b);
    else if (callee->kind == NODE_MEMBER && literals_names_it(callee->a, "buttons") &&
             call->method.of_array &&
             (literals_is(callee->b, "includes") || literals_is(callee->b, "push") ||
              literals_is(callee->b, "indexOf")))
        literals_require(job, call->b, "button", literals_buttons, NULL);
}

static void literals_check_entry(literals *job, const js_node *entry) {
    bool takes_vars = literals_is(entry->a, "vars") || literals_names_it(entry->c, "vars");
    EACH_KEY (inner, entry->b) {
        if (literals_is(entry->a, "Vars"))
            job->is_variable[js_node_text(inner->a)->atom] = true;
        else if (takes_vars && entry->b->kind == NODE_OBJECT_PATTERN)
            literals_require_variable(job, inner->a);
    }
    if (literals_is(entry->a, "buttons"))
        literals_check_buttons(job, entry->b);
}

static void literals_walk(literals *job, js_node *list) {
    JS_EACH (node, list) {
        if (node->kind == NODE_CALL) {
            literals_check_call(job, node);
        } else if (node->kind == NODE_ENTRY) {
            literals_check_entry(job, node);
        } else if (node->kind == NODE_MEMBER && literals_names_it(node->a, "vars")) {
            literals_require_variable(job, node->b);
        } else if (node->kind == NODE_BINARY && (node->op == OP_EQUAL || node->op == OP_UNEQUAL)) {
            literals_check_against(job, node->a, node->b);
            literals_check_against(job, node->b, node->a);
        } else if (node->kind == NODE_SWITCH) {
            JS_EACH (one, node->b)
                literals_check_against(job, node->a, one->a);
        }
        literals_walk(job, node->a);
        literals_walk(job, node->b);
        literals_walk(job, node->c);
        literals_walk(job, node->d);
    }
}

bool literals_check(const camber_scene *scene, camber_error *error) {
    literals job = {.scene = scene,
                    .is_variable = calloc(js_program_atom_count(scene->program) + 1, 1),
                    .gathering = true,
                    .error = error};
    if (!job.is_variable)
        return error_no_memory(error);
    literals_walk(&job, js_program_tree(scene->program)->b);
    job.gathering = false;
    literals_walk(&job, js_program_tree(scene->program)->b);
    free(job.is_variable);
    return !job.failed;
}
