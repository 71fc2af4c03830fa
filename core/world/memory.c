#include "core/world/memory.h"

#include "core/world/records.h"
#include "core/world/timers.h"

#include "core/scene/classes.h"
#include "core/world/effects.h"
#include "core/world/extras.h"

#include <stdlib.h>

/* Room for an event: one made from a command, or the ids of a ring. */
enum {
    EVENT_BYTES = CAMBER_MAX_COMMAND_BYTES + 1024,
    EVENT_BYTES_PER_SLAB = CAMBER_MAX_ID_BYTES + 2
};

/* A world makes room for every car to be on every patch or trigger at once. What `entity.add` may
 * bring counts only up to the first of these, or up to as much again as the scene's own need. */
enum { SPARE_TOUCHES = 1 << 20, MAX_TOUCHES = 1 << 23 };

/* In each tick, each shot looks at all that shots can hit. */
enum { MAX_SHOT_LOOKS = 1 << 23 };

static const struct memory_policy {
    bool misses_nothing; /* touches and scatters have room for all that can come to pass */
    uint16_t since, until;
} memory_policies[] = {{false, .until = 1}, {true, .since = 2}};

static bool memory_misses_nothing(const camber_scene *scene) {
    return RULES_ROW(memory_policies, scene->rules)->misses_nothing;
}

enum { CACHE_LINE = 64 }; /* each entity starts on one, so that the step touches fewer */

/* The layout is walked twice by the same code: without a world to measure it, then to fill one. */
typedef struct memory_plan {
    const camber_scene *scene;
    uint32_t seats;
    camber_world *world; /* NULL while measuring */
    char *rooms;
    size_t slots, room_bytes, annex_bytes, most_slabs;
    size_t scattered_slabs; /* the most in a ring that scatters have room for */
    size_t with[ROSTER_COUNT];
    size_t targets; /* slots that a shot may be able to hit */
} memory_plan;

static entity *memory_add_slot(memory_plan *plan, uint32_t parts, size_t size) {
    entity *room = plan->world ? (entity *)(plan->rooms + plan->room_bytes) : NULL;
    if (room)
        plan->world->slots[plan->slots] =
            (slot){.entity = room, .car_number = (uint16_t)plan->with[PART_CAR_DRIVE]};
    plan->slots++;
    plan->room_bytes += (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    for (component_id part = 0; part < PART_COUNT; part++)
        plan->with[part] += (parts & BIT(part)) != 0;
    plan->targets += !(parts & BIT(PART_PROJECTILE)) || (parts & BIT(PART_TRIGGER));
    return room;
}

static entity *memory_add_authored(memory_plan *plan, const entity *authored) {
    entity_room measured;
    uint32_t parts =
        plan->slots < plan->seats ? classes_possible_parts(plan->scene, authored) : authored->parts;
    entity *room = memory_add_slot(plan, parts, entity_size(parts));
    entity *e = memcpy(room ? room : &measured.entity, authored, authored->size);
    e->slot = e->source = (uint16_t)(plan->slots - 1);
    e->annex = (uint32_t)plan->annex_bytes;
    if (entity_has(e, PART_TREADMILL)) {
        treadmill *slabs = entity_part(e, PART_TREADMILL);
        int64_t wanted = slabs->segment_count + plan->scene->settings.reserve;
        slabs->capacity = (uint32_t)real_min((double)wanted, (double)plan->scattered_slabs);
        plan->most_slabs = slabs->capacity > plan->most_slabs ? slabs->capacity : plan->most_slabs;
    }
    for (component_id part = 0; part < PART_COUNT; part++)
        plan->annex_bytes += world_annex_size(plan->seats, e, part);
    return room;
}

static void memory_add_seats(memory_plan *plan) {
    const camber_scene *scene = plan->scene;
    for (uint32_t i = 0; i < scene->entity_count && plan->slots < plan->seats; i++)
        if (scene_is_seat(scene->entities[i]))
            memory_add_authored(plan, scene->entities[i]);
    while (plan->slots < plan->seats) {
        entity *clone = memory_add_authored(plan, scene_first_seat(scene));
        if (clone) {
            char *end = text_append(clone->identity.id + strlen(clone->identity.id), "#");
            text_append_number(end, clone->slot + 1U);
            clone->source = 0;
        }
    }
}

/* How many scatters draw on the pool, or on any if that is NULL. */
static size_t memory_count_scatters(const camber_scene *scene, const char *pool_name) {
    size_t scatters = 0;
    for (uint32_t i = 0; i < scene->entity_count; i++) {
        const entity *e = scene->entities[i];
        if (entity_has(e, PART_SCATTER))
            scatters += !pool_name ||
                        strcmp(((scatter *)entity_part(e, PART_SCATTER))->pool, pool_name) == 0;
    }
    return scatters;
}

/* For one scatter: every seat's ring, full, and the reserve for growth. */
static size_t memory_scatter_room(const memory_plan *plan) {
    const camber_scene *scene = plan->scene;
    size_t stretches = SCATTER_PLAIN_RING;
    for (uint32_t i = 0; i < scene->entity_count; i++) {
        const entity *e = scene->entities[i];
        size_t count = entity_has(e, PART_TREADMILL)
                           ? (size_t)((treadmill *)entity_part(e, PART_TREADMILL))->segment_count
                           : 0;
        stretches = count > stretches ? count : stretches;
    }
    return world_annex_rows(plan->seats) * stretches + (size_t)scene->settings.reserve;
}

static void memory_add_pool(memory_plan *plan, const entity *authored, entity *blueprint) {
    const pool *props = entity_part(authored, PART_POOL);
    size_t first = plan->slots, scattered = first + (size_t)props->size;
    size_t end =
        scattered + memory_count_scatters(plan->scene, props->name) * memory_scatter_room(plan);
    while (plan->slots < end && plan->slots <= CAMBER_MAX_ENTITIES)
        memory_add_slot(plan, authored->parts & ~BIT(PART_POOL), authored->size);
    if (blueprint) {
        pool *own = entity_part(blueprint, PART_POOL);
        own->first = (uint32_t)first;
        own->scattered = (uint32_t)scattered;
        own->end = (uint32_t)end;
    }
}

static void memory_lay_out(memory_plan *plan) {
    const camber_scene *scene = plan->scene;
    camber_world *world = plan->world;
    size_t filled = memory_scatter_room(plan) / world_annex_rows(plan->seats);
    bool binds = memory_misses_nothing(scene) && filled < MAX_RING_SLABS &&
                 memory_count_scatters(scene, NULL);
    plan->scattered_slabs = binds ? filled : MAX_RING_SLABS;
    memory_add_seats(plan);
    for (uint32_t i = 0; i < scene->entity_count; i++)
        if (!scene_is_seat(scene->entities[i]))
            memory_add_authored(plan, scene->entities[i]);
    size_t first_pooled = plan->slots;
    for (uint32_t i = 0, number = plan->seats; i < scene->entity_count; i++) {
        const entity *authored = scene->entities[i];
        if (entity_has(authored, PART_POOL))
            memory_add_pool(plan, authored, world ? world_entity(world, number) : NULL);
        number += !scene_is_seat(authored);
    }
    size_t first_spare = plan->slots, spare_size = entity_size(MEMORY_SPARE_PARTS);
    for (int64_t i = 0; i < scene->settings.reserve; i++)
        memory_add_slot(plan, MEMORY_SPARE_PARTS, spare_size);
    plan->with[ROSTER_ALL] = plan->slots;
    plan->with[ROSTER_OWNED] = plan->with[ROSTER_TRAFFIC] = first_spare - first_pooled;
    if (world) {
        world->first_pooled = (uint32_t)first_pooled;
        world->first_spare = (uint32_t)first_spare;
        world->slot_count = (uint32_t)plan->slots;
    }
}

/* How many touches of one kind there can be, with `spares` entities that may have any part. */
static uint64_t memory_touches(const memory_plan *plan, size_t spares) {
    size_t patches = plan->with[PART_PATCH], triggers = plan->with[PART_TRIGGER];
    size_t left_out = (size_t)plan->scene->settings.reserve - spares;
    return (uint64_t)(plan->with[PART_CAR_DRIVE] - left_out) *
           ((patches > triggers ? patches : triggers) - left_out);
}

static size_t memory_touch_room(const memory_plan *plan, size_t least) {
    double own = (double)memory_touches(plan, 0);
    double all = (double)memory_touches(plan, (size_t)plan->scene->settings.reserve);
    double room = real_min(all, real_clamp(2 * own, SPARE_TOUCHES, MAX_TOUCHES));
    return memory_misses_nothing(plan->scene) ? (size_t)real_max(room, (double)least) : least;
}

bool memory_has_touch_room(const camber_world *world, uint32_t parts) {
    uint64_t with[PART_COUNT];
    for (component_id part = 0; part < PART_COUNT; part++) {
        with[part] = world->planned[part] + (parts >> part & 1);
        EACH_WITH (e, world, part)
            with[part] += e->slot >= world->first_spare;
    }
    return !memory_misses_nothing(world->scene) ||
           (with[PART_CAR_DRIVE] * with[PART_PATCH] <= world->found.capacity &&
            with[PART_CAR_DRIVE] * with[PART_TRIGGER] <= world->found.capacity);
}

typedef struct arena {
    char *base; /* NULL while measuring */
    size_t used;
} arena;

static void *memory_carve(arena *from, size_t count, size_t size) {
    size_t offset = from->used;
    from->used += (count * size + 15) / 16 * 16;
    return from->base ? from->base + offset : NULL;
}

static order memory_carve_order(arena *from, size_t capacity) {
    return (order){.items = memory_carve(from, capacity, sizeof(order_item)),
                   .capacity = (uint32_t)capacity};
}

static camber_buffer memory_carve_buffer(arena *from, size_t bytes) {
    return (camber_buffer){.data = memory_carve(from, bytes, 1), .capacity = bytes, .fixed = true};
}

static void memory_carve_game(arena *from, camber_world *world) {
    world->timers = memory_carve_buffer(from, TIMERS_BYTES);
    world->game_events = memory_carve_buffer(from, MEMORY_GAME_EVENT_BYTES);
    world->game_memory = memory_carve(from, JS_MEMORY_BYTES(JS_MAX_ITEMS), 1);
}

/* Points `world` into the arena, and returns where the entities' rooms begin. */
static char *memory_carve_all(arena *from, const memory_plan *plan, camber_world *world) {
    size_t cars = plan->with[PART_CAR_DRIVE], pairs = cars * TOUCHES_PER_CAR + plan->slots;
    size_t event_bytes = EVENT_BYTES + plan->most_slabs * EVENT_BYTES_PER_SLAB;
    memory_carve(from, 1, sizeof *world);
    world->slots = memory_carve(from, plan->slots, sizeof(slot));
    world->occupied = memory_carve(from, 1, slot_set_size(plan->slots));
    world->grid = memory_carve(from, plan->seats, sizeof(grid_spot));
    world->annex = memory_carve(from, plan->annex_bytes, 1);
    world->annex_size = plan->annex_bytes;
    for (int roster = 0; roster < ROSTER_COUNT; roster++)
        world->rosters[roster] = memory_carve(from, plan->with[roster] + 1, sizeof(entity *));
    world->cars = memory_carve_order(from, cars);
    world->ahead = memory_carve_order(from, plan->slots);
    world->hits = memory_carve_order(from, pairs);
    world->event = memory_carve_buffer(from, event_bytes);
    char *rooms = memory_carve(from, plan->room_bytes + CACHE_LINE, 1);
    if (plan->scene->program)
        memory_carve_game(from, world);
    size_t touches = memory_touch_room(plan, pairs); /* last, as little of it is ever used */
    for (int set = 0; set < TOUCH_SET_COUNT; set++)
        world->touches[set].pairs = memory_carve(from, touches, sizeof(uint32_t));
    world->found = memory_carve_order(from, touches);
    world->effects = memory_carve(from, cars, sizeof(car_effects));
    world->extras =
        memory_carve_buffer(from, extras_room(plan->seats, plan->scene->settings.reserve));
    return rooms ? rooms + -(uintptr_t)rooms % CACHE_LINE : NULL;
}

static uint32_t memory_thought_ticks(int64_t rate) {
    return rate >= 200 ? 16 : rate >= 100 ? 8 : rate >= 50 ? 4 : rate >= 25 ? 2 : 1;
}

camber_world *memory_make_world(camber_scene *scene, uint32_t seats, camber_error *error) {
    memory_plan plan = {.scene = scene, .seats = seats};
    memory_lay_out(&plan);
    if (plan.slots > CAMBER_MAX_ENTITIES) {
        error_set(error, CAMBER_LIMIT,
                  "a world may have %d entities, and with %u seats this scene's pools, scatters "
                  "and reserve need more",
                  CAMBER_MAX_ENTITIES, seats);
        return NULL;
    }
    if (memory_misses_nothing(scene) && memory_touches(&plan, 0) > MAX_TOUCHES) {
        error_set(error, CAMBER_LIMIT,
                  "a world's cars times its patches, or its triggers, may come to %d, got %llu; "
                  "make its pools smaller",
                  MAX_TOUCHES, (unsigned long long)memory_touches(&plan, 0));
        return NULL;
    }
    uint64_t shot_looks = (uint64_t)plan.with[PART_PROJECTILE] * plan.targets;
    if (shot_looks > MAX_SHOT_LOOKS) {
        error_set(error, CAMBER_LIMIT,
                  "a world's shots times its other entities may come to %d, got %llu; make its "
                  "pools smaller",
                  MAX_SHOT_LOOKS, (unsigned long long)shot_looks);
        return NULL;
    }
    camber_world fresh = {.scene = scene,
                          .rules = scene->rules,
                          .seats = seats,
                          .first_seat = scene_first_seat(scene),
                          .tick_rate = (double)scene->settings.tick_rate,
                          .dt = 1 / (double)scene->settings.tick_rate,
                          .own_events = scene->handled_events,
                          .thought_ticks = memory_thought_ticks(scene->settings.tick_rate),
                          .widths = records_widths(scene->rules),
                          .rosters_stale = true};
    for (component_id part = 0; part < PART_COUNT; part++)
        fresh.planned[part] =
            (uint16_t)(plan.with[part] -
                       (MEMORY_SPARE_PARTS & BIT(part) ? (size_t)scene->settings.reserve : 0));
    arena block = {0};
    memory_carve_all(&block, &plan, &fresh);
    /* Not calloc: most slots stay vacant, and pages that are never touched cost nothing. */
    block = (arena){.base = malloc(block.used)};
    if (!block.base) {
        error_no_memory(error);
        return NULL;
    }
    char *rooms = memory_carve_all(&block, &plan, &fresh);
    camber_world *world = memcpy(block.base, &fresh, sizeof fresh);
    memset(world->occupied, 0, slot_set_size(plan.slots));
    memset(world->annex, 0, world->annex_size);
    memory_lay_out(&(memory_plan){
        .scene = camber_scene_retain(scene), .seats = seats, .world = world, .rooms = rooms});
    return world;
}

void camber_world_destroy(camber_world *world) {
    if (!world)
        return;
    camber_scene_release(world->scene);
    free(world);
}
