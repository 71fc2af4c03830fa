/* Reading and writing what any value holds, by key or one item after another. */
#ifndef CORE_LANGUAGE_ACCESS_H
#define CORE_LANGUAGE_ACCESS_H

#include "core/language/machine.h"

/* Where JavaScript would give something that a prototype has, this fails. */
js_value js_get(js_machine *m, js_value self, js_value key);
void js_set(js_machine *m, js_value self, js_value key, js_value value);
void js_delete(js_machine *m, js_value self, js_value key);
bool js_has(js_machine *m, js_value self, js_value key, bool own_only);

/* An object with the value's own properties, which may be the value itself. NULL on failure. */
js_object *js_own_properties(js_machine *m, js_value value);

/* Copies them into `to`, as `...` does. */
void js_spread_into(js_machine *m, js_object *to, js_value from);

/* Takes the next item of an array, or character of a text. Start `*cursor` at 0. */
bool js_next(js_machine *m, js_value self, uint32_t *cursor, js_value *item);

/* The entry of the table that is called `name`, or NULL. */
const js_native *js_native_find(const js_native *table, const js_text *name);

#endif
