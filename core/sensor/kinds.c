#include "core/sensor/kinds.h"

#include "core/sensor/footing.h"
#include "core/sensor/noise.h"
#include "core/sensor/sight.h"

#include <stdlib.h>

#define DEGREES(angle) ((angle) * (REAL_PI / 180))
#define NEARLY_PI (REAL_PI + 1e-3) /* which a float32 or a short decimal rounds up to */

#define NOISE_ROW FIELD(ANY, sensor_settings, given_noise, "noise", .since = 2)
#define RANGE_ROW(metres)                                                                          \
    FIELD(NUMBER, sensor_settings, range, "range", .preset = (metres), .above_min = true,          \
          .max = CAMBER_MAX_SENSOR_RANGE)

static const field ranges_rows[] = {
    FIELD(ANY, sensor_settings, list, "angles"),
    RANGE_ROW(200),
    FIELD(BOOL, sensor_settings, edges, "edges", .preset = true),
    FIELD(BOOL, sensor_settings, cars, "cars", .preset = true),
    FIELD(BOOL, sensor_settings, obstacles, "obstacles", .preset = true),
    FIELD(BOOL, sensor_settings, walls, "walls", .preset = true, .since = 2),
    NOISE_ROW};

/* The defaults are those of F1TENTH Gym's laser scanner. */
static const field walls_rows[] = {
    FIELD(INTEGER, sensor_settings, count, "count", .preset = 1080, .min = 2,
          .max = CAMBER_MAX_SENSOR_BEAMS),
    FIELD(NUMBER, sensor_settings, field_of_view, "fieldOfView", .preset = 4.7, .above_min = true,
          .max = 2 * NEARLY_PI),
    RANGE_ROW(30),
    FIELD(BOOL, sensor_settings, cars, "cars", .preset = true),
    FIELD(BOOL, sensor_settings, obstacles, "obstacles", .preset = true),
    NOISE_ROW};

static const field opponents_rows[] = {FIELD(INTEGER, sensor_settings, count, "sectors",
                                             .preset = 36, .min = 1,
                                             .max = CAMBER_MAX_SENSOR_ANGLES),
                                       RANGE_ROW(200), NOISE_ROW};

static const field cars_rows[] = {FIELD(INTEGER, sensor_settings, count, "count", .preset = 4,
                                        .min = 1, .max = CAMBER_MAX_SENSOR_ROWS),
                                  RANGE_ROW(200), NOISE_ROW};

static const field ahead_rows[] = {FIELD(ANY, sensor_settings, list, "distances"), NOISE_ROW};

static const field vars_rows[] = {FIELD(ANY, sensor_settings, list, "names"), NOISE_ROW};

static const field gauge_rows[] = {NOISE_ROW};

/* Closer together ahead, where a few degrees are a lane's width. */
static const double default_angles[] = {
    DEGREES(-90), DEGREES(-60), DEGREES(-40), DEGREES(-25), DEGREES(-16), DEGREES(-10), DEGREES(-6),
    DEGREES(-3),  DEGREES(-1),  DEGREES(0),   DEGREES(1),   DEGREES(3),   DEGREES(6),   DEGREES(10),
    DEGREES(16),  DEGREES(25),  DEGREES(40),  DEGREES(60),  DEGREES(90)};
static const double curvature_distances[] = {0, 10, 20, 40, 70, 100};
static const double surface_distances[] = {0, 10, 20, 40};
static const double waypoint_distances[] = {10, 20, 40};

#define OPTIONS(array)                                                                             \
    .options = {.rows = (array), .count = COUNT_OF(array), .size = offsetof(sensor_settings, rays)}
#define LIST(name, array) .list_name = (name), .list = (array), .list_count = COUNT_OF(array)
#define WITHIN(limit) .low = -(limit), .high = (limit)

#define FASTEST BODY_MAX_SPEED
#define WIDEST 1e4

static void kinds_read_vars(const viewpoint *from, const sensor_settings *settings, double *rows) {
    for (int64_t i = 0; i < settings->count; i++) {
        double number = variable_number(&settings->variables[i], from->world, from->car->slot);
        rows[i] = real_finite(number) ? number : 0;
    }
}

const sensor_kind sensor_kinds[SENSOR_KIND_COUNT] = {
    {"lateral", footing_lateral, .width = 1, .columns = {{WITHIN(100)}}},
    {"width", footing_width, .width = 1, .columns = {{.high = WIDEST}}},
    {"headingError", footing_heading_error, .width = 1, .columns = {{WITHIN(REAL_PI)}}},
    {"speed", footing_speed, .width = 1, .columns = {{.high = FASTEST}}},
    {"forwardSpeed", footing_forward_speed, .width = 1, .columns = {{WITHIN(FASTEST)}}},
    {"rightSpeed", footing_right_speed, .width = 1, .columns = {{WITHIN(FASTEST)}}},
    {"progress", footing_progress, .width = 1, .columns = {{WITHIN(FIELD_FAR)}}},
    {"curvature", footing_curvature, .width = 1, .columns = {{WITHIN(1)}}, OPTIONS(ahead_rows),
     LIST("distances", curvature_distances)},
    {"surface", footing_surface, .width = 3,
     .columns = {{"onRoad", .high = 1}, {"gripScale", .high = 100}, {"maxSpeedScale", .high = 100}},
     OPTIONS(ahead_rows), LIST("distances", surface_distances)},
    {"ranges", sight_ranges, .width = 1, .columns = {{.high = 1, .ranged = true}},
     OPTIONS(ranges_rows), LIST("angles", default_angles)},
    {"opponents", sight_opponents, .width = 1, .columns = {{.high = 1, .ranged = true}},
     OPTIONS(opponents_rows)},
    {"cars", sight_cars, .width = sizeof(sight_row) / sizeof(double),
     .columns = {{"present", .high = 1},
                 {"forward", WITHIN(1), .ranged = true},
                 {"right", WITHIN(1), .ranged = true},
                 {"forwardSpeed", WITHIN(FASTEST)},
                 {"rightSpeed", WITHIN(FASTEST)},
                 {"heading", WITHIN(REAL_PI)},
                 {"along", WITHIN(2), .ranged = true},
                 {"across", WITHIN(2), .ranged = true}},
     OPTIONS(cars_rows)},
    {"waypoints", footing_waypoints, .width = 3,
     .columns = {{"forward", WITHIN(WIDEST)}, {"right", WITHIN(WIDEST)}, {"width", .high = WIDEST}},
     OPTIONS(ahead_rows), LIST("distances", waypoint_distances)},
    {"vars", kinds_read_vars, .width = 1, .columns = {{WITHIN(FIELD_FAR)}}, OPTIONS(vars_rows),
     .list_name = "names", .by_name_only = true, .since = 2},
    {"pose", footing_pose, .width = 3,
     .columns = {{"x", WITHIN(FIELD_FAR)}, {"z", WITHIN(FIELD_FAR)}, {"yaw", WITHIN(REAL_PI)}},
     .since = 2},
    {"yawRate", footing_yaw_rate, .width = 1, .columns = {{WITHIN(BODY_MAX_YAW_RATE)}}, .since = 2},
    {"slip", footing_slip, .width = 1, .columns = {{WITHIN(REAL_PI / 2)}}, .since = 2},
    {"steeringAngle", footing_steering_angle, .width = 1, .columns = {{WITHIN(REAL_PI / 2)}},
     .since = 2},
    {"walls", sight_walls, .width = 1, .columns = {{.high = 1, .ranged = true}},
     OPTIONS(walls_rows), .by_name_only = true, .since = 2}};

static void kinds_add_ray(sensor_settings *fan, double angle) {
    sin_cos turn = real_sin_cos(angle);
    vec2 local = {turn.sin, turn.cos};
    int64_t at = fan->count;
    for (; at > 0 && fan->rays[at - 1].angle > angle; at--)
        fan->rays[at] = fan->rays[at - 1];
    fan->rays[at] = (ray){angle, sensor_bearing(local), local, (uint32_t)fan->count++, 0};
}

static void kinds_index_rays(sensor_settings *fan) {
    for (uint32_t bucket = 0, number = 0; fan->rays && bucket < fan->count; bucket++) {
        while (number < fan->count && sensor_bucket(fan, fan->rays[number].bearing) < bucket)
            number++;
        fan->rays[bucket].index = number;
    }
}

static bool kinds_make_room_for_rays(const reader *at, sensor_settings *fan, size_t count) {
    fan->rays = calloc(count, sizeof *fan->rays);
    return fan->rays || error_no_memory(at->error);
}

static bool kinds_spread_rays(const reader *at, sensor_settings *fan) {
    int64_t count = fan->count;
    double half = real_min(fan->field_of_view / 2, REAL_PI);
    if (!kinds_make_room_for_rays(at, fan, (size_t)count))
        return false;
    for (fan->count = 0; fan->count < count;)
        kinds_add_ray(fan, half * ((double)(2 * fan->count) / (double)(count - 1) - 1));
    return true;
}

static void kinds_add(const sensor_kind *kind, sensor_settings *settings, double number) {
    if (kind->read == sight_ranges)
        kinds_add_ray(settings, number);
    else
        settings->distances[settings->count++] = number;
}

static bool kinds_read_list(const reader *at, const sensor_kind *kind, sensor_settings *settings) {
    bool angles = kind->read == sight_ranges;
    int most = angles ? CAMBER_MAX_SENSOR_ANGLES : CAMBER_MAX_SENSOR_ROWS;
    double limit = angles ? NEARLY_PI : CAMBER_MAX_SENSOR_RANGE;
    size_t count = camber_count(settings->list);
    if (camber_kind_of(settings->list) != CAMBER_LIST)
        return reader_expected(at, "a list of numbers", settings->list);
    if (count < 1 || count > (size_t)most)
        return reader_fail(at, "must hold 1 to %d numbers, got %zu", most, count);
    if (angles && !kinds_make_room_for_rays(at, settings, count))
        return false;
    CAMBER_EACH (item, settings->list) {
        reader item_at = reader_item(at, &item);
        double number = camber_number(item.value);
        if (camber_kind_of(item.value) != CAMBER_NUMBER || !(fabs(number) <= limit))
            return reader_expected(&item_at,
                                   angles ? "radians from -pi to pi" : "metres from -2000 to 2000",
                                   item.value);
        kinds_add(kind, settings, angles ? real_wrap_angle(number) : number);
    }
    return true;
}

static bool kinds_read_names(const reader *at, sensor_settings *settings) {
    size_t count = camber_count(settings->list);
    if (camber_kind_of(settings->list) != CAMBER_LIST || count < 1 ||
        count > CAMBER_MAX_SENSOR_VARS)
        return reader_fail(at, "must be a list of 1 to %d variables", CAMBER_MAX_SENSOR_VARS);
    CAMBER_EACH (item, settings->list) {
        reader item_at = reader_item(at, &item);
        if (!variable_read_path(&item_at, camber_text(item.value),
                                &settings->variables[settings->count++]))
            return false;
    }
    return true;
}

/* A table's noise is a map from its columns to numbers, and any other's is one number. */
static bool kinds_read_noise(const reader *at, const sensor_kind *kind, sensor_settings *settings) {
    camber_value given = settings->given_noise;
    settings->noisy = given.at;
    if (!given.at || kind->width == 1)
        return !given.at || noise_read_deviation(at, given, &settings->noise[0]);
    if (camber_kind_of(given) != CAMBER_MAP)
        return reader_expected(at, "a map from columns to standard deviations", given);
    CAMBER_EACH (item, given) {
        reader item_at = reader_item(at, &item);
        text_guess guess = {.wanted = item.key};
        uint32_t column = 0;
        for (; column < kind->width && strcmp(kind->columns[column].name, item.key) != 0; column++)
            text_guess_offer(&guess, kind->columns[column].name);
        if (column == kind->width)
            return reader_unknown(&item_at, "column", &guess);
        if (!noise_read_deviation(&item_at, item.value, &settings->noise[column]))
            return false;
    }
    return true;
}

static bool kinds_read_rows(const reader *at, const sensor_kind *kind, sensor_settings *settings) {
    reader list_at = reader_key(at, kind->list_name);
    if (!kind->options.count)
        settings->count = 1;
    if (kind->read == kinds_read_vars)
        return kinds_read_names(&list_at, settings);
    if (kind->read == sight_walls)
        return kinds_spread_rays(at, settings);
    if (settings->list.at)
        return kinds_read_list(&list_at, kind, settings);
    if (kind->read == sight_ranges && !kinds_make_room_for_rays(at, settings, kind->list_count))
        return false;
    for (uint32_t i = 0; i < kind->list_count; i++)
        kinds_add(kind, settings, kind->list[i]);
    return true;
}

bool kinds_read_settings(const reader *at, const sensor_kind *kind, camber_value given,
                         sensor_settings *settings) {
    static const sensor_kind gauge = {OPTIONS(gauge_rows)};
    const field_table *options = kind->options.count ? &kind->options : &gauge.options;
    reader noise_at = reader_key(at, "noise");
    if (camber_count(given) && !IN_RULES(options->rows, at->rules))
        return reader_fail(at, "has no options");
    if (!given.at)
        field_preset(options, settings, at->rules);
    else if (!field_load(at, options, given, settings))
        return false;
    if (!kinds_read_noise(&noise_at, kind, settings) || !kinds_read_rows(at, kind, settings))
        return false;
    kinds_index_rays(settings);
    return true;
}

bool kinds_check_settings(const reader *at, const sensor_kind *kind,
                          const sensor_settings *settings, const camber_world *world) {
    for (int64_t i = 0; kind->read == kinds_read_vars && i < settings->count; i++)
        if (!variable_check(at, &settings->variables[i], world))
            return false;
    return true;
}
