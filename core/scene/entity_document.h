/* An entity as scenes and `entity.add` write it: {tags, active, components, data}. */
#ifndef CORE_SCENE_ENTITY_DOCUMENT_H
#define CORE_SCENE_ENTITY_DOCUMENT_H

#include "core/scene/entity.h"

extern const rules_name entity_keys[];

/* Builds the entity, unsealed. Components that stay in the scene are left for the caller. */
bool entity_load(const reader *at, const char *id, camber_value given, entity_room *room);

/* Replaces the entity's tags with `tags`, which may be absent. */
bool entity_load_tags(const reader *at, camber_value tags, entity *e);

/* Writes a component that is no part: it may resolve it, or copy it as it is. */
typedef bool entity_other_writer(void *context, const camber_item *component, camber_buffer *out);

/* Writes the entity under its id. What `given` holds beyond tags and parts is carried over, its
 * other components through `write_other` if that is not NULL. Fails only if that fails. */
bool entity_write(const entity *e, camber_value given, uint32_t rules,
                  entity_other_writer *write_other, void *context, camber_buffer *out);

#endif
