/* The commands that bring things into the world, move them about, and take them out. */
#ifndef CORE_COMMAND_LIFECYCLE_H
#define CORE_COMMAND_LIFECYCLE_H

#include "core/command/arguments.h"

/* Checks the entity of an `entity.add`. */
bool lifecycle_check_add(const reader *at, const arguments *args);

/* Puts an entity somewhere else, which becomes its place in the scene's description too. With
 * `lacks_y` it lands on a track's surface, under rules that have it so. */
void lifecycle_teleport(camber_world *world, entity *e, vec3 position, double yaw, bool lacks_y);

/* Stands an entity that is new to the world where its components say. */
void lifecycle_stand(camber_world *world, entity *e);

command_action lifecycle_add, lifecycle_remove, lifecycle_set_active, lifecycle_move,
    lifecycle_reset_car, lifecycle_spawn, lifecycle_spawn_1, lifecycle_release;

#endif
