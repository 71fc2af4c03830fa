#include "core/road/grid_1.h"

#include "core/road/spacing.h"

enum { SEARCH_ROWS = 256 };

static double grid_setback_1(const camber_world *world, uint32_t seat) {
    hull car = world->first_seat->hull;
    return spacing_setback(car, spacing_two_abreast(world, car), seat);
}

bool grid_lay_1(camber_world *world, camber_error *error) {
    (void)error;
    const road *way = &world->road;
    if (world->seats && way->track && way->loop == 0)
        world->start_line =
            real_min(grid_setback_1(world, world->seats - 1) + world->first_seat->hull.half_depth,
                     way->length);
    return true;
}

void grid_place_1(const camber_world *world, entity *car) {
    const road *way = &world->road;
    const entity *authored = scene_find(world->scene, car->identity.id);
    bool two = spacing_two_abreast(world, world->first_seat->hull);
    if (way->track) {
        double along = world->start_line - grid_setback_1(world, car->slot);
        int column = !two ? 0 : car->slot % 2 ? 1 : -1;
        spacing_stand(way, car, spacing_on_track(way, car->hull, along, column), 0);
    } else if (authored) {
        car->body = authored->body;
        road_put(way, car, (vec3){car->body.x, car->body.y, car->body.z}, car->body.yaw);
    } else {
        uint32_t clone = car->slot - world->scene->seat_count;
        spacing_stand(way, car, spacing_spare(world, car, car->hull, two, clone),
                      world->first_seat->body.y);
    }
}

bool grid_is_clear_1(const camber_world *world, const entity *car) {
    EACH_WITH (other, world, ROSTER_ALL) {
        bool solid = other->running & (BIT(PART_CAR_DRIVE) | BIT(PART_OBSTACLE));
        if (other == car || !(solid || (other->in_world && world_is_seat(world, other))))
            continue;
        double dx = other->body.x - car->body.x, dz = other->body.z - car->body.z;
        double along = dx * car->road.forward_x + dz * car->road.forward_z;
        double across = dx * car->road.right_x + dz * car->road.right_z;
        vec2 extent = road_extent(other, other->hull.half_width, other->hull.half_depth);
        /* A car that is coming needs a second's room. */
        double coming = real_max(
            road_speed(&world->road, other) * (along < 0 ? 1 : -1) - world->road.scroll, 0);
        if (fabs(across) < extent.x + car->hull.half_width + EDGE_GAP_M &&
            fabs(along) < extent.z + car->hull.half_depth + LINE_GAP_M + coming)
            return false;
    }
    return true;
}

void grid_place_behind_1(const camber_world *world, entity *car, double along) {
    const road *way = &world->road;
    double pitch = spacing_row(car->hull), side = spacing_column(car->hull), y = car->body.y;
    for (int row = 0; row < SEARCH_ROWS; row++) {
        double spot = along - row * pitch;
        if (way->track && way->loop == 0 && spot < 0) /* out of road behind, so look ahead */
            spot = row * pitch;
        camber_station station = road_station(way, spot);
        for (int column = 0; column < 3; column++) {
            double across =
                (station.left + station.right) / 2 + (column == 2 ? -side : column * side);
            across = spacing_onto_lane(&station, car->hull, across);
            spacing_stand(way, car, (camber_place){spot, across}, y);
            if (grid_is_clear_1(world, car))
                return;
        }
    }
}
