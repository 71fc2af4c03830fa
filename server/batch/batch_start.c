#include "server/batch/batch_start.h"

#include "core/road/obb.h"
#include "core/sensor/sensor.h"
#include "server/batch/batch_draw.h"

#define START_OPEN_SHARE 0.75 /* of an open track, which "anywhere" draws from */
#define START_MARGIN 0.5      /* of a car's half width, kept clear all round it */

enum { START_TRIES = 256, START_TRIES_PER_PLACE = 4 };

typedef struct start_keys {
    camber_value along, speed, lateral, heading;
} start_keys;

static const field start_rows[] = {
    FIELD(ANY, start_keys, along, "along", FIELD_RANGE(1e6)),
    FIELD(ANY, start_keys, speed, "speed", FIELD_RANGE(MAX_SPEED)),
    FIELD(ANY, start_keys, lateral, "lateral", FIELD_RANGE(1)),
    FIELD(ANY, start_keys, heading, "heading", FIELD_RANGE(REAL_TAU))};

enum { START_ALONG, START_SPEED, START_LATERAL, START_HEADING };

typedef struct start {
    const camber_world *world;
    uint64_t stream;
    start_keys given;
    draw_range ranges[COUNT_OF(start_rows)];
    uint32_t placed_count;
    obb placed[CAMBER_MAX_SEATS];
} start;

typedef struct start_place {
    camber_place place;
    double yaw;
    obb box;
} start_place;

/* An endless road repeats itself after one swing. */
static double start_anywhere_m(const road *way) {
    if (way->track)
        return way->loop > 0 ? way->loop : START_OPEN_SHARE * way->length;
    return way->amplitude != 0 ? 1 / way->turns_per_m : 0;
}

static bool start_read(start *self, const reader *at, camber_value given) {
    static const field_table table = {FIELD_ROWS(start_keys, start_rows)};
    if (given.at && !field_load(at, &table, given, &self->given))
        return false;
    for (size_t i = 0; i < COUNT_OF(start_rows); i++) {
        camber_value range = camber_get(given, start_rows[i].name);
        reader inner = reader_key(at, start_rows[i].name);
        if (i == START_ALONG && camber_kind_of(range) == CAMBER_TEXT) {
            if (strcmp(camber_text(range), "anywhere") != 0)
                return reader_expected(&inner, "metres, [low, high] or \"anywhere\"", range);
            self->ranges[i].high = start_anywhere_m(&self->world->road);
        } else if (range.at && !draw_read_range(&inner, &start_rows[i], range, &self->ranges[i])) {
            return false;
        }
    }
    return true;
}

/* `host` is the car whose place on the grid this one takes. */
static start_place start_propose(start *self, const entity *car, const entity *host, double shift,
                                 bool is_driver) {
    const road *way = &self->world->road;
    double lateral = draw_number(&self->stream, self->ranges[START_LATERAL]);
    double heading = is_driver ? draw_number(&self->stream, self->ranges[START_HEADING]) : 0;
    double along = road_normalise(way, host->body.along + shift);
    camber_station there = road_station(way, along);
    sin_cos askew = real_sin_cos(heading);
    double extent = car->hull.half_width * (fabs(askew.cos) + START_MARGIN) +
                    car->hull.half_depth * fabs(askew.sin);
    double room = real_max((there.right - there.left) / 2 - extent, 0);
    double aside = host->body.across - (host->road.left + host->road.right) / 2;
    if (is_driver && self->given.lateral.at)
        aside = lateral * room;
    else if (sensor_road_has_edges(self->world))
        aside = real_clamp(aside, -room, room);
    camber_place place = {along, (there.left + there.right) / 2 + aside};
    double yaw = road_yaw(&there) + way->hand * heading;
    return (start_place){place,
                         yaw,
                         {vec3_plan(road_point(way, &there, place.across)),
                          real_sin_cos(yaw),
                          {car->hull.half_width, car->hull.half_depth}}};
}

static bool start_is_clear(const start *self, obb box) {
    obb roomy = obb_grown(box, START_MARGIN * box.half.x);
    for (uint32_t i = 0; i < self->placed_count; i++)
        if (obb_meets(roomy, (vec2){0}, self->placed[i]))
            return false;
    EACH_WITH (e, self->world, ROSTER_ALL)
        if (!world_is_seat(self->world, e) &&
            (entity_runs(e, PART_OBSTACLE) || entity_runs(e, PART_CAR_DRIVE)) &&
            obb_meets(roomy, (vec2){0}, obb_of(e)))
            return false;
    return true;
}

/* A car that finds its place taken draws again, and then tries a length further back: or further
 * on, where the track may end behind it. */
static bool start_find_place(start *self, const entity *car, const entity *host, double shift,
                             bool is_driver, start_place *found) {
    const road *way = &self->world->road;
    double stride = (way->track && way->loop == 0 ? 2 : -2) * car->hull.half_depth;
    for (int tried = 0; tried < START_TRIES; tried++) {
        int places = tried / START_TRIES_PER_PLACE;
        *found = start_propose(self, car, host, shift + places * stride, is_driver);
        if (start_is_clear(self, found->box)) {
            self->placed[self->placed_count++] = found->box;
            return true;
        }
    }
    return false;
}

static bool start_move(const entity *car, start_place to, double speed, camber_frame *frame,
                       camber_error *error) {
    camber_buffer command = {0};
    size_t map = camber_open_map(&command, NULL);
    camber_put_text(&command, "command", "entity.move");
    camber_put_text(&command, "entityId", car->identity.id);
    camber_put_number(&command, "along", to.place.along);
    camber_put_number(&command, "across", to.place.across);
    camber_put_number(&command, "yaw", to.yaw);
    camber_put_number(&command, "speed", speed);
    camber_put_bool(&command, "keepProgress", true);
    return draw_add_command(frame, &command, map, error) || error_prefix(error, "start");
}

/* Fills in the seat that takes each place of the grid. */
static void start_order(const camber_world *world, uint32_t drivers, bool drivers_last,
                        uint32_t *seats) {
    uint64_t stream = draw_stream(world->seed, DRAW_GRID);
    uint32_t bots = world->seats - drivers;
    for (uint32_t place = 0; place < world->seats; place++)
        seats[place] = drivers_last ? (place + drivers) % world->seats : place;
    for (uint32_t left = drivers; drivers_last && left > 1; left--) {
        uint32_t *last = &seats[bots + left - 1],
                 *drawn = &seats[bots + random_below(&stream, left)];
        uint32_t seat = *drawn;
        *drawn = *last;
        *last = seat;
    }
}

bool batch_start_draw(camber_value given, bool drivers_last, const camber_world *world,
                      uint32_t drivers, camber_frame *frame, camber_error *error) {
    if (!given.at && !drivers_last)
        return true;
    reader root = {.error = error, .options = &(camber_load_options){.strict = true}};
    reader at = reader_key(&root, "start");
    start self = {world, draw_stream(world->seed, DRAW_START), .placed_count = 0};
    uint32_t seats[CAMBER_MAX_SEATS] = {0};
    if (!start_read(&self, &at, given))
        return false;
    start_order(world, drivers, drivers_last, seats);
    double shift = draw_number(&self.stream, self.ranges[START_ALONG]);
    double speed = draw_number(&self.stream, self.ranges[START_SPEED]);
    for (uint32_t place = 0; place < world->seats; place++) {
        const entity *car = world_entity(world, seats[place]);
        start_place found;
        if (!car->in_world)
            continue;
        if (!start_find_place(&self, car, world_entity(world, place), shift, car->slot < drivers,
                              &found))
            return reader_fail(&at, "\"%s\" has no clear road %g m past the grid", car->identity.id,
                               shift);
        if (!start_move(car, found, speed, frame, error))
            return false;
    }
    return true;
}
