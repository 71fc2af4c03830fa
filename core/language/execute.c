/* Statements, scopes and calls. */
#include "core/language/access.h"
#include "core/language/collection.h"
#include "core/language/convert.h"
#include "core/language/interpreter.h"

/* How a statement ended. A failure goes up as a return does. */
typedef enum flow { FLOW_ON, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN } flow;

static flow execute(js_machine *m, const js_node *node);

/* ---- Scopes ---- */

js_value *js_take_slots(js_machine *m, uint32_t count) {
    if (count > (size_t)(m->stack + m->max_items / 2 - m->top))
        js_fail(m, "the calls in hand may have %u variables and arguments", m->max_items / 2);
    if (m->failed)
        return NULL;
    m->top += count;
    return m->top - count;
}

js_value js_make_closure(js_machine *m, const js_node *function) {
    if (!js_count_items(m, 1 + function->capture_count / 4))
        return JS_NOTHING;
    js_closure *closure =
        js_allocate(m, sizeof *closure + function->capture_count * sizeof(js_value *));
    js_value **box = closure->boxes;
    closure->function = function;
    for (const js_capture *capture = function->captures; capture; capture = capture->next)
        *box++ = capture->from_local ? m->frame[capture->from_slot].box
                                     : m->closure->boxes[capture->from_slot];
    return (js_value){JS_FUNCTION, .closure = closure};
}

static js_value *execute_slot(const js_machine *m, const js_variable *variable) {
    return variable->global ? &m->globals[variable->slot] : &m->frame[variable->slot];
}

static js_value execute_box(js_machine *m, js_value value) {
    js_value *box = js_count_items(m, 1) ? js_allocate(m, sizeof *box) : NULL;
    if (!box)
        return JS_NOTHING;
    *box = value;
    return (js_value){JS_BOX, .box = box};
}

/* Makes the scope's variables anew. Returns whether the machine may go on. */
static bool execute_enter(js_machine *m, const js_node *scope) {
    const js_value unset = {.type = JS_UNSET};
    bool hoists = false;
    for (const js_variable *own = scope->variables; own; own = own->next) {
        *execute_slot(m, own) = own->captured ? execute_box(m, unset) : unset;
        hoists |= own->hoisted != NULL;
    }
    for (const js_variable *own = scope->variables; hoists && own && !m->failed; own = own->next) {
        js_value *slot = execute_slot(m, own);
        if (own->hoisted)
            *(own->captured ? slot->box : slot) = js_make_closure(m, own->hoisted);
    }
    return !m->failed;
}

/* Each turn of a loop has variables of its own, for the closures that it makes. */
static void execute_renew(js_machine *m, const js_node *loop) {
    for (const js_variable *own = loop->variables; own && !m->failed; own = own->next)
        if (own->captured)
            m->frame[own->slot] = execute_box(m, *m->frame[own->slot].box);
}

/* ---- Statements ---- */

static bool execute_charge(js_machine *m, const js_node *node) {
    if (m->failed)
        return false;
    m->place = node->place;
    return js_spend(m, node->work);
}

static flow execute_list(js_machine *m, js_node *list) {
    JS_EACH (node, list) {
        flow ending = execute(m, node);
        if (ending != FLOW_ON)
            return ending;
    }
    return FLOW_ON;
}

/* Runs a loop's body. Returns whether the loop goes on, and otherwise leaves how it ends. */
static bool execute_turn(js_machine *m, const js_node *loop, flow *ending) {
    flow turn = execute(m, loop->d);
    *ending = turn == FLOW_RETURN ? FLOW_RETURN : FLOW_ON;
    return (turn == FLOW_ON || turn == FLOW_CONTINUE) && execute_charge(m, loop);
}

static flow execute_loop(js_machine *m, const js_node *loop) {
    flow ending = FLOW_ON;
    if (!execute_enter(m, loop) || (loop->a && execute(m, loop->a) != FLOW_ON))
        return FLOW_RETURN;
    execute_renew(m, loop);
    for (bool first = loop->kind == NODE_DO; !m->failed; first = false) {
        if (!(first || !loop->b || js_truthy(js_evaluate(m, loop->b))) ||
            !execute_turn(m, loop, &ending))
            break;
        execute_renew(m, loop);
        if (loop->c && !m->failed)
            js_evaluate(m, loop->c);
    }
    return ending;
}

static flow execute_for_of(js_machine *m, const js_node *loop) {
    if (!execute_enter(m, loop))
        return FLOW_RETURN;
    js_value subject = js_evaluate(m, loop->b), item;
    flow ending = FLOW_ON;
    if (loop->with_places && subject.type != JS_ARRAY)
        js_fail(m, "only an array has entries(), and this is %s", js_type_phrase(subject));
    for (uint32_t cursor = 0; js_next(m, subject, &cursor, &item) && execute_enter(m, loop);) {
        if (loop->with_places)
            item = js_of_array(js_array_make(m, (js_value[]){js_number(cursor - 1), item}, 2));
        js_bind(m, loop->a->a->b, item);
        if (!execute_turn(m, loop, &ending))
            break;
    }
    return ending;
}

static flow execute_switch(js_machine *m, const js_node *node) {
    js_value subject = js_evaluate(m, node->a);
    js_node *chosen = NULL;
    if (!execute_enter(m, node))
        return FLOW_RETURN;
    JS_EACH (one, node->b) {
        if (one->a && !js_equal(m, subject, js_evaluate(m, one->a)))
            continue;
        chosen = one;
        if (one->a)
            break;
    }
    JS_EACH (one, chosen) {
        flow ending = execute_list(m, one->b);
        if (ending != FLOW_ON)
            return ending == FLOW_BREAK ? FLOW_ON : ending;
    }
    return FLOW_ON;
}

static flow execute(js_machine *m, const js_node *node) {
    if (!execute_charge(m, node))
        return FLOW_RETURN;
    switch (node->kind) {
    case NODE_EXPRESSION:
        if (node->a)
            js_evaluate(m, node->a);
        return FLOW_ON;
    case NODE_DECLARE:
        JS_EACH (entry, node->a)
            js_bind_entry(m, entry, JS_NOTHING);
        return FLOW_ON;
    case NODE_BLOCK:
        return execute_enter(m, node) ? execute_list(m, node->a) : FLOW_RETURN;
    case NODE_IF:
        node = js_truthy(js_evaluate(m, node->a)) ? node->b : node->c;
        return node ? execute(m, node) : FLOW_ON;
    case NODE_FOR:
    case NODE_DO:
        return execute_loop(m, node);
    case NODE_FOR_OF:
        return execute_for_of(m, node);
    case NODE_SWITCH:
        return execute_switch(m, node);
    case NODE_BREAK:
        return FLOW_BREAK;
    case NODE_CONTINUE:
        return FLOW_CONTINUE;
    case NODE_RETURN:
        m->returned = node->a ? js_evaluate(m, node->a) : JS_NOTHING;
        return FLOW_RETURN;
    default:
        return FLOW_ON;
    }
}

/* ---- Calls ---- */

static void execute_bind_parameters(js_machine *m, js_value callee, const js_value *values,
                                    uint32_t count) {
    const js_node *function = callee.closure->function;
    if (function->c)
        js_bind(m, function->c, callee);
    JS_EACH (entry, function->a->a) {
        if (entry->kind == NODE_SPREAD)
            js_bind(m, entry->a, js_of_array(js_array_make(m, values, count)));
        else
            js_bind_entry(m, entry, count ? *values : JS_NOTHING);
        if (count) {
            values++;
            count--;
        }
    }
}

static js_value execute_closure(js_machine *m, js_value callee, const js_value *values,
                                uint32_t count) {
    const js_node *function = callee.closure->function;
    js_value *outer_frame = m->frame, *frame = js_take_slots(m, function->slot_count),
             result = JS_NOTHING;
    const js_closure *outer = m->closure;
    js_place place = m->place;
    if (m->depth + function->depth > JS_MAX_DEPTH)
        js_fail(m, "calls nest too deep here; does a function call itself without end?");
    if (!js_spend(m, function->work))
        return JS_NOTHING;
    m->depth += function->depth;
    m->frame = frame;
    m->closure = callee.closure;
    if (execute_enter(m, function))
        execute_bind_parameters(m, callee, values, count);
    if (execute(m, function->b) == FLOW_RETURN && !m->failed)
        result = m->returned;
    m->depth -= function->depth;
    m->top = frame;
    m->frame = outer_frame;
    m->closure = outer;
    m->place = m->failed ? m->place : place;
    return result;
}

js_value js_call(js_machine *m, js_value function, const js_value *values, uint32_t count) {
    if (!js_is_callable(function))
        return js_fail(m, "%s cannot be called", js_type_phrase(function));
    if (function.type == JS_FUNCTION)
        return execute_closure(m, function, values, count);
    js_arguments args = {.values = values, .count = count, .variant = function.native->variant};
    return js_spend(m, 1) ? function.native->call(m, &args) : JS_NOTHING;
}
