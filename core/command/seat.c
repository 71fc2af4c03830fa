#include "core/command/seat.h"

#include "core/command/buttons.h"
#include "core/command/looks.h"
#include "core/command/target.h"
#include "core/race/race.h"
#include "core/race/standings.h"
#include "core/road/clear_road.h"
#include "core/road/grid.h"
#include "core/road/grid_1.h"
#include "core/road/road.h"
#include "core/scene/classes.h"
#include "core/world/event.h"
#include "core/world/presence.h"
#include "core/world/roster.h"

#define JOIN_BEHIND_M 10.0

static entity *seat_target(const camber_world *world, const arguments *args, bool held,
                           camber_error *refusal) {
    entity *car = target_entity(world, args->entity_id, refusal);
    if (!car || (world_is_seat(world, car) && car->identity.held == held))
        return car;
    target_refuse(car,
                  !world_is_seat(world, car) ? "is no seat"
                  : held                     ? "is not taken"
                                             : "is taken",
                  refusal);
    return NULL;
}

static bool seat_drives_along(const entity *car) {
    return entity_has(car, PART_CAR_DRIVE) && !entity_holds_z(car);
}

/* The last driver, if that is no longer about where the car stands; else NULL. */
static const entity *seat_left_behind_by(const camber_world *world, const entity *car) {
    const entity *last = race_last_driver(world, world_entity(world, car->slot));
    return last && fabs(road_gap(&world->road, last->body.along - car->body.along)) >
                       4 * JOIN_BEHIND_M
               ? last
               : NULL;
}

static void seat_enter(camber_world *world, entity *car) {
    const entity *kind = classes_of(world->scene, car);
    car->identity.held = car->identity.active = true;
    presence_begin(world, car);
    race_enter(world, car);
    EMIT(world, EVENT_SEAT_TAKEN, ID(car), TEXT(kind ? kind->identity.id : NULL));
}

bool seat_take_1(camber_world *world, const arguments *args, camber_error *refusal) {
    entity *car = seat_target(world, args, false, refusal);
    if (!car)
        return false;
    grid_place_1(world, car);
    if (seat_drives_along(car) && !race_holds_grid(world)) {
        const entity *last = seat_left_behind_by(world, car);
        if (last)
            grid_place_behind_1(world, car, last->body.along - JOIN_BEHIND_M);
        else if (world->state.tick > 1 && !grid_is_clear_1(world, car))
            grid_place_behind_1(world, car, car->body.along);
    }
    seat_enter(world, car);
    return true;
}

/* Whether nobody has driven off yet. */
static bool seat_field_waits(const camber_world *world) {
    return world->state.tick == 1 || race_holds_grid(world);
}

static bool seat_race_is_on(const camber_world *world) {
    const entity *e = standings_race(world);
    const race *props = e ? entity_part(e, PART_RACE) : NULL;
    return props && !props->endless && props->state.phase != CAMBER_RACE_OVER;
}

/* A race is joined from the grid: the seat's own place, or else the next that is free. Without one,
 * a car joins the others wherever they have got to. */
static bool seat_find_start(camber_world *world, entity *car) {
    bool among_traffic = seat_drives_along(car) && !seat_field_waits(world);
    grid_place(world, car);
    double own = car->body.along;
    const entity *last =
        among_traffic && !seat_race_is_on(world) ? seat_left_behind_by(world, car) : NULL;
    if (last)
        return clear_road_find(world, car, last->body.along - JOIN_BEHIND_M);
    for (uint32_t i = 0; i < world->seats; i++) {
        grid_place_as(world, car, (car->slot + i) % world->seats);
        if (clear_road_holds(world, car, among_traffic ? CLEAR_ROAD_NOTICE_S : 0))
            return true;
    }
    return clear_road_find(world, car, own);
}

static void seat_dress(const camber_world *world, const entity *car, int64_t class_number,
                       entity *out) {
    const camber_scene *scene = world->scene;
    const entity *retuned =
        class_number ? roster_find(world, scene->classes[class_number - 1]->identity.id) : NULL;
    classes_dress(scene, car, retuned, out);
    looks_carry(world, car, out);
    out->identity.class_number = class_number;
    out->source = roster_seat_source(world, out);
    entity_seal(out, world->rules);
}

bool seat_take(camber_world *world, const arguments *args, camber_error *refusal) {
    bool swaps = arguments_have(args, "class") && seat_field_waits(world);
    entity *car = target_entity(world, args->entity_id, refusal);
    int64_t class_number;
    if (!car || !classes_find(world->scene, args->name, &class_number, refusal))
        return false;
    if (world_is_seat(world, car) && car->identity.held && !swaps && arguments_have(args, "class"))
        return target_refuse(car, "is taken, and can change class only on the grid", refusal);
    if (!seat_target(world, args, swaps && car->identity.held, refusal))
        return false;
    entity_room dressed;
    seat_dress(world, car, class_number, &dressed.entity);
    if (!seat_find_start(world, &dressed.entity))
        return target_refuse(car, "has no clear road to start on", refusal);
    presence_withdraw(world, car);
    memcpy(car, &dressed, dressed.entity.size);
    seat_enter(world, car);
    return true;
}

bool seat_leave(camber_world *world, const arguments *args, camber_error *refusal) {
    entity *car = seat_target(world, args, true, refusal);
    if (!car)
        return false;
    presence_withdraw(world, car);
    race_leave(world, car);
    buttons_release(world, car);
    car->identity.held = false;
    car->identity.eliminated = race_has_eliminated(world, car);
    classes_renew_vars(world->scene, car);
    looks_reset(world, car);
    roster_enter(world, car);
    EMIT(world, EVENT_SEAT_LEFT, ID(car));
    return true;
}

bool seat_eliminate(camber_world *world, const arguments *args, camber_error *refusal) {
    entity *car = seat_target(world, args, true, refusal);
    if (!car)
        return false;
    if (car->identity.eliminated)
        return target_refuse(car, "is eliminated", refusal);
    if (race_holds_grid(world))
        return target_refuse(car, "is held on the grid", refusal);
    presence_withdraw(world, car);
    buttons_release(world, car);
    race_eliminate(world, car);
    car->identity.eliminated = true;
    car->body.vx = car->body.vz = 0;
    roster_enter(world, car);
    camber_standing standing;
    if (camber_world_standing(world, car->slot, &standing))
        EMIT(world, EVENT_SEAT_ELIMINATED, ID(car), NUMBER(standing.position));
    else
        EMIT(world, EVENT_SEAT_ELIMINATED, ID(car));
    return true;
}
