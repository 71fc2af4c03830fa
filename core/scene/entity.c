#include "core/scene/entity.h"

#include "core/math/mix.h"

/* The size of a car that has no MeshPrimitive. */
#define PLAIN_WIDTH 1.8
#define PLAIN_HEIGHT 1.0
#define PLAIN_DEPTH 4.0

#define LEAST_RADIUS_M2 1e-4 /* so that even a car of no size resists turning */

static const field body_rows[] = {
    FIELD(NUMBER, body, x, "x", FIELD_RANGE(FIELD_FAR)),
    STATE_NUMBER(body, y, "y"),
    FIELD(NUMBER, body, z, "z", FIELD_RANGE(FIELD_FAR)),
    FIELD(NUMBER, body, yaw, "yaw", FIELD_RANGE(REAL_PI)),
    FIELD(NUMBER, body, vx, "vx", FIELD_RANGE(BODY_MAX_SPEED)),
    FIELD(NUMBER, body, vz, "vz", FIELD_RANGE(BODY_MAX_SPEED)),
    STATE_NUMBER(body, along, "along"),
    STATE_NUMBER(body, across, "across"),
    FIELD(NUMBER, body, yaw_rate, "yawRate", .since = 2, FIELD_RANGE(BODY_MAX_YAW_RATE)),
    FIELD(NUMBER, body, steered, "steered", .since = 2, FIELD_RANGE(BODY_MAX_YAW_RATE)),
    FIELD(NUMBER, body, vy, "vy", .since = 2, FIELD_RANGE(BODY_MAX_SPEED)),
    FIELD(NUMBER, body, lift, "lift", .since = 2, .max = FIELD_FAR),
    FIELD(BOOL, body, airborne, "airborne", .since = 2),
};

FIELD_STATE_TABLE(body_table, body, body_rows);

static const field identity_rows[] = {
    STATE_INTEGER(identity, birth, "birth"),
    FIELD(BOOL, identity, active, "active"),
    FIELD(BOOL, identity, held, "held"),
    FIELD(BOOL, identity, ghost, "ghost"),
    FIELD(BOOL, identity, enemy, "enemy"),
    STATE_INTEGER(identity, owner, "owner"),
    FIELD(INTEGER, identity, place, "place", FIELD_RANGE(0x1p55)),
    FIELD(INTEGER, identity, window, "window", .max = CAMBER_MAX_SEATS - 1),
    FIELD(TEXT, identity, id, "id"),
    FIELD(INTEGER, identity, class_number, "class", .max = CAMBER_MAX_CLASSES, .since = 2),
    FIELD(INTEGER, identity, buttons, "buttons", .since = 2, .max = UINT16_MAX),
    STATE_INTEGER(identity, rescue_tick, "rescueTick", .since = 2),
    FIELD(BOOL, identity, eliminated, "eliminated", .since = 2),
    FIELD(INTEGER, identity, effect_count, "effects", .since = 2, .max = CAMBER_MAX_EFFECTS),
};

const field_table identity_table = {FIELD_ROWS(identity, identity_rows)};
_Static_assert(sizeof(identity) == (COUNT_OF(identity_rows) - 1) * 8 + sizeof(field_text),
               "each member of identity needs a row");

size_t entity_size(uint32_t parts) {
    size_t size = sizeof(entity);
    for (component_id part = 0; part < PART_COUNT; part++)
        if (parts & BIT(part))
            size += components[part].props->size;
    return size;
}

void entity_shape(entity *e, uint32_t parts) {
    memset(e, 0, entity_size(parts));
    e->parts = parts;
    e->size = sizeof(entity);
    for (component_id part = 0; part < PART_COUNT; part++) {
        if (entity_has(e, part)) {
            e->at[part] = e->size;
            e->size = (uint16_t)(e->size + components[part].props->size);
        }
    }
}

bool entity_tagged(const entity *e, const char *tag) {
    CAMBER_EACH (item, entity_tags(e))
        if (strcmp(camber_text(item.value), tag) == 0)
            return true;
    return false;
}

bool entity_varies_in(const entity *e, const char *prop) {
    static const char *const placed[] = {"position", "rotation", "grounded", "center", NULL};
    static const char *const launched[] = {"cruiseSpeed", "maxSpeed", "velocity",
                                           "followsRoad", "across",   "speed",
                                           "owner",       "target",   NULL};
    return field_choice(placed, prop) >= 0 || (e->pooled && field_choice(launched, prop) >= 0);
}

static hull entity_hull(const entity *e) {
    const mesh *looks = entity_has(e, PART_MESH) ? entity_part(e, PART_MESH) : NULL;
    hull box = {.half_width = (looks ? looks->width : PLAIN_WIDTH) / 2,
                .half_depth = (looks ? looks->depth : PLAIN_DEPTH) / 2};
    if (entity_enables(e, PART_OBSTACLE)) {
        const obstacle *solid = entity_part(e, PART_OBSTACLE);
        box = (hull){.half_width = solid->half_width, .half_depth = solid->half_depth};
    }
    if (entity_has(e, PART_PROJECTILE))
        box.half_width = box.half_depth = ((projectile *)entity_part(e, PART_PROJECTILE))->radius;
    box.radius = real_length(box.half_width, box.half_depth);
    if (entity_has(e, PART_CAR_DRIVE)) { /* an even slab */
        box.mass = ((car_drive *)entity_part(e, PART_CAR_DRIVE))->mass;
        box.inertia = box.mass * real_max(box.radius * box.radius, LEAST_RADIUS_M2) / 3;
    }
    if (entity_enables(e, PART_SINGLE_TRACK))
        box.inertia = ((single_track *)entity_part(e, PART_SINGLE_TRACK))->inertia;
    return box;
}

void entity_seal(entity *e, uint32_t rules) {
    uint64_t digest =
        field_hash(e->parts ^ e->effects.digest, &identity_table, &e->identity, rules);
    digest = mix_bytes(digest, e->tags, camber_value_size(entity_tags(e)));
    e->in_world = e->identity.active && e->identity.held && !e->identity.eliminated;
    e->running = 0;
    for (component_id part = 0; part < PART_COUNT; part++) {
        if (entity_has(e, part))
            digest = field_hash(digest, components[part].props, entity_part(e, part), rules);
        if (e->in_world && entity_enables(e, part))
            e->running |= BIT(part);
    }
    e->digest = digest ^ (entity_has(e, PART_VARS) ? ((vars *)entity_part(e, PART_VARS))->hash : 0);
    e->hull = entity_hull(e);
    if (entity_has(e, PART_CAR_DRIVE))
        ((car_drive *)entity_part(e, PART_CAR_DRIVE))->has_base = false;
    if (entity_has(e, PART_PATCH)) {
        const footprint *shape = &((patch *)entity_part(e, PART_PATCH))->footprint;
        e->patch_radius = shape->shape == SHAPE_DISC
                              ? shape->radius
                              : real_length(shape->half_width, shape->half_depth);
    }
}

void entity_follow_model(entity *e) {
    if (entity_enables(e, PART_SINGLE_TRACK) && entity_has(e, PART_CAR_DRIVE))
        single_track_describe(entity_part(e, PART_SINGLE_TRACK), entity_part(e, PART_CAR_DRIVE));
}

bool entity_set_var(entity *e, const char *name, camber_value value, camber_error *error) {
    reader root = {.error = error}, owner = reader_key(&root, e->identity.id);
    reader at = reader_key(&owner, components[PART_VARS].name);
    if (!entity_has(e, PART_VARS))
        return reader_fail(&owner, "has no Vars, so \"%s\" cannot be set", name);
    vars *own = entity_part(e, PART_VARS);
    e->digest ^= own->hash;
    bool done = vars_set(&at, own, name, value);
    e->digest ^= own->hash;
    return done;
}

double entity_half_height(const entity *e) {
    const mesh *looks = entity_has(e, PART_MESH) ? entity_part(e, PART_MESH) : NULL;
    return (looks ? looks->height : PLAIN_HEIGHT) / 2;
}
