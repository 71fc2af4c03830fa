/* The world's hash, which a recording takes on every tick.
 *
 * Props and identities change seldom, so they come in through each entity's digest. The rest is
 * tables of state, whose rows are consecutive words and can be mixed in a plain loop. */
#include "core/math/lanes.h"
#include "core/math/mix.h"
#include "core/world/records.h"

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

/* From rules 2 the words go into four lanes by turns. The last four of a record may overlap those
 * before. Each step is one to one in the word that it takes. */
enum { QUAD = 4 };

static size_t hash_quad_at(size_t at, size_t width) {
    return at + QUAD <= width ? at : width - QUAD;
}

static void hash_quads(uint64_t own[QUAD], const void *words, size_t width) {
    for (size_t at = 0; at < width; at += QUAD) {
        uint64_t next[QUAD];
        memcpy(next, (const char *)words + 8 * hash_quad_at(at, width), sizeof next);
        for (int lane = 0; lane < QUAD; lane++)
            own[lane] = (own[lane] << 24 | own[lane] >> 40) + next[lane];
    }
}

static void hash_sum_movers(const camber_world *world, uint64_t sum[QUAD]) {
    EACH_WITH (e, world, ROSTER_ALL) {
        if (world_is_inert(world, e))
            continue;
        uint64_t own[QUAD] = {e->digest};
        hash_quads(own, &e->body, world->widths.body);
        if (entity_has(e, PART_CAR_DRIVE))
            hash_quads(own, entity_part_state(e, PART_CAR_DRIVE),
                       world->widths.states[PART_CAR_DRIVE]);
        for (int lane = 0; lane < QUAD; lane++) {
            sum[lane] ^= sum[lane] >> 29;
            sum[lane] += (sum[lane] << 9) + own[lane];
        }
    }
}

#if LANES
LANES_CODE static inline __m256i hash_quads_lanes(__m256i own, const void *words, size_t width) {
    const __m256i rotation = _mm256_setr_epi64x(0x0403020100070605, 0x0c0b0a09080f0e0d,
                                                0x0403020100070605, 0x0c0b0a09080f0e0d);
#pragma GCC unroll 16
    for (size_t at = 0; at < width; at += QUAD)
        own = _mm256_add_epi64(
            _mm256_shuffle_epi8(own, rotation),
            _mm256_loadu_si256((const void *)((const char *)words + 8 * hash_quad_at(at, width))));
    return own;
}

/* hash_sum_movers, under rules that have all of both tables. */
LANES_CODE static void hash_sum_movers_lanes(const camber_world *world, uint64_t out[QUAD]) {
    __m256i sum = _mm256_setzero_si256();
    EACH_WITH (e, world, ROSTER_ALL) {
        if (world_is_inert(world, e))
            continue;
        __m256i own = _mm256_zextsi128_si256(_mm_cvtsi64_si128((long long)e->digest));
        own = hash_quads_lanes(own, &e->body, WIDTH_OF(body));
        if (entity_has(e, PART_CAR_DRIVE))
            own = hash_quads_lanes(own, &((car_drive *)entity_part(e, PART_CAR_DRIVE))->state,
                                   WIDTH_OF(car_state));
        sum ^= _mm256_srli_epi64(sum, 29);
        sum = _mm256_add_epi64(sum, _mm256_add_epi64(_mm256_slli_epi64(sum, 9), own));
    }
    _mm256_storeu_si256((void *)out, sum);
}
#endif

static uint64_t hash_movers(uint64_t hash, const camber_world *world) {
    void (*sum_up)(const camber_world *, uint64_t[QUAD]) = hash_sum_movers;
#if LANES
    if (world->widths.body == WIDTH_OF(body) &&
        world->widths.states[PART_CAR_DRIVE] == WIDTH_OF(car_state) && lanes_available())
        sum_up = hash_sum_movers_lanes;
#endif
    uint64_t sum[QUAD] = {0};
    sum_up(world, sum);
    for (int lane = 0; lane < QUAD; lane++)
        hash = mix_word(hash, sum[lane]);
    return hash;
}

/* ---- The other parts' state ---- */

#define EACH_OTHER_STATE(part, world)                                                              \
    for (component_id part = PART_CAR_DRIVE + 1; (part) < PART_COUNT; (part)++)                    \
        if ((world)->rosters[part][0] &&                                                           \
            (world)->widths.states[part]) /* NOLINT(bugprone-macro-parentheses) */

static uint64_t hash_own_states(uint64_t hash, const camber_world *world, component_id part) {
    size_t width = world->widths.states[part];
    EACH_WITH (e, world, part)
        hash = mix_word(hash, hash_any(part, entity_part_state(e, part), width));
    return hash;
}

static uint64_t hash_seat_states_1(uint64_t hash, const camber_world *world, component_id part) {
    const field_table *table = components[part].seat_state;
    size_t width = world->widths.seat_states[part];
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
    size_t width = world->widths.seat_states[part], rows = world_annex_rows(world->seats);
    size_t run = 8 * width == table->size ? rows : 1;
    EACH_WITH (e, world, part) {
        const char *words = world_annex(world, e, part);
        uint64_t own = part;
        for (size_t row = 0; row < rows; row += run)
            own = hash_any(own, words + row * table->size, run * width);
        hash = mix_word(hash, own);
    }
    return hash;
}

static uint64_t hash_entities_1(uint64_t hash, const camber_world *world) {
    hash = hash_movers_1(hash, world);
    EACH_OTHER_STATE (part, world) {
        hash = hash_own_states(hash, world, part);
        hash = world->widths.seat_states[part] ? hash_seat_states_1(hash, world, part) : hash;
    }
    return hash;
}

static uint64_t hash_entities(uint64_t hash, const camber_world *world) {
    hash = hash_movers(hash ^ world->timers_digest, world);
    EACH_OTHER_STATE (part, world) {
        hash = hash_own_states(hash, world, part);
        hash = world->widths.seat_states[part] ? hash_seat_states(hash, world, part) : hash;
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
    uint64_t hash = hash_any(world->founding_hash, &world->state, world->widths.world);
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
