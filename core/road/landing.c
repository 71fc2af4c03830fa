#include "core/road/landing.h"

#include "core/road/road.h"

static double landing_surface(const camber_station *station, double across) {
    return station->y + station->camber * real_clamp(across, station->left, station->right);
}

double landing_clearance(const entity *e) {
    return e->body.y - landing_surface(&e->road, e->body.across);
}

double landing_height_for(const entity *e, double usual) {
    if (usual > 0 && usual <= BRIDGE_M)
        return usual;
    bool flat = entity_has(e, PART_PATCH) && !entity_has(e, PART_OBSTACLE) &&
                !entity_has(e, PART_CAR_DRIVE);
    return flat ? 0 : entity_half_height(e);
}

camber_place landing_find(const road *way, double x, double y, double z) {
    camber_place place = camber_track_find(way->track, x, y, z);
    camber_station lane = road_station(way, place.along);
    if (place.across >= lane.left && place.across <= lane.right)
        return place;
    return camber_track_follow(way->track, x, z, road_nearest_along(way, x, z));
}

double landing_surface_at(const road *way, camber_place place) {
    camber_station station = road_station(way, place.along);
    return landing_surface(&station, place.across);
}

void landing_settle(const road *way, entity *e, double usual) {
    const body *b = &e->body;
    camber_place place = landing_find(way, b->x, b->y, b->z);
    vec3 position = {b->x, landing_surface_at(way, place) + landing_height_for(e, usual), b->z};
    road_put_near(way, e, position, b->yaw, place.along);
}
