/* Expressions, and what they assign to. */
#include "core/language/access.h"
#include "core/language/collection.h"
#include "core/language/convert.h"
#include "core/language/interpreter.h"
#include "core/language/text.h"

#define SKIPPED ((js_value){.type = JS_SKIPPED})

/* Inlined, these would all take their room on the C stack at each level of an expression. */
#define APART __attribute__((noinline))

/* Says where a failure would be, unless there has been one. */
static inline js_machine *evaluate_at(js_machine *m, const js_node *node) {
    if (!m->failed)
        m->place = node->place;
    return m;
}

/* ---- Variables and members ---- */

static inline js_value *evaluate_slot(const js_machine *m, const js_node *name) {
    if (name->kind == NODE_CAPTURED)
        return m->closure->boxes[name->slot];
    js_value *slot = name->kind == NODE_LOCAL ? &m->frame[name->slot] : &m->globals[name->slot];
    return slot->type == JS_BOX ? slot->box : slot;
}

static APART js_value evaluate_too_early(js_machine *m, const js_node *name) {
    return js_fail(evaluate_at(m, name), "\"%s\" is used before its declaration",
                   js_name_of(name->value.text).utf8);
}

static inline js_value evaluate_variable(js_machine *m, const js_node *name) {
    js_value value = *evaluate_slot(m, name);
    return value.type == JS_UNSET ? evaluate_too_early(m, name) : value;
}

/* js_evaluate, with no call for the commonest nodes. */
static inline js_value evaluate(js_machine *m, const js_node *node) {
    return node->kind == NODE_CONSTANT ? node->value
           : node->kind <= NODE_GLOBAL ? evaluate_variable(m, node)
                                       : js_evaluate(m, node);
}

/* Something to assign to, whose object and key have been worked out. */
typedef struct reference {
    const js_node *node;
    js_value self, key;
} reference;

static reference evaluate_reference(js_machine *m, const js_node *node) {
    reference target = {.node = node};
    if (node->kind == NODE_MEMBER) {
        target.self = evaluate(m, node->a);
        target.key = evaluate(m, node->b);
    }
    return target;
}

static js_value evaluate_load(js_machine *m, const reference *target) {
    return target->node->kind == NODE_MEMBER
               ? js_get(evaluate_at(m, target->node), target->self, target->key)
               : evaluate_variable(m, target->node);
}

static void evaluate_store_variable(js_machine *m, const js_node *name, js_value value) {
    js_value *slot = evaluate_slot(m, name);
    if (slot->type == JS_UNSET && !name->declares)
        evaluate_too_early(m, name);
    else if (name->kind == NODE_CAPTURED && !js_may_change(m, slot))
        js_fail_frozen(evaluate_at(m, name));
    else
        *slot = value;
}

static void evaluate_store(js_machine *m, const reference *target, js_value value);

/* ---- Patterns ---- */

static void evaluate_store_entry(js_machine *m, const js_node *entry, const reference *target,
                                 js_value value) {
    evaluate_store(m, target,
                   entry->c && value.type == JS_UNDEFINED ? evaluate(m, entry->c) : value);
}

static void evaluate_array_pattern(js_machine *m, const js_node *pattern, js_value from) {
    uint32_t cursor = 0;
    js_value item;
    if (!pattern->a)
        js_next(evaluate_at(m, pattern), from, &cursor, &item);
    JS_EACH (entry, pattern->a) {
        const js_node *node = entry->kind == NODE_SPREAD ? entry->a : entry->b;
        reference target = node ? evaluate_reference(m, node) : (reference){0};
        js_array *rest = entry->kind == NODE_SPREAD ? js_array_make(m, NULL, 0) : NULL;
        while (js_next(evaluate_at(m, pattern), from, &cursor, &item) && rest)
            js_array_push(m, rest, item);
        if (node)
            evaluate_store_entry(m, entry, &target, rest ? js_of_array(rest) : item);
    }
}

/* The keys that have been taken stand on the stack. */
static js_value evaluate_object_rest(js_machine *m, js_value from, const js_value *keys) {
    js_object *rest = js_object_make(m);
    js_spread_into(m, rest, from);
    for (; keys < m->top; keys++)
        js_delete(m, js_of_object(rest), *keys);
    return js_of_object(rest);
}

static void evaluate_object_pattern(js_machine *m, const js_node *pattern, js_value from) {
    js_value *keys = m->top;
    if (js_is_nullish(from))
        js_fail(evaluate_at(m, pattern), "%s cannot be taken apart", js_type_phrase(from));
    JS_EACH (entry, pattern->a) {
        if (entry->kind == NODE_SPREAD) {
            js_bind(m, entry->a, evaluate_object_rest(evaluate_at(m, entry), from, keys));
            break;
        }
        js_value key = evaluate(m, entry->a), *kept = js_take_slots(m, 1);
        if (!kept)
            break;
        *kept = key;
        reference target = evaluate_reference(m, entry->b);
        evaluate_store_entry(m, entry, &target, js_get(evaluate_at(m, entry), from, key));
    }
    m->top = keys;
}

static void evaluate_store(js_machine *m, const reference *target, js_value value) {
    const js_node *node = target->node;
    if (m->failed)
        return;
    if (node->kind <= NODE_GLOBAL)
        evaluate_store_variable(m, node, value);
    else if (node->kind == NODE_MEMBER)
        js_set(evaluate_at(m, node), target->self, target->key, value);
    else if (node->kind == NODE_ARRAY_PATTERN)
        evaluate_array_pattern(m, node, value);
    else
        evaluate_object_pattern(m, node, value);
}

void js_bind(js_machine *m, const js_node *target, js_value value) {
    evaluate_store(m, &(reference){.node = target}, value);
}

void js_bind_entry(js_machine *m, const js_node *entry, js_value value) {
    evaluate_store_entry(m, entry, &(reference){.node = entry->b}, value);
}

/* ---- Changes ---- */

static APART js_value evaluate_assign(js_machine *m, const js_node *node) {
    reference target = evaluate_reference(m, node->a);
    js_value old = node->op ? evaluate_load(m, &target) : JS_NOTHING;
    if (node->op >= OP_AND && js_settles(node->op, old))
        return old;
    js_value value = evaluate(m, node->b);
    if (node->op && node->op < OP_AND)
        value = js_apply_binary(evaluate_at(m, node), node->op, old, value);
    evaluate_store(m, &target, value);
    return value;
}

static APART js_value evaluate_update(js_machine *m, const js_node *node) {
    reference target = evaluate_reference(m, node->a);
    double old = js_to_number(m, evaluate_load(m, &target));
    js_value value = js_number(node->op == OP_ADD ? old + 1 : old - 1);
    evaluate_store(m, &target, value);
    return node->postfix ? js_number(old) : value;
}

static APART js_value evaluate_delete(js_machine *m, const js_node *node) {
    reference target = evaluate_reference(m, node->a);
    js_delete(evaluate_at(m, node), target.self, target.key);
    return js_bool(true);
}

/* ---- Literals ---- */

static void evaluate_push(js_machine *m, js_value value) {
    js_value *slot = js_take_slots(m, 1);
    if (slot)
        *slot = value;
}

/* Leaves the values on the stack, and returns where they begin. */
static js_value *evaluate_items(js_machine *m, js_node *list) {
    js_value *first = m->top;
    JS_EACH (node, list) {
        js_value value = evaluate(m, node->kind == NODE_SPREAD ? node->a : node), item;
        if (node->kind != NODE_SPREAD)
            evaluate_push(m, value);
        else
            for (uint32_t cursor = 0; js_next(evaluate_at(m, node), value, &cursor, &item);)
                evaluate_push(m, item);
    }
    return first;
}

static APART js_value evaluate_array(js_machine *m, const js_node *node) {
    js_value *items = evaluate_items(m, node->a);
    js_array *array = js_array_make(evaluate_at(m, node), items, (double)(m->top - items));
    m->top = items;
    return js_of_array(array);
}

static APART js_value evaluate_template(js_machine *m, const js_node *node) {
    js_value *parts = m->top;
    JS_EACH (part, node->a) {
        js_value value = evaluate(m, part);
        evaluate_push(m, js_of_text(js_to_text(evaluate_at(m, part), value)));
    }
    const js_text *whole = js_text_join(m, parts, (uint32_t)(m->top - parts), NULL);
    m->top = parts;
    return js_of_text(whole);
}

static APART js_value evaluate_object(js_machine *m, const js_node *node) {
    js_object *object = js_object_make(evaluate_at(m, node));
    JS_EACH (entry, node->a) {
        js_value first = evaluate(m, entry->a);
        if (entry->kind == NODE_SPREAD) {
            js_spread_into(evaluate_at(m, entry), object, first);
            continue;
        }
        js_value value = evaluate(m, entry->b);
        js_set(evaluate_at(m, entry), js_of_object(object), first, value);
    }
    return js_of_object(object);
}

/* ---- Chains of members and calls ---- */

static inline bool evaluate_skips(const js_node *link, js_value left) {
    return left.type == JS_SKIPPED || (link->optional && js_is_nullish(left));
}

static js_value evaluate_member_of(js_machine *m, const js_node *node, js_value self) {
    if (evaluate_skips(node, self))
        return SKIPPED;
    js_value key = evaluate(m, node->b);
    return js_get(evaluate_at(m, node), self, key);
}

static const js_native *evaluate_method(const js_method *method, js_value self) {
    return self.type == JS_ARRAY    ? method->of_array
           : self.type == JS_TEXT   ? method->of_text
           : self.type == JS_NUMBER ? method->of_number
                                    : NULL;
}

static APART js_value evaluate_call(js_machine *m, const js_node *node) {
    bool of_member = node->a->kind == NODE_MEMBER;
    js_value self = evaluate(m, of_member ? node->a->a : node->a);
    const js_native *method = evaluate_method(&node->method, self);
    js_value callee = of_member && !method ? evaluate_member_of(m, node->a, self) : self;
    if (evaluate_skips(node, callee))
        return SKIPPED;
    js_value *values = evaluate_items(m, node->b), result = JS_NOTHING;
    uint32_t count = (uint32_t)(m->top - values);
    if (!method)
        result = js_call(evaluate_at(m, node), callee, values, count);
    else if (!m->failed)
        result = method->call(evaluate_at(m, node),
                              &(js_arguments){self, values, count, method->variant});
    m->top = values;
    return result;
}

static APART js_value evaluate_binary(js_machine *m, const js_node *node) {
    js_value first = evaluate(m, node->a);
    js_value second = evaluate(m, node->b);
    return js_apply_binary(evaluate_at(m, node), node->op, first, second);
}

js_value js_evaluate(js_machine *m, const js_node *node) {
    js_value first;
    switch (node->kind) {
    case NODE_GETTER:
        return node->value.native->get(evaluate_at(m, node),
                                       &(js_arguments){.variant = node->value.native->variant});
    case NODE_TEMPLATE:
        return evaluate_template(m, node);
    case NODE_ARRAY:
        return evaluate_array(m, node);
    case NODE_OBJECT:
        return evaluate_object(m, node);
    case NODE_FUNCTION:
        return js_make_closure(evaluate_at(m, node), node);
    case NODE_MEMBER:
        return evaluate_member_of(m, node, evaluate(m, node->a));
    case NODE_CALL:
        return evaluate_call(m, node);
    case NODE_CHAIN:
        first = evaluate(m, node->a);
        return first.type == JS_SKIPPED ? JS_NOTHING : first;
    case NODE_UNARY:
        first = evaluate(m, node->a);
        return js_apply_unary(evaluate_at(m, node), node->op, first);
    case NODE_BINARY:
        return evaluate_binary(m, node);
    case NODE_LOGICAL:
        first = evaluate(m, node->a);
        return js_settles(node->op, first) ? first : evaluate(m, node->b);
    case NODE_CHOICE:
        return evaluate(m, js_truthy(evaluate(m, node->a)) ? node->b : node->c);
    case NODE_ASSIGN:
        return evaluate_assign(m, node);
    case NODE_UPDATE:
        return evaluate_update(m, node);
    case NODE_DELETE:
        return evaluate_delete(m, node);
    default:
        return node->kind == NODE_CONSTANT ? node->value : evaluate_variable(m, node);
    }
}
