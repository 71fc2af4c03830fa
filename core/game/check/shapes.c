#include "core/game/check/shapes.h"

#include "core/language/text.h"

bool shapes_is(const js_node *node, const char *text) {
    return js_node_text(node) && js_text_is(js_node_text(node), text);
}

bool shapes_is_variable(const js_node *node) {
    return node && node->kind >= NODE_NAME && node->kind <= NODE_GLOBAL;
}

bool shapes_names(const js_node *node, const char *name) {
    node = node && node->kind == NODE_CHAIN ? node->a : node;
    if (shapes_is_variable(node))
        return js_text_is(node->value.text, name);
    return shapes_is(node && node->kind == NODE_MEMBER ? node->b : node, name);
}

bool shapes_calls(const js_node *node, const char *name) {
    return node && node->kind == NODE_CALL && node->a->kind == NODE_CONSTANT &&
           node->a->value.type == JS_NATIVE && strcmp(node->a->value.native->name, name) == 0;
}

const js_node *shapes_value_at(const js_node *object, const char *key) {
    JS_EACH (entry, object && object->kind == NODE_OBJECT ? object->a : NULL)
        if (entry->kind == NODE_ENTRY && shapes_is(entry->a, key))
            return entry->b;
    return NULL;
}

void shapes_walk(js_node *list, shapes_visitor *visit, void *context) {
    JS_EACH (node, list) {
        visit(context, node);
        shapes_walk(node->a, visit, context);
        shapes_walk(node->b, visit, context);
        shapes_walk(node->c, visit, context);
        shapes_walk(node->d, visit, context);
    }
}

static void shapes_visit_pair(const js_node *subject, const js_node *word,
                              shapes_pair_visitor *visit, void *context) {
    if (subject && js_node_text(word))
        visit(context, subject->kind == NODE_CHAIN ? subject->a : subject, word);
}

void shapes_each_comparison(const js_node *node, shapes_pair_visitor *visit, void *context) {
    if (node->kind == NODE_BINARY && (node->op == OP_EQUAL || node->op == OP_UNEQUAL)) {
        if (!js_node_text(node->a))
            shapes_visit_pair(node->a, node->b, visit, context);
        else if (!js_node_text(node->b))
            shapes_visit_pair(node->b, node->a, visit, context);
    } else if (node->kind == NODE_SWITCH) {
        JS_EACH (one, node->b)
            shapes_visit_pair(node->a, one->a, visit, context);
    } else if (node->kind == NODE_CALL && node->a->kind == NODE_MEMBER &&
               shapes_is(node->a->b, "includes") && node->a->a->kind == NODE_ARRAY) {
        JS_EACH (item, node->a->a->a)
            shapes_visit_pair(node->b, item, visit, context);
    }
}

void shapes_each_key_read(const js_node *node, shapes_pair_visitor *visit, void *context) {
    if (node->kind == NODE_MEMBER && !js_node_text(node->a))
        shapes_visit_pair(node->a, node->b, visit, context);
    if (node->kind != NODE_ENTRY || !node->b || node->b->kind != NODE_OBJECT_PATTERN)
        return;
    EACH_KEY (entry, node->b)
        shapes_visit_pair(node->a ? node->a : node->c, entry->a, visit, context);
}
