/* Reading the binary form of a state, which may come from anywhere: a world is opened at tick 0,
 * and its entities are overwritten field by field. */
#include "core/run/restore.h"

#include "core/road/road.h"
#include "core/run/saved_form.h"
#include "core/scene/classes.h"
#include "core/scene/entity_document.h"
#include "core/traffic/pool.h"
#include "core/world/effects.h"
#include "core/world/extras.h"
#include "core/world/memory.h"
#include "core/world/records.h"
#include "core/world/roster.h"
#include "core/world/timers.h"

typedef struct restorer {
    uint32_t rules;
    bytes_reader *in;
} restorer;

static void restore_record(void *context, const record *one) {
    const restorer *job = context;
    field_restore(one->table, one->data, job->rules, job->in);
}

static void restore_shape(const camber_world *world, entity *e, uint32_t number, uint32_t parts) {
    entity_shape(e, parts);
    e->slot = e->source = (uint16_t)number;
    for (component_id part = 0; part < PART_COUNT; part++)
        if (entity_has(e, part))
            field_preset(components[part].props, entity_part(e, part), world->rules);
}

static void restore_shape_seat(const camber_world *world, entity *car, uint64_t parts) {
    identity own = car->identity;
    if (parts & ~(uint64_t)classes_possible_parts(world->scene, car))
        return;
    restore_shape(world, car, car->slot, (uint32_t)parts);
    car->identity = own;
}

/* Checks that a seat has its class's parts, and that nothing else has a class. */
static bool restore_class(const camber_world *world, entity *e) {
    const camber_scene *scene = world->scene;
    if (!world_is_seat(world, e) || e->identity.class_number > scene->class_count)
        return !e->identity.class_number;
    e->source = roster_seat_source(world, e);
    return e->parts == classes_parts(classes_plain_seat(scene, e), classes_of(scene, e));
}

/* Readies a slot to be overwritten. Returns NULL if no such entity can be there. */
static entity *restore_slot(camber_world *world, uint32_t number, uint64_t parts) {
    entity *e = world_entity(world, number);
    if (number >= world->first_spare) {
        if (parts & ~(uint64_t)(MEMORY_SPARE_PARTS & component_parts(world->rules)))
            return NULL;
        restore_shape(world, e, number, (uint32_t)parts);
    } else if (number < world->seats && e->parts != parts) {
        restore_shape_seat(world, e, parts);
    } else if (number >= world->first_pooled) {
        EACH_WITH (blueprint, world, PART_POOL) {
            const pool *own = entity_part(blueprint, PART_POOL);
            if (number >= own->first && number < own->end)
                pool_copy_blueprint(world, blueprint, number);
        }
    }
    return e->parts == parts ? e : NULL;
}

static bool restore_slabs(const camber_world *world, const entity *e, bytes_reader *in) {
    const treadmill *slabs = entity_part(e, PART_TREADMILL);
    bool seen[MAX_RING_SLABS] = {0};
    if (slabs->segment_count > slabs->capacity)
        return false;
    for (uint32_t place = 0; place < records_slab_count(e); place++) {
        uint64_t index = bytes_get_varint(in);
        if (index >= records_slab_count(e) || seen[index])
            return false;
        seen[index] = true;
        world_slab_order(world, e)[place] = (uint16_t)index;
    }
    return true;
}

static bool restore_entity(camber_world *world, uint32_t number, bytes_reader *in) {
    entity *e = restore_slot(world, number, bytes_get_varint(in));
    size_t size;
    const uint8_t *bytes = bytes_get_block(in, &size);
    camber_value tags = camber_value_check(bytes, size);
    if (!e || !tags.at || !entity_load_tags(&(reader){0}, tags, e))
        return false;

    /* Other ids are built from these names, so they must stay what the scene made them. */
    identity before = e->identity;
    pool pool_before = entity_has(e, PART_POOL) ? *(pool *)entity_part(e, PART_POOL) : (pool){0};
    records_visit(world, e, restore_record, &(restorer){world->rules, in});
    const char *id = e->identity.id;
    if (in->failed ||
        (number < world->first_spare ? strcmp(id, before.id) != 0
                                     : !id[0] || strlen(id) > ENTITY_AUTHORED_ID_BYTES))
        return false;
    if (entity_has(e, PART_POOL) &&
        strcmp(((pool *)entity_part(e, PART_POOL))->name, pool_before.name) != 0)
        return false;
    if ((e->identity.owner && !e->pooled) || !restore_class(world, e) ||
        !effects_restore(world, e) ||
        (!world_is_seat(world, e) && e->identity.held == (entity_has(e, PART_POOL) || e->is_class)))
        return false;
    roster_enter(world, e);
    return !entity_has(e, PART_TREADMILL) || restore_slabs(world, e, in);
}

static bool restore_entities(camber_world *world, bytes_reader *in) {
    uint32_t next = 0;
    for (;;) {
        uint64_t listed = bytes_get_varint(in), number = listed ? listed - 1 : world->slot_count;
        if (in->failed || number < next || (listed && number >= world->slot_count))
            return false;
        for (; next < number && next < world->first_pooled; next++) { /* removed since tick 0 */
            entity *gone = world_entity(world, next);
            if (world_is_seat(world, gone) || !gone->identity.held)
                return false;
            roster_vacate(world, gone);
        }
        if (!listed)
            return true;
        if (!restore_entity(world, (uint32_t)number, in))
            return false;
        next = (uint32_t)number + 1;
    }
}

static bool restore_holds(const camber_world *world, uint32_t number, uint32_t parts) {
    return number < world->slot_count && world_occupied(world, number) &&
           (world_entity(world, number)->parts & parts);
}

static bool restore_touches(camber_world *world, bytes_reader *in) {
    static const uint32_t others[] = {[TOUCH_CONTACTS] = BIT(PART_CAR_DRIVE) | BIT(PART_OBSTACLE),
                                      [TOUCH_PATCHES] = BIT(PART_PATCH),
                                      [TOUCH_TRIGGERS] = BIT(PART_TRIGGER)};
    for (int which = 0; which < TOUCH_SET_COUNT; which++) {
        touch_set *set = &world->touches[which];
        uint64_t count = bytes_get_varint(in);
        for (set->count = 0; set->count < count; set->count++) {
            uint32_t pair = (uint32_t)bytes_get_varint(in);
            bool wall = which == TOUCH_CONTACTS && touch_other(pair) == TOUCH_WALL;
            if (set->count == world->found.capacity ||
                (set->count && pair <= set->pairs[set->count - 1]) ||
                !restore_holds(world, touch_car(pair), BIT(PART_CAR_DRIVE)) ||
                !(wall || restore_holds(world, touch_other(pair), others[which])))
                return false;
            set->pairs[set->count] = pair;
        }
    }
    return true;
}

static bool restore_state(camber_world *world, bytes_reader *in) {
    field_restore(&world_state_table, &world->state, world->rules, in);
    if (!restore_entities(world, in) || !restore_touches(world, in) || !timers_restore(world, in) ||
        !extras_restore(world, in))
        return false;
    roster_refresh(world);
    road_derive(world);
    EACH_WITH (e, world, ROSTER_ALL) {
        e->heading = real_sin_cos(e->body.yaw);
        e->from = (vec2){e->body.x, e->body.z};
        e->road = road_station(&world->road, e->body.along);
        world->any_thrown |= e->body.lift > 0;
    }
    roster_sort_ahead(world);
    return bytes_get(in, 8) == camber_world_hash(world) && !in->failed && !in->left;
}

/* The world at tick 0 that the state grew from. */
static camber_world *restore_opening(camber_scene *scene, bool any_digest, bytes_reader *in,
                                     camber_error *error) {
    uint64_t rules = bytes_get_varint(in);
    if (!rules_check(rules, error))
        return NULL;
    uint64_t seed = bytes_get_varint(in);
    uint64_t seats = bytes_get_varint(in);
    uint64_t digest = bytes_get(in, 8);
    size_t size;
    const uint8_t *encoded = bytes_get_block(in, &size);
    if (in->failed || !rules || seats > CAMBER_MAX_SEATS || seed > CAMBER_MAX_SEED) {
        error_set(error, CAMBER_DAMAGED, "the saved state is damaged: its header is wrong");
        return NULL;
    }
    if (!scene && !size) {
        error_set(error, CAMBER_MISMATCH,
                  "the state was saved without its scene, and none is given");
        return NULL;
    }
    camber_scene *own =
        scene ? camber_scene_retain(scene) : camber_scene_decode(encoded, size, error);
    bool seats_fit = own && !seats == !own->seat_count;
    camber_world_options options = {
        .seed = seed, .seats = (uint32_t)seats, .rules = (uint32_t)rules};
    camber_world *world = seats_fit ? camber_world_create(own, &options, error) : NULL;
    if (own && (!seats_fit || (world && !any_digest && scene_digest(world->scene) != digest))) {
        error_set(error, CAMBER_MISMATCH, "the state was saved from another scene");
        camber_world_destroy(world);
        world = NULL;
    }
    camber_scene_release(own);
    return world;
}

static camber_world *restore_world(camber_scene *scene, bool any_digest, const void *bytes,
                                   size_t size, camber_error *error) {
    bytes_reader in;
    camber_world *world = envelope_open(STATE_ENVELOPE, bytes, size, &in, error)
                              ? restore_opening(scene, any_digest, &in, error)
                              : NULL;
    if (!world || restore_state(world, &in))
        return world;
    error_set(error, CAMBER_DAMAGED, "the saved state is damaged near byte %zu",
              (size_t)(in.at - (const uint8_t *)bytes));
    camber_world_destroy(world);
    return NULL;
}

camber_world *camber_world_restore(camber_scene *scene, const void *bytes, size_t size,
                                   camber_error *error) {
    return restore_world(scene, false, bytes, size, error);
}

camber_world *restore_under_script(const camber_world *world, camber_scene *scene,
                                   camber_error *error) {
    camber_buffer state = {0};
    camber_world_save(world, false, &state);
    camber_world *copy =
        state.failed ? NULL : restore_world(scene, true, state.data, state.size, error);
    if (state.failed)
        error_no_memory(error);
    camber_buffer_free(&state);
    return copy;
}
