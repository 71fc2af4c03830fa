/* A world's one allocation: how large it is, and what lies where in it. */
#ifndef CORE_WORLD_MEMORY_H
#define CORE_WORLD_MEMORY_H

#include "core/world/world.h"

/* Makes a world whose authored slots hold copies of the scene's entities, none of which has entered
 * the roster yet. It takes a reference to `scene`. */
camber_world *memory_make_world(camber_scene *scene, uint32_t seats, camber_error *error);

/* Whether no touch could go unnoticed with one more entity of these parts from the reserve. */
bool memory_has_touch_room(const camber_world *world, uint32_t parts);

/* The parts that an entity from the reserve may have. */
#define MEMORY_SPARE_PARTS ((BIT(PART_COUNT) - 1) & ~PARTS_WITH_ROOM)

/* Of the events that wait for a script's handlers at any one time. */
enum { MEMORY_GAME_EVENT_BYTES = 256 * 1024 };

#endif
