#include "core/run/contact_check.h"

#include "core/car/collision.h"
#include "core/car/contact.h"
#include "core/car/motion.h"
#include "core/race/race.h"
#include "core/road/road.h"
#include "core/road/wall.h"

#define ROUNDING 1e-9
#define CLEAR_M 0.01 /* an overlap that counts as none */
/* Of the wider one's half width, that a car in a pile may be overlapped. */
#define CRUSH_SHARE 0.5

#define BROKEN(error, ...) error_set(error, CAMBER_INVALID, __VA_ARGS__)

/* Of all the cars that a blow can move. */
typedef struct totals {
    vec2 momentum;
    double energy, scale; /* the sum of the momenta's sizes, which rounding goes by */
    double fastest;       /* that a corner moves */
} totals;

static totals check_totals(const camber_world *world) {
    totals sum = {0};
    EACH_WITH (car, world, PART_CAR_DRIVE) {
        const body *b = &car->body;
        if (!collision_yields(world, car))
            continue;
        double mass = car->hull.mass, squared = b->vx * b->vx + b->vz * b->vz;
        sum.momentum.x += mass * b->vx;
        sum.momentum.z += mass * b->vz;
        sum.energy += (mass * squared + car->hull.inertia * b->yaw_rate * b->yaw_rate) / 2;
        sum.fastest = real_max(sum.fastest, sqrt(squared) + car->hull.radius * fabs(b->yaw_rate));
        sum.scale += mass * (sqrt(squared) + 1);
    }
    return sum;
}

static double check_reach(const entity *e, vec2 axis) {
    return e->hull.half_depth * fabs(e->heading.sin * axis.x + e->heading.cos * axis.z) +
           e->hull.half_width * fabs(e->heading.cos * axis.x - e->heading.sin * axis.z);
}

static double check_depth(const entity *a, const entity *b) {
    sin_cos p = a->heading, q = b->heading;
    const vec2 axes[] = {{p.sin, p.cos}, {p.cos, -p.sin}, {q.sin, q.cos}, {q.cos, -q.sin}};
    double depth = DBL_MAX;
    for (const vec2 *axis = axes; axis < axes + COUNT_OF(axes) && depth > 0; axis++) {
        double apart = (b->body.x - a->body.x) * axis->x + (b->body.z - a->body.z) * axis->z;
        depth = real_min(depth, check_reach(a, *axis) + check_reach(b, *axis) - fabs(apart));
    }
    return depth;
}

typedef struct overlap {
    const entity *car, *other;
    double depth;
} overlap;

static bool check_can_meet(const camber_world *world, const entity *car, const entity *other) {
    bool solid = entity_runs(other, PART_CAR_DRIVE)
                     ? other != car && !car->identity.ghost && !other->identity.ghost
                     : entity_runs(other, PART_OBSTACLE);
    return solid && !collision_passes_through(car, other) && car->body.lift == 0 &&
           other->body.lift == 0 && !motion_tows(car, other) &&
           !road_legs_differ(world, car, other, 0);
}

/* The first overlap that is deeper than CLEAR_M and `share` of the wider one's half width. */
static overlap check_overlap(const camber_world *world, double share) {
    EACH_WITH (car, world, PART_CAR_DRIVE) {
        if (!collision_yields(world, car))
            continue;
        EACH_WITH (other, world, ROSTER_ALL) {
            double depth = check_depth(car, other);
            if (depth > CLEAR_M + share * real_max(car->hull.half_width, other->hull.half_width) &&
                check_can_meet(world, car, other))
                return (overlap){car, other, depth};
        }
    }
    return (overlap){0};
}

/* Whether nothing is inside anything else, as it may be once a command has put it there. */
static bool check_all_clear(const camber_world *world) {
    wall_face faces[WALL_MAX_FACES];
    EACH_WITH (car, world, PART_CAR_DRIVE)
        if (wall_anywhere(&world->road) && collision_yields(world, car) &&
            wall_faces_near(&world->road, car, -CLEAR_M, faces))
            return false;
    return !check_overlap(world, 0).car;
}

/* What has acted on the cars from outside. */
typedef struct outside {
    bool pushes; /* something that blows cannot move */
    bool works;  /* and it is moving */
} outside;

static void check_toucher(const camber_world *world, const entity *e, outside *found) {
    bool free =
        collision_yields(world, e) && !((car_drive *)entity_part(e, PART_CAR_DRIVE))->hold_z;
    vec2 v = road_velocity(&world->road, e);
    found->pushes |= !free;
    found->works |= road_drift(&world->road, e) != 0 ||
                    (!free && (v.x != 0 || v.z != 0 || entity_runs(e, PART_CAR_DRIVE) ||
                               entity_runs(e, PART_ATTACH)));
}

static outside check_outside(const camber_world *world) {
    const touch_set *set = &world->touches[TOUCH_CONTACTS];
    outside found = {0};
    for (const uint32_t *pair = set->pairs; pair < set->pairs + set->count; pair++) {
        check_toucher(world, world_entity(world, touch_car(*pair)), &found);
        if (touch_other(*pair) == TOUCH_WALL)
            found.pushes = true;
        else
            check_toucher(world, world_entity(world, touch_other(*pair)), &found);
    }
    EACH_WITH (car, world, PART_CAR_DRIVE) {
        if (!car->identity.ghost) /* whose touches of walls are not kept */
            continue;
        found.pushes = true;
        check_toucher(world, car, &found);
    }
    return found;
}

static bool check_tick(camber_world *world, camber_error *error) {
    bool was_clear = check_all_clear(world);
    world->state.tick++;
    world->grid_held = race_holds_grid(world);
    motion_step(world);
    totals before = check_totals(world);
    contact_step(world);
    totals after = check_totals(world);
    outside acted = check_outside(world);

    double lost =
        real_length(after.momentum.x - before.momentum.x, after.momentum.z - before.momentum.z);
    /* Beyond this, speeds are clamped, and a turn, which is not swept, passes over anything. */
    bool sane = real_max(before.fastest, after.fastest) <= MAX_SPEED;
    if (sane && !acted.pushes && lost > ROUNDING * (before.scale + after.scale))
        return BROKEN(error, "momentum: contact between cars changes it by %g kg m/s", lost);
    if (!acted.works && after.energy > before.energy * (1 + ROUNDING) + ROUNDING)
        return BROKEN(error, "energy: contact raises it from %.17g to %.17g J", before.energy,
                      after.energy);
    bool alone = world->touches[TOUCH_CONTACTS].count <= 1;
    overlap left = sane && was_clear && !acted.works ? check_overlap(world, alone ? 0 : CRUSH_SHARE)
                                                     : (overlap){0};
    return !left.car || BROKEN(error, "overlap: contact leaves %s %.3f m inside %s",
                               left.car->identity.id, left.depth, left.other->identity.id);
}

bool contact_check(const camber_world *world, camber_error *error) {
    camber_world *copy = camber_world_clone(world);
    bool holds = copy ? check_tick(copy, error) : error_no_memory(error);
    camber_world_destroy(copy);
    return holds;
}
