#include "core/road/spacing.h"

bool spacing_two_abreast(const camber_world *world, hull car) {
    camber_station start = road_station(&world->road, 0);
    return world->seats > 1 &&
           start.right - start.left >= 4 * car.half_width + COLUMN_GAP_M + 2 * EDGE_GAP_M;
}

double spacing_setback(hull car, bool two_abreast, uint32_t position) {
    double row = spacing_row(car);
    return LINE_GAP_M + car.half_depth + position * (two_abreast ? row / 2 : row);
}

double spacing_onto_lane(const camber_station *station, hull car, double across) {
    double middle = (station->left + station->right) / 2;
    double room = real_max((station->right - station->left) / 2 - car.half_width - EDGE_GAP_M, 0);
    return real_clamp(across, middle - room, middle + room);
}

camber_place spacing_on_track(const road *way, hull car, double along, int column) {
    camber_station station = road_station(way, along);
    double side = real_max((station.right - station.left) / 5, car.half_width + COLUMN_GAP_M / 2);
    double across = (station.left + station.right) / 2 + column * side;
    return (camber_place){along, spacing_onto_lane(&station, car, across)};
}

camber_place spacing_spare(const camber_world *world, const entity *seat, hull car,
                           bool two_abreast, uint32_t number) {
    const road *way = &world->road;
    const body *first = &world->first_seat->body;
    bool holds_z = entity_holds_z(seat);
    double last = first->z;
    for (entity *const *each = world->scene->seats; *each; each++)
        last = holds_z ? real_max(last, (*each)->body.z) : real_min(last, (*each)->body.z);
    uint32_t row = (two_abreast ? number / 2 : number) + 1;
    double along = last + (holds_z ? 1 : -1) * (double)row * spacing_row(car);
    camber_station station = road_station(way, along);
    double side = !two_abreast ? 0 : (number % 2 ? 1 : -1) * spacing_column(car);
    double across = way->treadmill ? spacing_onto_lane(&station, car, side)
                                   : way->hand * (first->x - road_station(way, first->z).x) + side;
    return (camber_place){along, across};
}

void spacing_stand(const road *way, entity *car, camber_place place, double y) {
    car->body.vx = car->body.vz = 0;
    road_put_at(way, car, place, way->track ? entity_half_height(car) : y);
}
