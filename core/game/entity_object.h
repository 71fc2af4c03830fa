/* An entity as a script sees it. Nothing is copied: each key is read from the world when asked. */
#ifndef CORE_GAME_ENTITY_OBJECT_H
#define CORE_GAME_ENTITY_OBJECT_H

#include "core/game/context.h"

/* Null for NULL. */
static inline js_value entity_object_of(const entity *e) {
    return e ? game_handle(e, SIDE_ENTITY, 0) : js_null();
}

/* The number that stands for a key of an entity, its input or its standing; 0 for any other. */
uint8_t entity_object_key(const js_text *name);

/* The calls of a js_host. */
js_value entity_object_get(js_machine *m, js_value self, const js_text *key);
void entity_object_set(js_machine *m, js_value self, const js_text *key, js_value value);
js_value entity_object_plain(js_machine *m, js_value self);
js_value entity_object_packed(js_machine *m, js_value self);

#endif
