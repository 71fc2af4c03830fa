/* Finding the entity that a command is about. */
#ifndef CORE_COMMAND_TARGET_H
#define CORE_COMMAND_TARGET_H

#include "core/command/arguments.h"

/* Each returns NULL, with the reason in `refusal`, unless there is such an entity. */
entity *target_entity(const camber_world *world, const char *id, camber_error *refusal);
entity *target_with(const camber_world *world, const char *id, component_id part,
                    camber_error *refusal);

/* Fails with the entity's id and `why`, as in "is no seat". */
bool target_refuse(const entity *e, const char *why, camber_error *refusal);

#endif
