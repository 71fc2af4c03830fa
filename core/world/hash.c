/* The world's hash, which a recording takes on every tick.
 *
 * Props and identities change seldom, so they come in through each entity's digest. The rest is
 * tables of state, whose rows are consecutive words and can be mixed in a plain loop. */
#include "core/math/lanes.h"
#include "core/math/mix.h"
#include "core/world/records.h"

/* How many rows of a table of state the rules have. Later rows only ever follow earlier ones. */
static size_t hash_width(const field_table *table, uint32_t rules) {
    size_t width = table->count;
    while (width && table->rows[width - 1].since > rules)
        width--;
    return width;
}

/* Within a record, a rotation and an addition for each word: cheap, one to one, and no two words
 * meet at the same rotation. The caller's mix_word then multiplies once for the whole record. */
static inline uint64_t hash_words(uint64_t hash, const void *words, size_t width) {
#pragma GCC unroll 16
    for (size_t i = 0; i < width; i++) {
        uint64_t word;
        memcpy(&word, (const char *)words + 8 * i, 8);
        hash = ((hash << 23) | (hash >> 41)) + word;
    }
    return hash;
}

static __attribute__((noinline)) uint64_t hash_any(uint64_t hash, const void *words, size_t width) {
    return hash_words(hash, words, width);
}

/* The same, in straight-line code for a record of the `usual` width. */
#define HASH_RECORD(hash, words, width, usual)                                                     \
    ((width) == (usual) ? hash_words(hash, words, usual) : hash_any(hash, words, width))

#define WIDTH_OF(type) (sizeof(type) / 8)

/* ---- Bodies and cars, which are most of the state ---- */

static uint64_t hash_movers_1(uint64_t hash, const camber_world *world) {
    enum { BODY_WIDTH = 8, CAR_WIDTH = 17 };
    EACH_WITH (e, world, ROSTER_ALL)
        if (!world_is_inert(world, e))
            hash = mix_word(hash, hash_words(e->digest, &e->body, BODY_WIDTH));
    EACH_WITH (e, world, PART_CAR_DRIVE)
        hash = mix_word(
            hash, hash_words(PART_CAR_DRIVE, entity_part_state(e, PART_CAR_DRIVE), CAR_WIDTH));
    return hash;
}

/* Four words side by side. These are whole numbers, so any processor gives the same. */
typedef uint64_t quad __attribute__((vector_size(32), aligned(8), may_alias));

#define ALWAYS_INLINE inline __attribute__((always_inline))

/* hash_words in four lanes, for at least four words. The last four may overlap those before. */
static ALWAYS_INLINE void hash_quads(quad *hash, const void *words, size_t width) {
#pragma GCC unroll 16
    for (size_t at = 0; at < width; at += 4) {
        const quad *next =
            (const quad *)((const uint64_t *)words + (at + 4 <= width ? at : width - 4));
        *hash = (*hash << 23 | *hash >> 41) + *next;
    }
}

static ALWAYS_INLINE uint64_t hash_movers_of(uint64_t hash, const camber_world *world,
                                             size_t body_width, size_t car_width) {
    quad sum = {0};
    EACH_WITH (e, world, ROSTER_ALL) {
        if (world_is_inert(world, e))
            continue;
        quad own = {e->digest};
        hash_quads(&own, &e->body, body_width);
        if (entity_has(e, PART_CAR_DRIVE))
            hash_quads(&own, &((car_drive *)entity_part(e, PART_CAR_DRIVE))->state, car_width);
        sum += sum << 9; /* each of these steps is one to one */
        sum = (sum ^ sum >> 29) + own;
    }
    for (int lane = 0; lane < 4; lane++)
        hash = mix_word(hash, sum[lane]);
    return hash;
}

#if LANES
LANES_CODE static uint64_t hash_movers_lanes(uint64_t hash, const camber_world *world) {
    return hash_movers_of(hash, world, WIDTH_OF(body), WIDTH_OF(car_state));
}
#endif

static uint64_t hash_movers(uint64_t hash, const camber_world *world) {
    size_t body_width = hash_width(&body_table, world->rules);
    size_t car_width = hash_width(&car_state_table, world->rules);
#if LANES
    if (body_width == WIDTH_OF(body) && car_width == WIDTH_OF(car_state) && lanes_available())
        return hash_movers_lanes(hash, world);
#endif
    return hash_movers_of(hash, world, body_width, car_width);
}

/* ---- The other parts' state ---- */

#define EACH_OTHER_STATE(part, world)                                                              \
    for (component_id part = PART_CAR_DRIVE + 1; (part) < PART_COUNT; (part)++)                    \
        if ((world)->rosters[part][0] &&                                                           \
            components[part].state) /* NOLINT(bugprone-macro-parentheses) */

static uint64_t hash_own_states(uint64_t hash, const camber_world *world, component_id part) {
    size_t width = hash_width(components[part].state, world->rules);
    EACH_WITH (e, world, part)
        hash = mix_word(hash, hash_any(part, entity_part_state(e, part), width));
    return hash;
}

static uint64_t hash_seat_states_1(uint64_t hash, const camber_world *world, component_id part) {
    const field_table *table = components[part].seat_state;
    size_t width = hash_width(table, world->rules);
    EACH_WITH (e, world, part) {
        const char *words = world_annex(world, e, part);
        for (uint32_t row = 0; row < world_annex_rows(world->seats); row++, words += table->size)
            hash = mix_word(hash, part == PART_SCATTER ? hash_words(row, words, 2)
                                                       : HASH_RECORD(row, words, width, 3));
    }
    return hash;
}

/* The seats' records count as one, so that where they have no gaps they are one run of words. */
static uint64_t hash_seat_states(uint64_t hash, const camber_world *world, component_id part) {
    const field_table *table = components[part].seat_state;
    size_t width = hash_width(table, world->rules), rows = world_annex_rows(world->seats);
    size_t run = 8 * width == table->size ? rows : 1;
    EACH_WITH (e, world, part) {
        const char *words = world_annex(world, e, part);
        for (size_t row = 0; row < rows; row += run)
            hash = hash_any(hash, words + row * table->size, run * width);
        hash = mix_word(hash, part);
    }
    return hash;
}

static uint64_t hash_entities_1(uint64_t hash, const camber_world *world) {
    hash = hash_movers_1(hash, world);
    EACH_OTHER_STATE (part, world) {
        hash = hash_own_states(hash, world, part);
        hash = components[part].seat_state ? hash_seat_states_1(hash, world, part) : hash;
    }
    return hash;
}

static uint64_t hash_entities(uint64_t hash, const camber_world *world) {
    hash = hash_movers(hash, world);
    EACH_OTHER_STATE (part, world) {
        hash = hash_own_states(hash, world, part);
        hash = components[part].seat_state ? hash_seat_states(hash, world, part) : hash;
    }
    return hash;
}

static const struct hash_way {
    uint64_t (*mix)(uint64_t hash, const camber_world *world);
    uint16_t since, until;
} hash_ways[] = {{hash_entities_1, .until = 1}, {hash_entities, .since = 2}};

/* Slots depend on capacities, so a pair goes by its entities' births. */
static uint64_t hash_touches(uint64_t hash, const camber_world *world, const touch_set *set) {
    for (uint32_t i = 0; i < set->count; i++) {
        uint32_t other = touch_other(set->pairs[i]);
        hash =
            mix_word(hash, (uint64_t)world_entity(world, touch_car(set->pairs[i]))->identity.birth);
        hash = mix_word(
            hash, other == TOUCH_WALL ? 0 : (uint64_t)world_entity(world, other)->identity.birth);
    }
    return mix_word(hash, set->count);
}

uint64_t camber_world_hash(const camber_world *world) {
    uint64_t hash =
        hash_any(world->founding_hash, &world->state, hash_width(&world_state_table, world->rules));
    for (const struct hash_way *way = hash_ways; way < hash_ways + COUNT_OF(hash_ways); way++)
        if (IN_RULES(way, world->rules))
            hash = way->mix(hash, world);
    EACH_WITH (e, world, PART_TREADMILL) {
        const uint16_t *indices = world_slab_order(world, e);
        for (uint32_t place = 0, count = records_slab_count(e); place < count; place++)
            hash = mix_word(hash, indices[place]);
    }
    for (int set = 0; set < TOUCH_SET_COUNT; set++)
        hash = hash_touches(hash, world, &world->touches[set]);
    return mix_finish(hash);
}
