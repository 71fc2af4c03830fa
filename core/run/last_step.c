#include "core/run/last_step.h"

#include "core/world/world.h"

bool last_step_tuned(const camber_world *world, size_t skipped) {
    return world->last_tuning > skipped;
}

bool last_step_changed_scene(const camber_world *world) {
    return world->scene_changed;
}
