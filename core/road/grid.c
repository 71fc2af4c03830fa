/* Places are tried in the order of a plain grid, and one that something is in the way of is passed
 * over: an obstacle, or an earlier place where the lane narrows, bends or comes round again. */
#include "core/road/grid.h"

#include "core/road/clear_road.h"
#include "core/road/spacing.h"
#include "core/scene/classes.h"

#define LEAST_GAP_M 0.2
#define END_GAP_M 0.5 /* between a car and the barrier at an end */
#define LEAST_RACE_M 1.0

enum { MOST_PASSED_OVER = 1024 };

typedef struct grid {
    camber_world *world;
    hull car; /* that any seat's fits in */
    bool two_abreast;
    uint32_t count;
    struct {
        obb box;
        double y; /* of the road */
    } laid[CAMBER_MAX_SEATS];
} grid;

static hull grid_join(hull a, hull b) {
    return (hull){.half_width = real_max(a.half_width, b.half_width),
                  .half_depth = real_max(a.half_depth, b.half_depth)};
}

static hull grid_room_for(const camber_scene *scene, hull seat) {
    for (uint32_t number = 0; number < scene->class_count; number++)
        if (scene->classes[number]->parts & (BIT(PART_MESH) | BIT(PART_OBSTACLE)))
            seat = grid_join(seat, scene->classes[number]->hull);
    return seat;
}

static bool grid_admit(grid *self, obb box, double y, double gap) {
    obb roomy = obb_grown(box, gap);
    for (uint32_t i = 0; i < self->count; i++)
        if (!road_bridges(y, self->laid[i].y) && obb_meets(roomy, (vec2){0}, self->laid[i].box))
            return false;
    if (clear_road_has_fixture(self->world, roomy, y))
        return false;
    self->laid[self->count].box = box;
    self->laid[self->count++].y = y;
    return true;
}

static bool grid_admit_place(grid *self, camber_place place, uint32_t seat) {
    const road *way = &self->world->road;
    camber_station station = road_station(way, place.along);
    self->world->grid[seat] = (grid_spot){.place = place};
    return grid_admit(self, clear_road_box(way, &station, place.across, self->car), station.y,
                      LEAST_GAP_M);
}

/* Each of the next three lays up to `seats` places. */
static void grid_lay_loop(grid *self, uint32_t seats) {
    const road *way = &self->world->road;
    for (uint32_t tried = 0; self->count < seats && tried < seats + MOST_PASSED_OVER; tried++) {
        double setback = spacing_setback(self->car, self->two_abreast, tried);
        int column = !self->two_abreast ? 0 : tried % 2 ? 1 : -1;
        if (tried && setback > way->loop)
            return;
        grid_admit_place(self, spacing_on_track(way, self->car, -setback, column), self->count);
    }
}

/* From the back, since the line comes after the places. */
static void grid_lay_open_track(grid *self, uint32_t seats) {
    const road *way = &self->world->road;
    for (uint32_t tried = 0; self->count < seats && tried < seats + MOST_PASSED_OVER; tried++) {
        double line = spacing_setback(self->car, self->two_abreast, tried) + self->car.half_depth;
        double along = line - LINE_GAP_M - self->car.half_depth + END_GAP_M;
        int column = !self->two_abreast ? 0 : (seats + tried) % 2 ? -1 : 1;
        if (tried && line > way->length - self->world->least_run_out - LEAST_RACE_M)
            return;
        self->world->start_line = real_min(line, way->length);
        grid_admit_place(self, spacing_on_track(way, self->car, along, column),
                         seats - 1 - self->count);
    }
}

/* A seat stands where the scene has it, unless it is a clone or something is there. */
static void grid_lay_off_track(grid *self, uint32_t seats) {
    camber_world *world = self->world;
    for (uint32_t seat = 0; seat < seats; seat++) {
        const entity *car = world_entity(world, seat);
        hull room = grid_room_for(world->scene, car->hull);
        obb box = {{car->body.x, car->body.z},
                   real_sin_cos(car->body.yaw),
                   {room.half_width, room.half_depth}};
        world->grid[seat].as_authored = seat < world->scene->seat_count &&
                                        grid_admit(self, box, world->road.y, -CLEAR_ROAD_TOUCH_M);
    }
    for (uint32_t seat = 0, tried = 0; seat < seats && tried < seats + MOST_PASSED_OVER;) {
        if (world->grid[seat].as_authored ||
            grid_admit_place(self,
                             spacing_spare(world, world_entity(world, seat), self->car,
                                           self->two_abreast, tried++),
                             seat))
            seat++;
    }
}

static uint32_t grid_fill(grid *self, uint32_t seats) {
    const road *way = &self->world->road;
    self->count = 0;
    (!way->track     ? grid_lay_off_track
     : way->loop > 0 ? grid_lay_loop
                     : grid_lay_open_track)(self, seats);
    return self->count;
}

bool grid_lay(camber_world *world, camber_error *error) {
    grid self;
    self.world = world;
    self.car = grid_room_for(world->scene, (hull){0});
    for (uint32_t seat = 0; seat < world->seats; seat++)
        self.car = grid_join(self.car, world_entity(world, seat)->hull);
    self.two_abreast = spacing_two_abreast(world, self.car);
    world->least_run_out = real_length(self.car.half_width, self.car.half_depth) + END_GAP_M;
    uint32_t fit = world->seats;
    while (grid_fill(&self, fit) < fit)
        fit = self.count + 1 < fit ? self.count + 1 : self.count;
    return fit == world->seats ||
           error_set(error, CAMBER_LIMIT,
                     "the grid has room for %u %s of %g by %g m, got %u seats; ask for fewer, or "
                     "give it more clear road",
                     fit, fit == 1 ? "car" : "cars", 2 * self.car.half_width,
                     2 * self.car.half_depth, world->seats);
}

void grid_place_as(const camber_world *world, entity *car, uint32_t seat) {
    const grid_spot *spot = &world->grid[seat];
    const entity *authored = classes_plain_seat(world->scene, world_entity(world, seat));
    const body *b = &authored->body;
    double y = b->y + (entity_half_height(car) - entity_half_height(authored));
    car->body = (body){0};
    if (spot->as_authored)
        road_put(&world->road, car, (vec3){b->x, y, b->z}, b->yaw);
    else
        spacing_stand(&world->road, car, spot->place, y);
}

void grid_place(const camber_world *world, entity *car) {
    grid_place_as(world, car, car->slot);
}
