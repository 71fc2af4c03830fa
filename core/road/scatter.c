#include "core/road/scatter.h"

#include "core/math/random.h"
#include "core/road/anchor.h"
#include "core/road/road.h"
#include "core/surface/footprint.h"
#include "core/traffic/pool.h"
#include "core/world/roster.h"

#define PLAIN_STRETCH_M 20.0
enum { PLAIN_STRETCHES_BEHIND = 2 };

/* The road as stretches: number k is centred on origin + k * length. */
typedef struct lattice {
    double origin, length;
    int64_t period;  /* how many go round a closed track, or 0 */
    uint64_t layout; /* changes when stretches move about */
    uint32_t rows;
    scatter_span spans[CAMBER_MAX_SEATS]; /* what each ring covers now */
} lattice;

static void scatter_read_treadmill(const camber_world *world, const entity *e, lattice *out) {
    const treadmill *slabs = entity_part(e, PART_TREADMILL);
    const ring *rings = world_annex(world, e, PART_TREADMILL);
    out->origin = slabs->state.origin;
    out->length = slabs->segment_length;
    out->layout = mix_word((uint64_t)e->identity.birth, (uint64_t)slabs->state.layout);
    for (uint32_t row = 0; row < out->rows; row++)
        out->spans[row] =
            (scatter_span){rings[row].first, rings[row].live ? slabs->segment_count : 0};
}

static void scatter_read_drivers(const camber_world *world, lattice *out) {
    const road *way = &world->road;
    int64_t total = way->track ? real_floor_int(real_max(way->length / PLAIN_STRETCH_M, 1)) : 0;
    out->length = total ? way->length / (double)total : PLAIN_STRETCH_M;
    out->origin = out->length / 2;
    out->period = way->loop > 0 ? total : 0;
    out->layout = 0;
    memset(out->spans, 0, out->rows * sizeof *out->spans);
    anchors drivers;
    anchors_of_drivers(world, &drivers);
    for (const anchor *rider = drivers.items; rider < drivers.items + drivers.count; rider++) {
        int64_t first = real_floor_int(rider->along / out->length) - PLAIN_STRETCHES_BEHIND;
        int64_t end = first + SCATTER_PLAIN_RING;
        if (out->period && out->period < SCATTER_PLAIN_RING) {
            first = 0;
            end = total;
        } else if (total && !out->period) {
            first = first < 0 ? 0 : first;
            end = end > total ? total : end;
        }
        out->spans[rider->number] = (scatter_span){first, end - first};
    }
}

static int64_t scatter_wrap(const lattice *stretches, int64_t stretch) {
    int64_t period = stretches->period;
    return period ? (stretch % period + period) % period : stretch;
}

static bool scatter_covered(const lattice *stretches, const scatter_span *spans, uint32_t rows,
                            int64_t stretch) {
    for (uint32_t row = 0; row < rows; row++) {
        int64_t place = scatter_wrap(stretches, stretch - spans[row].first);
        if (place >= 0 && place < spans[row].count)
            return true;
    }
    return false;
}

/* Half the width and depth of whatever the blueprint puts in a car's way. */
static vec2 scatter_size(const entity *blueprint) {
    const footprint *shape = entity_has(blueprint, PART_PATCH)
                                 ? &((patch *)entity_part(blueprint, PART_PATCH))->footprint
                             : entity_has(blueprint, PART_TRIGGER)
                                 ? &((trigger *)entity_part(blueprint, PART_TRIGGER))->footprint
                                 : NULL;
    if (!shape)
        return (vec2){blueprint->hull.half_width, blueprint->hull.half_depth};
    return footprint_size(shape);
}

static bool scatter_near_start(const camber_world *world, const lattice *stretches, int64_t stretch,
                               double clear_m) {
    const entity *road_entity = world->road.treadmill;
    if (road_entity) /* its stretch 0 was laid this far behind the player */
        return fabs((double)stretch * stretches->length -
                    ((treadmill *)entity_part(road_entity, PART_TREADMILL))->recycle_behind) <
               clear_m;
    return fabs(road_gap(&world->road, stretches->origin + (double)stretch * stretches->length -
                                           world->start_line)) < clear_m;
}

static void scatter_fill(camber_world *world, const entity *e, const lattice *stretches,
                         int64_t stretch) {
    const scatter *props = entity_part(e, PART_SCATTER);
    uint64_t own = mix_bytes((uint64_t)props->seed, props->pool, strlen(props->pool));
    uint64_t stream = random_stream(random_stream(world->seed, own), (uint64_t)stretch);
    if (random_unit(&stream) >= props->chance ||
        scatter_near_start(world, stretches, stretch, props->clear_start))
        return;
    const entity *blueprint = pool_find(world, props->pool);
    if (!blueprint)
        return;

    const road *way = &world->road;
    vec2 size = scatter_size(blueprint);
    double shift = random_between(&stream, -1, 1) * real_max(stretches->length / 2 - size.z, 0);
    camber_place place = {
        road_normalise(way, stretches->origin + (double)stretch * stretches->length + shift), 0};
    camber_station station = road_station(way, place.along);
    double room = real_max((station.right - station.left) / 2 - size.x, 0);
    place.across = (station.left + station.right) / 2 + random_between(&stream, -room, room);
    vec3 position = road_point(way, &station, place.across);
    const mesh *looks = entity_has(blueprint, PART_MESH) ? entity_part(blueprint, PART_MESH) : NULL;
    position.y += looks ? looks->position.y : 0;

    uint8_t bytes[128];
    camber_buffer extras = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    size_t map = camber_open_map(&extras, NULL);
    camber_put_text(&extras, "scatterId", e->identity.id);
    camber_close(&extras, map);
    pool_spawn(world, &(pool_request){.pool = props->pool,
                                      .position = position,
                                      .yaw = road_yaw(&station) + (looks ? looks->rotation.y : 0),
                                      .place = &place,
                                      .scattered = true,
                                      .identity = {.owner = -e->identity.birth, .place = stretch},
                                      .extras = camber_value_in(&extras)});
}

/* The first stretch from `stretch` on that lies outside `span`. */
static int64_t scatter_past(scatter_span span, int64_t stretch) {
    return stretch >= span.first && stretch < span.first + span.count ? span.first + span.count
                                                                      : stretch;
}

/* Visits the stretches of `span` that lie outside `other`. */
#define EACH_STRETCH_BEYOND(stretch, span, other)                                                  \
    for (int64_t stretch = scatter_past(other, (span).first);                                      \
         (stretch) < (span).first + (span).count;                                                  \
         (stretch) = scatter_past(other, (stretch) + 1)) /* NOLINT(bugprone-macro-parentheses) */

static bool scatter_drops_any(const lattice *stretches, const scatter_span *before) {
    for (uint32_t row = 0; row < stretches->rows; row++)
        EACH_STRETCH_BEYOND (stretch, before[row], stretches->spans[row])
            if (!scatter_covered(stretches, stretches->spans, stretches->rows, stretch))
                return true;
    return false;
}

static void scatter_update(camber_world *world, const entity *e, const lattice *stretches) {
    scatter *props = entity_part(e, PART_SCATTER);
    scatter_span *before = world_annex(world, e, PART_SCATTER);
    const scatter_span *now = stretches->spans;
    uint32_t rows = stretches->rows;
    bool relaid = props->state.layout != stretches->layout;
    if (!relaid && memcmp(before, now, rows * sizeof *now) == 0)
        return;

    if (relaid)
        memset(before, 0, rows * sizeof *before);
    if (relaid || scatter_drops_any(stretches, before))
        EACH_WITH (instance, world, ROSTER_OWNED)
            if (instance->identity.owner == -e->identity.birth &&
                (relaid || !scatter_covered(stretches, now, rows, instance->identity.place)))
                pool_release(world, instance);
    for (uint32_t row = 0; row < rows; row++)
        EACH_STRETCH_BEYOND (stretch, now[row], before[row])
            if (!scatter_covered(stretches, before, rows, stretch) &&
                !scatter_covered(stretches, now, row, stretch))
                scatter_fill(world, e, stretches, scatter_wrap(stretches, stretch));
    memcpy(before, now, rows * sizeof *now);
    props->state.layout = stretches->layout;
    roster_refresh(world); /* which moves no scatter on its roster */
}

void scatter_step(camber_world *world) {
    if (!world->rosters[PART_SCATTER][0])
        return;
    lattice stretches;
    stretches.period = 0;
    stretches.rows = world_annex_rows(world->seats);
    if (world->road.treadmill)
        scatter_read_treadmill(world, world->road.treadmill, &stretches);
    else
        scatter_read_drivers(world, &stretches);
    EACH_WITH (e, world, PART_SCATTER)
        if (entity_runs(e, PART_SCATTER))
            scatter_update(world, e, &stretches);
}
