/* The shapes in a script's tree that its checks look for. Each takes NULL for a node. */
#ifndef CORE_GAME_CHECK_SHAPES_H
#define CORE_GAME_CHECK_SHAPES_H

#include "core/language/syntax/tree.h"

/* Whether it is this text. */
bool shapes_is(const js_node *node, const char *text);

/* Whether it is a variable, of any scope. Its name is then `value.text`. */
bool shapes_is_variable(const js_node *node);

/* Whether it is `name`, `something.name` or that text. */
bool shapes_names(const js_node *node, const char *name);

/* Whether it calls the built-in function of that name. Its arguments are then the list `b`. */
bool shapes_calls(const js_node *node, const char *name);

/* The value that an object literal gives `key`, or NULL. */
const js_node *shapes_value_at(const js_node *object, const char *key);

/* The entries of an object literal or pattern whose keys are spelt out. */
#define EACH_KEY(entry, object)                                                                    \
    JS_EACH (entry,                                                                                \
             (object) && ((object)->kind == NODE_OBJECT || (object)->kind == NODE_OBJECT_PATTERN)  \
                 ? (object)->a                                                                     \
                 : NULL)                                                                           \
        if ((entry)->kind == NODE_ENTRY &&                                                         \
            js_node_text((entry)->a)) /* NOLINT(bugprone-macro-parentheses) */

/* Visits each node of a list, and then all that it holds. */
typedef void shapes_visitor(void *context, const js_node *node);
void shapes_walk(js_node *list, shapes_visitor *visit, void *context);

typedef void shapes_pair_visitor(void *context, const js_node *subject, const js_node *word);

/* If the node is a `===`, a `!==`, a `switch` or a `[…].includes(subject)`, visits each text that
 * it compares something with. */
void shapes_each_comparison(const js_node *node, shapes_pair_visitor *visit, void *context);

/* If the node is `subject.key`, or takes something apart, visits each key that it spells out. In
 * `{ a: { b } }` the subject of `b` is the text `a`. */
void shapes_each_key_read(const js_node *node, shapes_pair_visitor *visit, void *context);

#endif
