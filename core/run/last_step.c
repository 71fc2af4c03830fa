#include "core/run/last_step.h"

#include "core/world/world.h"

bool last_step_tuned(const camber_world *world, size_t skipped) {
    return world->last_tuning > skipped;
}
