/* An entity's `vars`, as a script reads and assigns them. */
#ifndef CORE_GAME_VARS_OBJECT_H
#define CORE_GAME_VARS_OBJECT_H

#include "core/game/context.h"

/* Undefined for a variable that the entity lacks. */
js_value vars_object_get(js_machine *m, const entity *e, const char *name);
void vars_object_set(js_machine *m, entity *e, const char *name, js_value value);

/* A list is a real array, whose changes are written through. */
void vars_object_store_list(js_machine *m, js_array *list);

/* Brings the lists that the handler holds up to date, after a command. */
void vars_object_refresh_lists(js_machine *m);

#endif
