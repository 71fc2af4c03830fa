/* An entity is one pointer-free block: this header, then the parts that it has.
 *
 * A scene holds one such block for each authored entity. Worlds copy them, and pools copy those. */
#ifndef CORE_SCENE_ENTITY_H
#define CORE_SCENE_ENTITY_H

#include "core/component/component.h"
#include "core/math/elementary.h"

enum {
    ENTITY_MAX_BYTES = 8192,
    ENTITY_TAG_BYTES = 128,       /* of all its tags, as a packed list */
    ENTITY_AUTHORED_ID_BYTES = 48 /* leaves room for "#128:road:1023" */
};

/* The fastest that a body moves along an axis, whatever pushes it. */
#define BODY_MAX_SPEED (4.0 * MAX_SPEED)
#define BODY_MAX_YAW_RATE 1000.0

/* The state that can change on any tick. */
typedef struct body {
    double x, y, z, yaw;
    double vx, vz; /* over the ground, which may itself be scrolling */
    double along, across;
    double yaw_rate, steered; /* the part of it that is the arcade law's steering */
    double vy, lift;          /* of a car: its climb, and its height over where it would stand */
    field_flag airborne;      /* it has lifted further than its wheels reach */
} body;

/* The state that changes seldom. Like props, it reaches the hash through entity_seal. */
typedef struct identity {
    int64_t birth;
    field_flag active;
    field_flag held;  /* false for a free seat, a blueprint and a class */
    field_flag ghost; /* it has finished its race, and passes through other cars */
    field_flag enemy;
    field_flag eliminated; /* a seat that is out of the world, while its driver stays */
    int64_t owner;  /* the birth of the spawner that put it out, minus that of the scatter, or 0 */
    int64_t place;  /* the lane or stretch that the owner chose */
    int64_t window; /* the spawner's window that it was last inside */
    int64_t class_number; /* of a seat's class, from 1; 0 for none */
    field_text id;
    int64_t buttons;     /* that a seat's driver holds */
    int64_t rescue_tick; /* the first at which a seat may be rescued again */
    int64_t effect_count;
} identity;

/* What contact sees of an entity: a box about its position. */
typedef struct hull {
    double half_width, half_depth, radius;
    double mass, inertia; /* of a car */
} hull;

/* What a car's effects come to. They themselves are in core/world/effects.h. */
typedef struct effect_sum {
    uint64_t digest;
    bool input_locked, passes_through, no_rescue;
} effect_sum;

/* What has befallen a car in the tick in hand. */
typedef struct contact_tally {
    uint8_t cars, obstacles; /* that it has hit */
    uint8_t pushed;          /* the last pass that moved it, counted from 1 */
    bool pinned : 1;         /* something immovable has pushed it, perhaps through other cars */
    bool buried : 1;         /* it began the tick deep in something */
    bool stopped : 1;        /* it is wedged, and back where it began the tick */
    bool shifted : 1;
    float along; /* before it was first shifted */
} contact_tally;

typedef struct entity {
    body body;

    /* Derived. */
    uint64_t digest;         /* of identity, tags and props */
    uint32_t parts;          /* a bit for each part that it has */
    uint32_t running;        /* and for each that is enabled, while the entity is in the world */
    uint16_t at[PART_COUNT]; /* each part's offset */
    uint16_t size, slot;
    uint16_t source; /* the slot that it is a copy of, or its own */
    bool in_world, pooled, is_class;
    uint32_t cars_hint; /* where among the sorted cars it was last found to lie */
    double patch_radius;
    vec2 from; /* where it began this tick */
    sin_cos heading;
    double from_y, from_yaw;
    hull hull;
    camber_station road;   /* at body.along */
    uint32_t annex;        /* the offset of its parts' state for each seat */
    uint32_t extras;       /* the offset of its extras (core/world/extras.h), or 0 */
    contact_tally contact; /* all zero outside contact */
    effect_sum effects;

    identity identity;
    uint8_t tags[ENTITY_TAG_BYTES];
} entity;

/* Room for any entity. */
typedef union entity_room {
    entity entity;
    char bytes[ENTITY_MAX_BYTES];
} entity_room;

extern const field_table body_table, identity_table;

static inline bool entity_has(const entity *e, component_id part) {
    return e->parts & BIT(part);
}

static inline bool entity_runs(const entity *e, component_id part) {
    return e->running & BIT(part);
}

/* The entity must have the part. Like strchr, this leaves constness to the caller. */
static inline void *entity_part(const entity *e, component_id part) {
    return (char *)e + e->at[part];
}

static inline void *entity_part_state(const entity *e, component_id part) {
    return (char *)entity_part(e, part) + components[part].state_offset;
}

/* Whether the part is enabled, in the world or not. Every part starts with that flag. */
static inline bool entity_enables(const entity *e, component_id part) {
    return entity_has(e, part) && *(const field_flag *)entity_part(e, part);
}

static inline bool entity_holds_z(const entity *e) {
    return entity_has(e, PART_CAR_DRIVE) && ((car_drive *)entity_part(e, PART_CAR_DRIVE))->hold_z;
}

static inline camber_value entity_tags(const entity *e) {
    return (camber_value){e->tags};
}

/* The bytes that an entity with these parts takes. */
size_t entity_size(uint32_t parts);

/* Makes a nameless entity at the origin, whose parts are all zero. */
void entity_shape(entity *e, uint32_t parts);

bool entity_tagged(const entity *e, const char *tag);

/* Whether a seat or a pool's instance gets that prop from being placed, whatever its source has. */
bool entity_varies_in(const entity *e, const char *prop);

/* Brings what is derived up to date. Call it after changing a prop, a tag or the identity. */
void entity_seal(entity *e, uint32_t rules);

/* Has the CarDrive of a car with a SingleTrack state that model's numbers in place of its own. */
void entity_follow_model(entity *e);

/* Whether the rules put on a track's surface what is placed with no y. */
static inline bool entity_can_land(uint32_t rules) {
    return field_find(&mesh_table, "grounded", rules);
}

/* A map, or absent. */
static inline camber_value entity_vars(const entity *e) {
    return entity_has(e, PART_VARS) ? vars_all(entity_part(e, PART_VARS)) : (camber_value){0};
}

/* As vars_set, for an entity that may have none. It needs no entity_seal. */
bool entity_set_var(entity *e, const char *name, camber_value value, camber_error *error);

double entity_half_height(const entity *e);

#endif
