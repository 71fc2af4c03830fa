/* The inside of a world, which every system of the core works on.
 *
 * Its state is `state`, the entities in their slots, the annex, the touch sets, the timers, the
 * effects and the extras, none of which holds a pointer. The rest is either fixed when the world is
 * made, or derived from the state. */
#ifndef CORE_WORLD_WORLD_H
#define CORE_WORLD_WORLD_H

#include "core/scene/scene.h"
#include "core/world/slot_set.h"
#include "core/world/touch.h"

typedef struct world_state {
    int64_t tick;
    int64_t births;
    field_flag surfaces_enabled;
    uint64_t game_draws; /* of Math.random */
} world_state;

/* The one road that cars follow: the track, or else a centreline that swings about the Z axis. */
typedef struct road {
    const course *course;
    const camber_track *track;
    double length, loop; /* of a track; `loop` is 0 unless it is closed */
    double hand;         /* 1 if right is +X when facing +Z, else -1 */
    bool sweep_x;        /* cars spread out more in x than in z */

    const entity *treadmill; /* optional: the one that gives the rest */
    double amplitude, turns_per_m, half_width, y, scroll;
    road_verge verge;
} road;

/* Where a seat starts. */
typedef struct grid_spot {
    bool as_authored; /* where the scene has it, and not at `place` */
    camber_place place;
} grid_spot;

/* The rosters list entities by slot: one for each part, and these. What is owned is a spawner's
 * traffic, or a scatter's. */
enum { ROSTER_ALL = PART_COUNT, ROSTER_OWNED, ROSTER_TRAFFIC, ROSTER_COUNT };

enum { TOUCH_CONTACTS, TOUCH_PATCHES, TOUCH_TRIGGERS, TOUCH_SET_COUNT };

/* A bit for each event_id. */
typedef uint64_t event_set;

/* What a slot holds, kept apart from the entities so that a search touches little memory. */
typedef struct slot {
    entity *entity;      /* its room, whether that is in use or not */
    uint32_t id_hash;    /* 0 while it is vacant */
    uint8_t sorted;      /* a bit for each of the two orders that lists it */
    uint16_t car_number; /* among the slots that can hold a car */
} slot;

/* How many rows of each table of state the world's rules have; 0 where there is no table. */
typedef struct state_widths {
    uint8_t world, body, states[PART_COUNT], seat_states[PART_COUNT];
} state_widths;

struct camber_world {
    camber_scene *scene;
    uint64_t seed;
    uint32_t rules;         /* the scene's */
    uint64_t founding_hash; /* of the above, as far as they affect behaviour */
    double tick_rate, dt;
    state_widths widths;
    uint32_t thought_ticks; /* a power of two, that comes about 15 times a second */

    /* Slots hold the seats, the other authored entities, the pools' instances, and the reserve. */
    uint32_t seats, first_pooled, first_spare, slot_count;
    slot *slots;
    slot_set *occupied;
    uint16_t planned[PART_COUNT]; /* how many slots before the reserve can hold each part */
    const entity *first_seat;     /* in the scene, or NULL */
    grid_spot *grid;              /* for each seat */
    double start_line;            /* its `along` */
    double least_run_out; /* between an open track's finish and its end, for any car to get there */

    world_state state;
    char *annex; /* the parts' state for each seat, and the order of each treadmill's slabs */
    size_t annex_size;
    touch_set touches[TOUCH_SET_COUNT];

    camber_buffer timers; /* see timers.h */
    uint64_t timers_digest;
    struct car_effects *effects; /* see effects.h */
    camber_buffer extras;        /* see extras.h */
    size_t extras_swept;         /* its size when it last had no gaps */

    road road;
    bool rosters_stale;
    bool any_draft;
    bool any_effect, any_thrown;    /* false only if no car has an effect, or flies off a track */
    uint32_t entity_count;          /* on ROSTER_ALL */
    entity **rosters[ROSTER_COUNT]; /* each ended by NULL */
    order cars;                     /* by x or z, to find what is near */
    order ahead;                    /* cars, obstacles and patches by `along`, for drivers */
    double car_reach;               /* the furthest that any car extends from its place in `cars` */

    /* With a script: the types of event that it handles, those that wait for it, each a byte for
     * its type and then its value, and the memory that its handlers run in. */
    event_set own_events;
    camber_buffer game_events;
    void *game_memory;
    camber_log log;

    /* For the step in hand. */
    int64_t game_work_left;
    int64_t road_looks; /* see clear_road.h */
    entity *made;       /* by the last command */
    /* The place, from 1, of the last frame's last command that applied and tunes; or 0. */
    uint32_t last_tuning;
    bool scene_changed; /* a command, even a script's, has changed what the world describes */
    const camber_frame *frame;
    const camber_listener *listener;
    event_set wanted;    /* by either listener; no others are built */
    bool grid_held;      /* a race has yet to start, so seats stand still */
    bool cars_in_order;  /* no car has moved, come or gone since contact sorted them */
    bool handling_stale; /* a command has retuned a car */
    bool cars_have_moved;
    order found, hits;
    uint32_t found_earlier; /* how many of `found`, sorted, are from contact's earlier passes */
    camber_buffer event;
};

/* Visits each entity that has a part, running or not, or is on another roster. An entity that
 * leaves meanwhile is still visited, with `in_world` false. */
#define EACH_WITH(e, world, roster)                                                                \
    for (entity *const *e##_cursor = (world)->rosters[roster], *e; (e = *e##_cursor);              \
         e##_cursor++) /* NOLINT(bugprone-macro-parentheses) */

/* The slot's entity, which must be there. */
static inline entity *world_entity(const camber_world *world, uint32_t slot_number) {
    return world->slots[slot_number].entity;
}

static inline bool world_occupied(const camber_world *world, uint32_t slot_number) {
    return world->slots[slot_number].id_hash != 0;
}

static inline bool world_is_seat(const camber_world *world, const entity *e) {
    return e->slot < world->seats;
}

/* Lights, cameras and the like have no parts, and stay out of the hash. */
static inline bool world_is_inert(const camber_world *world, const entity *e) {
    return !e->parts && !world_is_seat(world, e);
}

/* How many records a part's state for each seat has. A world without seats still has one ring. */
static inline uint32_t world_annex_rows(uint32_t seats) {
    return seats ? seats : 1;
}

/* The bytes of annex that a part takes. */
static inline size_t world_annex_size(uint32_t seats, const entity *e, component_id part) {
    size_t size = entity_has(e, part) && components[part].seat_state
                      ? world_annex_rows(seats) * components[part].seat_state->size
                      : 0;
    if (size && part == PART_TREADMILL)
        size += (((treadmill *)entity_part(e, part))->capacity * sizeof(uint16_t) + 7) / 8 * 8;
    return size;
}

/* The part's array of state, one record for each seat. */
static inline void *world_annex(const camber_world *world, const entity *e, component_id part) {
    size_t offset = e->annex;
    for (component_id earlier = PART_TREADMILL; earlier < part; earlier++)
        offset += world_annex_size(world->seats, e, earlier);
    return world->annex + offset;
}

/* The index of the slab that lies on stretch k is entry k mod segmentCount of this. */
static inline uint16_t *world_slab_order(const camber_world *world, const entity *e) {
    return (uint16_t *)((ring *)world_annex(world, e, PART_TREADMILL) +
                        world_annex_rows(world->seats));
}

/* Rounds up, but not for the last bit of a product such as 1.1 * 60. */
static inline int64_t world_ticks_in(const camber_world *world, double seconds) {
    return -real_floor_int(1e-6 - seconds * world->tick_rate);
}

#endif
