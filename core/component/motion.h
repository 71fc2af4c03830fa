/* The components that place an entity, and those that move it without driving. */
#ifndef CORE_COMPONENT_MOTION_H
#define CORE_COMPONENT_MOTION_H

#include "core/component/rows.h"

typedef struct mesh {
    field_flag enabled;
    vec3 position, rotation;
    double width, height, depth;
    field_flag visible;
    field_text primitive;
    field_color color;
    double size, diameter;
    field_flag grounded;
} mesh;

typedef struct velocity {
    field_flag enabled;
    vec3 velocity;
    field_flag follows_road;
} velocity;

typedef struct attach {
    field_flag enabled;
    field_text target;
    vec3 offset;
    uint32_t target_hint; /* the slot where `target` was last found */
} attach;

typedef struct track_mover {
    field_flag enabled;
    double speed, across, along;
} track_mover;

extern const field_table mesh_table, velocity_table, attach_table, track_mover_table;

#endif
