/* Finds what each name stands for, gives variables their slots, and refuses what no run could do.
 */
#include "core/data/hint.h"
#include "core/language/access.h"
#include "core/language/library/library.h"
#include "core/language/syntax/compiler.h"
#include "core/language/text.h"

enum { MAX_CAPTURES = 250, MAX_ALL_CAPTURES = 65536 };

/* A function that is being resolved. */
typedef struct resolve_frame {
    js_node *function;
    struct resolve_frame *outer;
    uint32_t depth; /* at which it began */
} resolve_frame;

typedef struct resolver {
    js_compiler *compiler;
    const js_host *host;
    js_fault *fault;
    const js_node *top;    /* the block of the top level */
    js_variable **visible; /* by atom */
    bool *is_key;          /* by atom: the script gives some object a property of that name */
    resolve_frame *frame;
    uint32_t depth, global_count, capture_count;
} resolver;

static void resolve_node(resolver *r, js_node *node);

/* ---- Scopes ---- */

static void resolve_declare_name(resolver *r, js_node *scope, const js_node *name, bool constant,
                                 const js_node *hoisted) {
    js_node *function = r->frame->function;
    js_variable **visible = &r->visible[name->value.text->atom];
    if (*visible &&
        ((*visible)->scope == scope || ((*visible)->scope == function && function->b == scope)))
        js_fault_note(r->fault, name->place, "\"%s\" is declared twice",
                      js_name_of(name->value.text).utf8);
    js_variable *variable = compiler_allocate(r->compiler, sizeof *variable);
    if (!variable)
        return;
    *variable = (js_variable){.name = name->value.text,
                              .scope = scope,
                              .function = function,
                              .hoisted = hoisted,
                              .slot = scope == r->top ? r->global_count++ : function->slot_count++,
                              .constant = constant,
                              .global = scope == r->top,
                              .next = scope->variables,
                              .shadowed = *visible};
    *visible = scope->variables = variable;
    scope->work++;
}

static void resolve_declare_target(resolver *r, js_node *scope, const js_node *target,
                                   bool constant) {
    if (target && target->kind == NODE_NAME)
        resolve_declare_name(r, scope, target, constant, NULL);
    else if (target)
        JS_EACH (entry, target->a)
            resolve_declare_target(r, scope, entry->kind == NODE_SPREAD ? entry->a : entry->b,
                                   constant);
}

static void resolve_declare_all(resolver *r, js_node *scope, js_node *statements) {
    JS_EACH (node, statements) {
        if (node->kind == NODE_DECLARE && !node->constant && scope == r->top)
            js_fault_note(
                r->fault, node->place,
                "the top level has no \"let\"; keep what changes in Vars, or write \"const\"");
        if (node->kind == NODE_DECLARE)
            resolve_declare_target(r, scope, node, node->constant);
        else if (node->kind == NODE_HOISTED)
            resolve_declare_name(r, scope, node->a, true, node->b);
        else if (node->kind == NODE_CASE)
            resolve_declare_all(r, scope, node->b);
    }
}

static void resolve_leave(resolver *r, const js_node *scope) {
    for (const js_variable *variable = scope->variables; variable; variable = variable->next)
        r->visible[variable->name->atom] = variable->shadowed;
}

/* ---- Names ---- */

/* The variable's place among those that the function captures. */
static uint32_t resolve_capture(resolver *r, const resolve_frame *frame, const js_node *name,
                                const js_variable *variable) {
    uint32_t slot = 0;
    js_capture **link = &frame->function->captures;
    for (; *link; link = &(*link)->next, slot++)
        if ((*link)->variable == variable)
            return slot;
    if (slot == MAX_CAPTURES || ++r->capture_count > MAX_ALL_CAPTURES)
        compiler_fail(r->compiler, name->place,
                      "too many variables are shared with inner functions");
    js_capture *capture = *link = compiler_allocate(r->compiler, sizeof *capture);
    if (!capture)
        return 0;
    capture->variable = variable;
    capture->from_local = frame->outer->function == variable->function;
    capture->from_slot =
        capture->from_local ? variable->slot : resolve_capture(r, frame->outer, name, variable);
    return frame->function->capture_count++;
}

static void resolve_offer_all(hint *names, const js_native *table) {
    for (; table->name; table++)
        hint_offer(names, table->name);
}

static void resolve_refuse_name(resolver *r, const js_node *node) {
    js_name wanted = js_name_of(node->value.text);
    const char *advice = js_library_advice(wanted.utf8);
    if (advice)
        js_fault_note(r->fault, node->place, "a script has no \"%s\"; %s", wanted.utf8, advice);
    if (!js_fault_would_keep(r->fault, node->place))
        return;
    hint names = {.wanted = wanted.utf8};
    for (uint32_t atom = 1; atom <= r->compiler->atom_count; atom++)
        if (r->visible[atom])
            hint_offer(&names, js_name_of(r->visible[atom]->name).utf8);
    resolve_offer_all(&names, r->host->globals);
    resolve_offer_all(&names, js_globals);
    js_fault_note(r->fault, node->place, "nothing here is called \"%s\"; %s", wanted.utf8,
                  hint_is_slip(&names) ? hint_text(&names) : "declare it, or make it a parameter");
}

static void resolve_as_native(js_node *node, const js_native *native) {
    *node = (js_node){.kind = native->get ? NODE_GETTER : NODE_CONSTANT,
                      .place = node->place,
                      .next = node->next,
                      .value = native->get ? (js_value){JS_NATIVE, .native = native}
                                           : js_of_native(native)};
}

static void resolve_name(resolver *r, js_node *node) {
    js_variable *variable = r->visible[node->value.text->atom];
    if (!variable) {
        const js_native *native = js_native_find(r->host->globals, node->value.text);
        native = native ? native : js_native_find(js_globals, node->value.text);
        if (native)
            resolve_as_native(node, native);
        else
            resolve_refuse_name(r, node);
    } else if (variable->global || variable->function == r->frame->function) {
        node->kind = variable->global ? NODE_GLOBAL : NODE_LOCAL;
        node->slot = variable->slot;
    } else {
        variable->captured = true;
        node->kind = NODE_CAPTURED;
        node->slot = resolve_capture(r, r->frame, node, variable);
    }
}

/* What is assigned to, before it is resolved. */
static void resolve_check_target(resolver *r, js_node *target) {
    if (!target)
        return;
    target->changed = target->kind == NODE_MEMBER;
    if (target->changed)
        return;
    if (target->kind != NODE_NAME) {
        JS_EACH (entry, target->a)
            resolve_check_target(r, entry->kind == NODE_SPREAD ? entry->a : entry->b);
        return;
    }
    const js_variable *variable = r->visible[target->value.text->atom];
    if (!variable || variable->constant)
        js_fault_note(r->fault, target->place, "\"%s\" cannot be assigned to; %s",
                      js_name_of(target->value.text).utf8,
                      variable && variable->global ? "keep what changes in Vars"
                                                   : "declare it with \"let\"");
}

/* ---- Members and calls ---- */

/* `Math.floor` is known at once, and so is a name that `Math` lacks. */
static void resolve_member(resolver *r, js_node *node) {
    const js_text *key = js_node_text(node->b);
    if (node->a->kind != NODE_CONSTANT || node->a->value.type != JS_NATIVE || !key)
        return;
    const js_native *space = node->a->value.native, *member = js_native_find(space->members, key);
    js_name wanted = js_name_of(key);
    if (member && !node->changed) {
        resolve_as_native(node, member);
    } else if (node->changed || !space->members) {
        js_fault_note(r->fault, node->place, "%s.%s cannot be %s", space->name, wanted.utf8,
                      node->changed ? "changed" : "used");
    } else if (js_fault_would_keep(r->fault, node->place)) {
        hint names = {.wanted = wanted.utf8};
        resolve_offer_all(&names, space->members);
        js_fault_note(r->fault, node->place, "a script has no %s.%s; %s", space->name, wanted.utf8,
                      hint_text(&names));
    }
}

static void resolve_call(resolver *r, js_node *node) {
    const js_node *callee = node->a;
    if (callee->kind == NODE_CONSTANT && callee->value.type == JS_NATIVE &&
        !js_is_callable(callee->value))
        js_fault_note(r->fault, node->place, "%s cannot be called; %s", callee->value.native->name,
                      strcmp(callee->value.native->name, "Array")
                          ? "call one of its members"
                          : "use Array.from({ length: n }, …)");
    const js_text *key = callee->kind == NODE_MEMBER ? js_node_text(callee->b) : NULL;
    if (!key)
        return;
    js_method *method = &node->method;
    *method =
        (js_method){js_native_find(js_array_methods, key), js_native_find(js_text_methods, key),
                    js_native_find(js_number_methods, key)};
    if (method->of_array || method->of_text || method->of_number || r->is_key[key->atom] ||
        node->optional || !js_fault_would_keep(r->fault, callee->place))
        return;
    js_name wanted = js_name_of(key);
    hint names = {.wanted = wanted.utf8};
    resolve_offer_all(&names, js_array_methods);
    resolve_offer_all(&names, js_text_methods);
    resolve_offer_all(&names, js_number_methods);
    for (uint32_t atom = 1; atom <= r->compiler->atom_count; atom++)
        if (r->is_key[atom])
            hint_offer(&names, js_name_of(r->compiler->atoms[atom - 1]).utf8);
    js_fault_note(r->fault, callee->place, "a script has no method \"%s\"; %s", wanted.utf8,
                  hint_text(&names));
}

/* An iterator is no value of a script, so `entries()` is part of the loop that goes through it. */
static void resolve_entries(js_node *loop) {
    const js_node *call = loop->b;
    if (call->kind != NODE_CALL || call->b || call->a->kind != NODE_MEMBER ||
        !js_node_text(call->a->b) || !js_text_is(js_node_text(call->a->b), "entries"))
        return;
    loop->with_places = true;
    loop->b = call->a->a;
}

/* ---- The walk ---- */

static void resolve_list(resolver *r, js_node *list) {
    JS_EACH (node, list)
        resolve_node(r, node);
}

static void resolve_children(resolver *r, js_node *node) {
    resolve_list(r, node->a);
    resolve_list(r, node->b);
    resolve_list(r, node->c);
    resolve_list(r, node->d);
}

static void resolve_function(resolver *r, js_node *function) {
    resolve_frame frame = {function, r->frame, r->depth};
    r->frame = &frame;
    if (function->c)
        resolve_declare_name(r, function, function->c, true, NULL);
    resolve_declare_target(r, function, function->a, false);
    resolve_children(r, function);
    resolve_leave(r, function);
    r->frame = frame.outer;
}

static void resolve_scope(resolver *r, js_node *node) {
    if (node->kind == NODE_FOR_OF)
        resolve_entries(node);
    if (node->kind == NODE_SWITCH) {
        resolve_node(r, node->a);
        resolve_declare_all(r, node, node->b);
        resolve_list(r, node->b);
    } else {
        resolve_declare_all(r, node, node->a);
        resolve_children(r, node);
    }
    resolve_leave(r, node);
}

static void resolve_by_kind(resolver *r, js_node *node) {
    switch (node->kind) {
    case NODE_NAME:
        resolve_name(r, node);
        break;
    case NODE_FUNCTION:
        resolve_function(r, node);
        break;
    case NODE_BLOCK:
    case NODE_FOR:
    case NODE_FOR_OF:
    case NODE_SWITCH:
        resolve_scope(r, node);
        break;
    case NODE_ASSIGN:
    case NODE_UPDATE:
    case NODE_DELETE:
        resolve_check_target(r, node->a);
        resolve_children(r, node);
        break;
    default:
        resolve_children(r, node);
        if (node->kind == NODE_MEMBER)
            resolve_member(r, node);
        else if (node->kind == NODE_CALL)
            resolve_call(r, node);
    }
}

static void resolve_node(resolver *r, js_node *node) {
    if (++r->depth > JS_MAX_NESTING)
        compiler_fail(r->compiler, node->place, "a script may nest %d deep", JS_MAX_NESTING);
    if (r->depth - r->frame->depth > r->frame->function->depth)
        r->frame->function->depth = r->depth - r->frame->depth;
    if (!r->compiler->failed)
        resolve_by_kind(r, node);
    r->depth--;
}

/* A word that is written anywhere but as `.word(` may be a key. */
static void resolve_find_keys(resolver *r) {
    const js_token *first = (const js_token *)(const void *)r->compiler->tokens.data;
    for (const js_token *token = first; token->kind != TOKEN_END; token++) {
        bool is_called = token > first && token[-1].kind == TOKEN_SIGN && token[-1].size < 3 &&
                         token[-1].at[token[-1].size - 1] == '.' && *token[1].at == '(';
        if (token->value.type == JS_TEXT && !is_called)
            r->is_key[token->value.text->atom] = true;
    }
}

uint32_t resolve_program(js_compiler *c, js_node *program, const js_host *host, js_fault *fault) {
    resolver r = {.compiler = c, .host = host, .fault = fault, .top = program->b, .depth = 1};
    r.visible = compiler_allocate(c, (c->atom_count + 1) * sizeof(js_variable *));
    r.is_key = compiler_allocate(c, c->atom_count + 1);
    if (c->failed)
        return 0;
    resolve_find_keys(&r);
    resolve_function(&r, program);
    return r.global_count;
}
