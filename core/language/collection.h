/* A script's arrays and objects. */
#ifndef CORE_LANGUAGE_COLLECTION_H
#define CORE_LANGUAGE_COLLECTION_H

#include "core/language/machine.h"

/* A copy of `items`, which may be NULL for as many undefined. */
js_array *js_array_make(js_machine *m, const js_value *items, double count);

/* Each of these that changes something takes NULL for it. */
void js_array_push(js_machine *m, js_array *array, js_value item);

/* Puts `count` items in place of `removed` at `at`. They must not lie in the array. */
void js_array_splice(js_machine *m, js_array *array, uint32_t at, uint32_t removed,
                     const js_value *items, uint32_t count);

/* Call the first before changing the items, and the second after. */
bool js_array_may_change(js_machine *m, const js_array *array, bool in_length);
void js_array_changed(js_machine *m, js_array *array);

js_object *js_object_make(js_machine *m);
js_property *js_object_find(js_machine *m, const js_object *object, const js_text *key);
void js_object_set(js_machine *m, js_object *object, const js_text *key, js_value value);
void js_object_put(js_machine *m, js_object *object, const char *key, js_value value);
void js_object_remove(js_machine *m, js_object *object, const js_text *key);

/* Fails because of an attempt to change what the top level made. */
void js_fail_frozen(js_machine *m);

#endif
