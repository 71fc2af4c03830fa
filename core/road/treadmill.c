#include "core/road/treadmill.h"

#include "core/road/anchor.h"
#include "core/world/event.h"

static int64_t treadmill_modulo(int64_t value, int64_t count) {
    int64_t rest = value % count;
    return rest < 0 ? rest + count : rest;
}

static void treadmill_slab_id(const entity *e, uint32_t ring_number, uint32_t index, char *id) {
    char *end = text_append(id, e->identity.id);
    if (ring_number)
        end = text_append_number(text_append(end, "#"), ring_number + 1);
    text_append_number(text_append(end, ":road:"), index);
}

/* The slab that lies on `stretch`. */
static void treadmill_slab(const camber_world *world, const entity *e, uint32_t ring_number,
                           int64_t stretch, camber_slab *slab) {
    const treadmill *slabs = entity_part(e, PART_TREADMILL);
    double z = treadmill_stretch_z(slabs, stretch), turns_per_m = 1 / slabs->curve.wavelength;
    sin_cos swing = real_sin_cos_turns(z * turns_per_m);
    double slope = slabs->curve.amplitude * REAL_TAU * turns_per_m * swing.cos;
    slab->treadmill = e->identity.id;
    slab->index = world_slab_order(world, e)[treadmill_modulo(stretch, slabs->segment_count)];
    slab->x = slabs->curve.amplitude * swing.sin + 0.0;
    slab->y = slabs->road_y - slabs->road_thickness / 2;
    slab->z = z + 0.0;
    slab->yaw = slabs->align_to_curve ? real_atan(slope) + 0.0 : 0;
    treadmill_slab_id(e, ring_number, slab->index, slab->id);
}

/* The first stretch whose centre is at or past `threshold`. */
static int64_t treadmill_first_stretch(const treadmill *slabs, double threshold) {
    int64_t first = -real_floor_int((slabs->state.origin - threshold) / slabs->segment_length);
    if (treadmill_stretch_z(slabs, first) < threshold) /* the division rounded */
        return first + 1;
    return treadmill_stretch_z(slabs, first - 1) >= threshold ? first - 1 : first;
}

static void treadmill_announce_ring(camber_world *world, const entity *e, uint32_t number,
                                    int seat) {
    const treadmill *slabs = entity_part(e, PART_TREADMILL);
    camber_buffer *out = EVENT_OPEN(world, EVENT_TREADMILL_READY, ID(e));
    size_t list = camber_open_list(out, "segmentIds");
    for (uint32_t index = 0; index < slabs->segment_count; index++) {
        field_text id;
        treadmill_slab_id(e, number, index, id);
        camber_put_text(out, NULL, id);
    }
    camber_close(out, list);
    event_send(world, EVENT_TREADMILL_READY, seat);
}

/* Emits an event for each slab that jumped when the ring moved on from `old_first`. */
static void treadmill_announce_jumps(camber_world *world, const entity *e, const anchor *rider,
                                     int seat, int64_t old_first) {
    const treadmill *slabs = entity_part(e, PART_TREADMILL);
    const ring *own = (ring *)world_annex(world, e, PART_TREADMILL) + rider->number;
    int64_t count = slabs->segment_count;
    for (int64_t stretch = own->first; stretch < own->first + count; stretch++) {
        if (stretch >= old_first && stretch < old_first + count)
            continue;
        int64_t laps = (stretch - old_first - treadmill_modulo(stretch - old_first, count)) / count;
        camber_slab slab;
        treadmill_slab(world, e, rider->number, stretch, &slab);
        EVENT_OPEN(world, EVENT_TREADMILL_RECYCLED, TEXT(slab.id), ID(e), NUMBER(slab.index),
                   NUMBER(slab.x), NUMBER(slab.z), NUMBER(laps),
                   NUMBER(slabs->state.scrolled + rider->z - own->odometer_zero));
        event_send(world, EVENT_TREADMILL_RECYCLED, seat);
    }
}

/* Brings a ring to each anchor, and drops the rings that have lost theirs. */
static void treadmill_follow(camber_world *world, entity *e, const anchors *riders, bool fresh) {
    treadmill *slabs = entity_part(e, PART_TREADMILL);
    ring *rings = world_annex(world, e, PART_TREADMILL);
    const anchor *rider = riders->items, *end = rider + riders->count;
    for (uint32_t number = 0; number < world_annex_rows(world->seats); number++) {
        ring *own = &rings[number], before = *own;
        if (rider == end || rider->number != number) {
            *own = (ring){0};
            continue;
        }
        int seat = riders->per_driver && world->seats ? (int)number : -1;
        double threshold = treadmill_threshold(slabs, rider->z);
        if (treadmill_stretch_z(slabs, own->first) < threshold ||
            treadmill_stretch_z(slabs, own->first - 1) >= threshold)
            own->first = treadmill_first_stretch(slabs, threshold);
        own->live = true;
        if (fresh || !before.live)
            own->odometer_zero = slabs->state.scrolled + rider->z;
        if (event_is_wanted(world, EVENT_TREADMILL_READY) &&
            (!before.live || !slabs->state.announced))
            treadmill_announce_ring(world, e, number, seat);
        if (event_is_wanted(world, EVENT_TREADMILL_RECYCLED) && before.live && !fresh &&
            own->first != before.first)
            treadmill_announce_jumps(world, e, rider, seat, before.first);
        rider++;
    }
}

static void treadmill_advance(camber_world *world, entity *e, bool scrolls) {
    treadmill *slabs = entity_part(e, PART_TREADMILL);
    treadmill_state *state = &slabs->state;
    anchors riders;
    anchors_of(world, slabs->player, &slabs->player_hint, &riders);
    bool fresh = !state->laid;
    if (fresh) {
        state->origin = riders.items[0].z - slabs->recycle_behind;
        state->scrolled = 0;
        state->layout++;
        state->laid = true;
        for (int64_t index = 0; index < slabs->segment_count; index++)
            world_slab_order(world, e)[index] = (uint16_t)index;
    } else if (scrolls && slabs->scroll_speed != 0) {
        double travel = slabs->scroll_speed / world->tick_rate;
        state->origin -= travel;
        state->scrolled += travel;
    }
    treadmill_follow(world, e, &riders, fresh);
}

void treadmill_catch_up(camber_world *world) {
    EACH_WITH (e, world, PART_TREADMILL)
        if (entity_runs(e, PART_TREADMILL))
            treadmill_advance(world, e, false);
}

void treadmill_step(camber_world *world) {
    EACH_WITH (e, world, PART_TREADMILL) {
        if (entity_runs(e, PART_TREADMILL)) {
            treadmill_advance(world, e, true);
            ((treadmill *)entity_part(e, PART_TREADMILL))->state.announced = true;
        }
    }
}

void treadmill_reset(entity *e) {
    ((treadmill *)entity_part(e, PART_TREADMILL))->state.laid = false;
}

/* New slabs join at the head of the ring that starts at `first`. The highest numbered ones leave,
 * and the rest close up. */
static void treadmill_recount(uint16_t *indices, int64_t first, int64_t old_count, int64_t count) {
    uint16_t lined_up[MAX_RING_SLABS];
    int64_t kept = 0;
    for (int64_t place = 0; place < old_count; place++) {
        uint16_t index = indices[treadmill_modulo(first + place, old_count)];
        if (index < count)
            lined_up[kept++] = index;
    }
    for (int64_t place = 0; place < count; place++)
        indices[treadmill_modulo(first + place, count)] =
            place < kept ? lined_up[place] : (uint16_t)place;
}

void treadmill_retune(camber_world *world, entity *e, const treadmill *before) {
    treadmill *slabs = entity_part(e, PART_TREADMILL);
    ring *rings = world_annex(world, e, PART_TREADMILL);
    int64_t first = 0;
    for (uint32_t number = world_annex_rows(world->seats); number-- > 0;)
        first = rings[number].live ? rings[number].first : first;

    if (slabs->segment_count != before->segment_count)
        treadmill_recount(world_slab_order(world, e), first, before->segment_count,
                          slabs->segment_count);
    if (slabs->segment_length != before->segment_length) {
        /* The rearmost slab stays where it is and becomes stretch 0, so `origin` stays small. */
        uint16_t *indices = world_slab_order(world, e), turned[MAX_RING_SLABS];
        for (int64_t place = 0; place < slabs->segment_count; place++)
            turned[place] = indices[treadmill_modulo(first + place, slabs->segment_count)];
        memcpy(indices, turned, (size_t)slabs->segment_count * sizeof *indices);
        slabs->state.origin = treadmill_stretch_z(before, first);
        for (uint32_t number = 0; number < world_annex_rows(world->seats); number++)
            rings[number].first -= rings[number].live ? first : 0;
    }
    if (slabs->segment_length != before->segment_length ||
        slabs->lane_width != before->lane_width ||
        slabs->curve.amplitude != before->curve.amplitude ||
        slabs->curve.wavelength != before->curve.wavelength)
        slabs->state.layout++;
}

/* The cursor counts slabs in its lowest 16 bits, rings in the next 16, and treadmills above. */
bool camber_world_next_slab(const camber_world *world, int seat, uint64_t *cursor,
                            camber_slab *slab) {
    for (const entity *e; (e = world->rosters[PART_TREADMILL][*cursor >> 32]);) {
        const treadmill *slabs = entity_part(e, PART_TREADMILL);
        const ring *rings = world_annex(world, e, PART_TREADMILL);
        uint32_t number = (*cursor >> 16) & 0xffff, place = *cursor & 0xffff;
        if (!e->in_world || !slabs->state.laid || number == world_annex_rows(world->seats)) {
            *cursor = (*cursor | UINT32_MAX) + 1;
            continue;
        }
        /* A seat without a ring of its own sees the first that there is. */
        uint32_t seen = seat < 0 ? number : (uint32_t)seat;
        if (seen >= world_annex_rows(world->seats) || (seat >= 0 && !rings[seen].live))
            for (seen = 0; seen < number && !rings[seen].live;)
                seen++;
        if (seen != number || !rings[number].live || place == slabs->segment_count) {
            *cursor = (*cursor | UINT16_MAX) + 1;
            continue;
        }
        /* Slabs come in the order of their places in the ring, which recycling does not change. */
        int64_t first = rings[number].first;
        treadmill_slab(world, e, number,
                       first + treadmill_modulo(place - first, slabs->segment_count), slab);
        ++*cursor;
        return true;
    }
    return false;
}
