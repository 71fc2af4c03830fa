#include "core/road/wall.h"

#include "core/road/road.h"

static wall_face wall_beside(const road *way, const entity *car) {
    double left, right, middle = car->body.across;
    road_walls(way, &car->road, &left, &right);
    double side = right - middle < middle - left ? 1 : -1;
    double slant = way->track ? 1 : car->road.forward_z; /* there, `across` is measured along X */
    double extent = real_min(road_extent(car, car->hull.half_width, car->hull.half_depth).x,
                             slant * (right - left) / 2);
    return (wall_face){{side * car->road.right_x, side * car->road.right_z},
                       extent - slant * (side > 0 ? right - middle : middle - left)};
}

/* An end of an open track stops the car's centre. */
static wall_face wall_at_end(const road *way, const entity *car) {
    if (!way->track || way->loop > 0 || (car->body.along > 0 && car->body.along < way->length))
        return (wall_face){.depth = -DBL_MAX};
    double side = car->body.along > 0 ? 1 : -1;
    vec2 outward = {side * car->road.forward_x, side * car->road.forward_z};
    return (wall_face){outward, (car->body.x - car->road.x) * outward.x +
                                    (car->body.z - car->road.z) * outward.z};
}

size_t wall_faces_near(const road *way, const entity *car, double margin,
                       wall_face faces[WALL_MAX_FACES]) {
    size_t count = 0;
    faces[count] = wall_at_end(way, car);
    count += faces[count].depth > -margin;
    faces[count] = wall_beside(way, car);
    return count + (faces[count].depth > -margin);
}
