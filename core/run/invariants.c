/* What must hold after every step. Each check works its answer out afresh, in the plainest way,
 * rather than trust the lists and short cuts that the step uses. */
#include "core/road/anchor.h"
#include "core/road/road.h"
#include "core/road/treadmill.h"
#include "core/road/wall.h"
#include "core/run/contact_check.h"
#include "core/surface/scales.h"
#include "core/world/effects.h"
#include "core/world/records.h"

#define WALL_SLACK_M 0.5 /* where a bend is tighter than the lane is wide, its inner wall folds */

#define BROKEN(error, ...) error_set(error, CAMBER_INVALID, __VA_ARGS__)

typedef struct range_check {
    uint32_t rules;
    const char *group;
    const field *row; /* the first that is out of range */
} range_check;

static void invariants_check_record(void *context, const record *one) {
    range_check *check = context;
    if (check->row)
        return;
    check->group = one->group;
    check->row = field_out_of_range(one->table, one->data, check->rules);
}

static bool invariants_finite(const camber_world *world, const entity *e, camber_error *error) {
    range_check check = {.rules = world->rules};
    records_visit(world, e, invariants_check_record, &check);
    return !check.row || BROKEN(error, "finite-state: %s.%s.%s is out of range", e->identity.id,
                                check.group, check.row->name);
}

static bool invariants_slabs(const camber_world *world, const entity *e, camber_error *error) {
    if (!entity_runs(e, PART_TREADMILL) || world->road.track)
        return true;
    const treadmill *slabs = entity_part(e, PART_TREADMILL);
    const ring *rings = world_annex(world, e, PART_TREADMILL);
    anchors riders;
    anchors_of(world, slabs->player, &(uint32_t){0}, &riders);
    for (const anchor *rider = riders.items; rider < riders.items + riders.count; rider++) {
        const ring *own = &rings[rider->number];
        double threshold = treadmill_threshold(slabs, rider->z);
        bool inside = treadmill_stretch_z(slabs, own->first) >= threshold &&
                      treadmill_stretch_z(slabs, own->first - 1) < threshold;
        bool anchor_goes_later =
            rider->entity && rider->entity->pooled; /* a spawner may take it back */
        if (!own->live || !(inside || anchor_goes_later || (!rider->entity && slabs->player[0])))
            return BROKEN(
                error, "slabs-in-window: ring %u of %s starts at z %.17g, and its window at %.17g",
                rider->number, e->identity.id, treadmill_stretch_z(slabs, own->first), threshold);
    }
    return true;
}

static bool invariants_ledgers(const camber_world *world, const entity *e, camber_error *error) {
    if (!e->pooled)
        return true;
    const pool *own = entity_part(world_entity(world, e->source), PART_POOL);
    bool scattered = e->slot >= own->scattered, owned = !e->identity.owner && !scattered;
    if (e->slot < own->first || e->slot >= own->end || e->identity.birth > world->state.births)
        return BROKEN(error, "pool-ledger: %s is not one that its pool has lent out",
                      e->identity.id);
    EACH_WITH (owner, world, scattered ? PART_SCATTER : PART_SPAWNER)
        owned |= owner->identity.birth == (scattered ? -e->identity.owner : e->identity.owner);
    if (!owned)
        return BROKEN(error, "spawner-ledger: what put %s out is gone", e->identity.id);
    EACH_WITH (other, world, ROSTER_OWNED)
        if (scattered && other != e && other->identity.owner == e->identity.owner &&
            other->identity.place == e->identity.place)
            return BROKEN(error, "scatter-ledger: %s and %s are on one stretch", e->identity.id,
                          other->identity.id);
    return true;
}

/* Whether the car's centre is well inside a patch that applies to it, on a road with one leg. */
static bool invariants_plainly_on(const camber_world *world, const entity *car,
                                  const entity *ground) {
    const footprint *shape = &((patch *)entity_part(ground, PART_PATCH))->footprint;
    double distance = real_length(car->body.x - ground->body.x, car->body.z - ground->body.z);
    double inner =
        shape->shape == SHAPE_DISC ? shape->radius : real_min(shape->half_width, shape->half_depth);
    return distance < 0.999 * inner && car != ground && !car->body.airborne &&
           entity_runs(ground, PART_PATCH) && world->state.surfaces_enabled &&
           !road_legs_differ(world, car, ground, 0) &&
           (!shape->target_tag[0] || entity_tagged(car, shape->target_tag));
}

static bool invariants_near(double got, double base_times_scales, double most) {
    return fabs(got - real_min(base_times_scales, most)) <= 1e-9 * got;
}

static bool invariants_handling(const camber_world *world, const entity *car, camber_error *error) {
    if (!entity_runs(car, PART_CAR_DRIVE) || !world->state.tick)
        return true;
    const car_drive *drive = entity_part(car, PART_CAR_DRIVE);
    const touch_set *on = &world->touches[TOUCH_PATCHES];
    camber_handling h = drive->base, got = drive->state.handling;
    EACH_WITH (ground, world, PART_PATCH) {
        if (touch_has(on, touch_pair(car->slot, ground->slot)))
            h = scales_multiply(h, ((patch *)entity_part(ground, PART_PATCH))->scales);
        else if (on->count < world->found.capacity && invariants_plainly_on(world, car, ground))
            return BROKEN(error, "handling: %s is on %s, which has not noticed", car->identity.id,
                          ground->identity.id);
    }
    if (world->road.course)
        course_scale_by_zones(world->road.course, car->body.along, &h);
    if ((world->road.track || world->road.verge == VERGE_GRAVEL) &&
        (car->body.across < car->road.left || car->body.across > car->road.right))
        h = scales_multiply(h, surface_scales[SURFACE_GRAVEL]);
    if (world->state.tick < drive->state.boost_until)
        h = scales_multiply(h, drive->state.boost);
    EACH_EFFECT (one, world, car)
        h = scales_multiply(h, one->scales);
    h.max_speed *= 1 + drive->draft * drive->state.tow;
    h.acceleration *= 1 + drive->draft * drive->state.tow;
    bool same = invariants_near(got.grip, h.grip, 1) &&
                invariants_near(got.max_speed, h.max_speed, MAX_HANDLING) &&
                invariants_near(got.acceleration, h.acceleration, MAX_HANDLING) &&
                invariants_near(got.braking, h.braking, MAX_HANDLING) &&
                invariants_near(got.steer_rate, h.steer_rate, MAX_HANDLING) &&
                invariants_near(got.drag, h.drag, MAX_HANDLING);
    return same || BROKEN(error, "handling: %s does not have its base times its surfaces",
                          car->identity.id);
}

static bool invariants_walls(const camber_world *world, const entity *car, camber_error *error) {
    bool just_put_there = car->from.x == car->body.x && car->from.z == car->body.z;
    if (!entity_runs(car, PART_CAR_DRIVE) || entity_runs(car, PART_ATTACH) || just_put_there ||
        (world->grid_held && world_is_seat(world, car)))
        return true;
    if (world->road.course && course_wall_lines(world->road.course))
        return !wall_was_crossed(&world->road, car) ||
               BROKEN(error, "inside-walls: %s has gone into a wall at x %.3f, z %.3f",
                      car->identity.id, car->body.x, car->body.z);
    double left, right;
    road_walls(&world->road, &car->road, &left, &right);
    if (right == FIELD_FAR && left == -FIELD_FAR)
        return true;
    return (car->body.across >= left - WALL_SLACK_M && car->body.across <= right + WALL_SLACK_M) ||
           BROKEN(error, "inside-walls: %s is %.3f m across, and the walls are at %.3f and %.3f",
                  car->identity.id, car->body.across, left, right);
}

/* A restored world has nothing but the state, so stepping it too shows up anything stale or hidden.
 */
static bool invariants_restore(const camber_world *world, camber_error *error) {
    camber_buffer saved = {0};
    camber_error why;
    camber_world_save(world, false, &saved);
    camber_world *clone = saved.failed ? NULL : camber_world_clone(world);
    camber_world *restored =
        clone ? camber_world_restore(world->scene, saved.data, saved.size, &why) : NULL;
    bool holds = restored;
    if (restored) {
        camber_frame frame = {0};
        camber_world_step(clone, &frame, NULL);
        camber_world_step(restored, &frame, NULL);
        holds = camber_world_hash(clone) == camber_world_hash(restored) ||
                BROKEN(error, "save-restore: the restored world parts from this one in one tick");
    } else if (!clone || why.status == CAMBER_NO_MEMORY) {
        error_no_memory(error);
    } else {
        BROKEN(error, "save-restore: %s", why.message);
    }
    camber_world_destroy(restored);
    camber_world_destroy(clone);
    camber_buffer_free(&saved);
    return holds;
}

static const struct world_invariant {
    bool (*holds)(const camber_world *world, camber_error *error);
    uint16_t since, until;
} world_invariants[] = {{.holds = invariants_restore}, {.holds = contact_check, .since = 2}};

bool camber_world_check(const camber_world *world, camber_error *error) {
    EACH_WITH (e, world, ROSTER_ALL)
        if (!invariants_finite(world, e, error) || !invariants_slabs(world, e, error) ||
            !invariants_ledgers(world, e, error) || !invariants_handling(world, e, error) ||
            !invariants_walls(world, e, error))
            return false;
    for (size_t i = 0; i < COUNT_OF(world_invariants); i++)
        if (IN_RULES(&world_invariants[i], world->rules) &&
            !world_invariants[i].holds(world, error))
            return false;
    return true;
}
