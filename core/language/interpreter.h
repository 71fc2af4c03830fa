/* The two halves of the interpreter, which walks the tree. */
#ifndef CORE_LANGUAGE_INTERPRETER_H
#define CORE_LANGUAGE_INTERPRETER_H

#include "core/language/syntax/tree.h"

/* ---- evaluate.c ---- */

js_value js_evaluate(js_machine *m, const js_node *node);

/* Assigns to a name, a member or a pattern. */
void js_bind(js_machine *m, const js_node *target, js_value value);

/* Binds an entry's target to `value`, or to its default in place of undefined. */
void js_bind_entry(js_machine *m, const js_node *entry, js_value value);

/* ---- execute.c ---- */

js_value js_make_closure(js_machine *m, const js_node *function);

/* Takes `count` slots of the stack, or returns NULL. Set `m->top` back to give them up. */
js_value *js_take_slots(js_machine *m, uint32_t count);

#endif
