/* The component that makes a pool's instances shots. */
#ifndef CORE_COMPONENT_PROJECTILE_H
#define CORE_COMPONENT_PROJECTILE_H

#include "core/component/rows.h"

enum { PROJECTILE_MAX_BOUNCES = 100, PROJECTILE_GONE = -1 };

typedef struct projectile_state {
    int64_t age; /* ticks */
    int64_t bounced;
    /* An id comes back for a pool's next instance, so these tell which one is meant. Each is 0
     * until that has been looked up, and PROJECTILE_GONE once it has gone. */
    int64_t owner_birth, target_birth;
} projectile_state;

typedef struct projectile {
    field_flag enabled, follows_road;
    double speed, radius, seconds, turn_rate, owner_seconds;
    int64_t bounces;
    field_text owner, target, car_tag, trigger_tag;

    projectile_state state;
    uint32_t owner_hint, target_hint; /* the slots where they were last found */
    bool spent;                       /* it goes back to its pool as this step ends */
} projectile;

extern const field_table projectile_table, projectile_state_table;

#endif
