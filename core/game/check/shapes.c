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
    return node && node->kind == NODE_MEMBER && shapes_is(node->b, name);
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

void shapes_compared_with(const js_node *node, const char *name, shapes_visitor *visit,
                          void *context) {
    if (node->kind == NODE_BINARY && (node->op == OP_EQUAL || node->op == OP_UNEQUAL)) {
        if (shapes_names(node->a, name))
            visit(context, node->b);
        else if (shapes_names(node->b, name))
            visit(context, node->a);
    } else if (node->kind == NODE_SWITCH && shapes_names(node->a, name)) {
        JS_EACH (one, node->b)
            visit(context, one->a);
    }
}

void shapes_keys_of(const js_node *node, const char *name, shapes_visitor *visit, void *context) {
    if (node->kind == NODE_MEMBER && shapes_names(node->a, name))
        visit(context, node->b);
    if (node->kind != NODE_ENTRY || !node->b || node->b->kind != NODE_OBJECT_PATTERN ||
        !(shapes_is(node->a, name) || shapes_names(node->c, name)))
        return;
    EACH_KEY (entry, node->b)
        visit(context, entry->a);
}
