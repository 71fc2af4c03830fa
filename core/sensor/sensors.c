/* A set of sensors: choosing them, and laying their numbers out. */
#include "core/data/numbers.h"
#include "core/math/lanes.h"
#include "core/sensor/kinds.h"
#include "core/sensor/memo.h"
#include "core/sensor/noise.h"
#include "core/sensor/sight.h"

#include <stdlib.h>

enum { MAX_NUMBERS = CAMBER_MAX_SENSOR_BEAMS }; /* of one sensor */
_Static_assert(MAX_NUMBERS >= CAMBER_MAX_SENSOR_ROWS * SENSOR_MAX_COLUMNS, "the tables fit too");

typedef struct sensor {
    const sensor_kind *kind;
    size_t offset;
    bool is_plain_number;                                     /* one, with no noise */
    double low[SENSOR_MAX_COLUMNS], high[SENSOR_MAX_COLUMNS]; /* of the first numbers */
    sensor_settings settings;
} sensor;

struct camber_sensors {
    size_t size, count;
    sensor items[];
};

/* ---- Choosing ---- */

typedef struct sensor_choice {
    bool wanted;
    camber_value options;
} sensor_choice;

static bool sensors_choose_one(const reader *at, const camber_item *item, sensor_choice *choices) {
    reader item_at = reader_item(at, item);
    camber_kind given = camber_kind_of(item->value);
    if (!item->key && given != CAMBER_TEXT)
        return reader_expected(&item_at, "a sensor's name", item->value);
    text_guess guess = {.wanted = item->key ? item->key : camber_text(item->value)};
    for (size_t i = 0; i < SENSOR_KIND_COUNT; i++) {
        if (!IN_RULES(&sensor_kinds[i], at->rules))
            continue;
        text_guess_offer(&guess, sensor_kinds[i].name);
        if (strcmp(guess.wanted, sensor_kinds[i].name) != 0)
            continue;
        choices[i] = (sensor_choice){given != CAMBER_BOOL || camber_bool(item->value),
                                     given == CAMBER_MAP ? item->value : (camber_value){0}};
        return !item->key || given == CAMBER_MAP || given == CAMBER_BOOL ||
               reader_expected(&item_at, "true, false or a map of options", item->value);
    }
    return reader_fail(at, "unknown sensor \"%.64s\"; the nearest known is \"%s\"", guess.wanted,
                       guess.best);
}

static bool sensors_choose(const reader *at, camber_value request, sensor_choice *choices) {
    bool all = !request.at || camber_bool(request);
    camber_kind given = camber_kind_of(request);
    if (!all && given != CAMBER_LIST && given != CAMBER_MAP)
        return reader_expected(at, "true, a list of names or a map of options", request);
    for (size_t i = 0; i < SENSOR_KIND_COUNT; i++)
        choices[i] = (sensor_choice){.wanted = all && !sensor_kinds[i].by_name_only &&
                                               IN_RULES(&sensor_kinds[i], at->rules)};
    CAMBER_EACH (item, request)
        if (!sensors_choose_one(at, &item, choices))
            return false;
    return true;
}

static bool sensors_add(camber_sensors *set, const reader *at, const sensor_kind *kind,
                        camber_value options) {
    sensor *added = &set->items[set->count++];
    reader kind_at = reader_key(at, kind->name);
    added->kind = kind;
    added->offset = set->size;
    if (!kinds_read_settings(&kind_at, kind, options, &added->settings))
        return false;
    for (uint32_t i = 0; i < SENSOR_MAX_COLUMNS; i++) {
        const sensor_column *column = &kind->columns[i % kind->width];
        double unit = column->ranged ? added->settings.range : 1;
        added->low[i] = column->low * unit;
        added->high[i] = column->high * unit;
    }
    added->is_plain_number = added->settings.count * kind->width == 1 && !added->settings.noisy;
    set->size += (size_t)added->settings.count * kind->width;
    return true;
}

camber_sensors *camber_sensors_create_under(camber_value request, uint32_t rules,
                                            camber_error *error) {
    reader root = {.error = error,
                   .options = &(camber_load_options){.strict = true},
                   .rules = rules_or_newest(rules)};
    reader at = reader_key(&root, "sensors");
    sensor_choice choices[SENSOR_KIND_COUNT] = {0};
    size_t count = 0;
    if (!rules_check(rules, error) || !sensors_choose(&at, request, choices))
        return NULL;
    for (size_t i = 0; i < SENSOR_KIND_COUNT; i++)
        count += choices[i].wanted;
    camber_sensors *set = calloc(1, sizeof *set + count * sizeof(sensor));
    if (!set) {
        error_no_memory(error);
        return NULL;
    }
    for (size_t i = 0; i < SENSOR_KIND_COUNT; i++)
        if (choices[i].wanted && !sensors_add(set, &at, &sensor_kinds[i], choices[i].options)) {
            camber_sensors_destroy(set);
            return NULL;
        }
    return set;
}

camber_sensors *camber_sensors_create(camber_value request, camber_error *error) {
    return camber_sensors_create_under(request, CAMBER_RULES, error);
}

void camber_sensors_destroy(camber_sensors *sensors) {
    for (size_t i = 0; sensors && i < sensors->count; i++)
        free(sensors->items[i].settings.rays);
    free(sensors);
}

bool camber_sensors_check(const camber_sensors *sensors, const camber_world *world,
                          camber_error *error) {
    reader root = {.error = error}, at = reader_key(&root, "sensors");
    for (const sensor *each = sensors->items; each < sensors->items + sensors->count; each++) {
        reader kind_at = reader_key(&at, each->kind->name);
        if (!kinds_check_settings(&kind_at, each->kind, &each->settings, world))
            return false;
    }
    return true;
}

size_t camber_sensors_size(const camber_sensors *sensors) {
    return sensors->size;
}

void camber_sensors_describe(const camber_sensors *sensors, const char *key, camber_buffer *out) {
    size_t list = camber_open_list(out, key);
    for (const sensor *each = sensors->items; each < sensors->items + sensors->count; each++) {
        const sensor_kind *kind = each->kind;
        double shape[] = {(double)each->settings.count, kind->width};
        bool has_rows = kind->options.count > 0;
        size_t map = camber_open_map(out, NULL);
        camber_put_text(out, "name", kind->name);
        camber_put_number(out, "offset", (double)each->offset);
        numbers_put(out, "shape", shape + !has_rows, has_rows + (size_t)(kind->width > 1));
        numbers_put(out, "low", each->low, kind->width);
        numbers_put(out, "high", each->high, kind->width);
        if (kind->width > 1) {
            size_t columns = camber_open_list(out, "columns");
            for (uint32_t i = 0; i < kind->width; i++)
                camber_put_text(out, NULL, kind->columns[i].name);
            camber_close(out, columns);
        }
        camber_close(out, map);
    }
    camber_close(out, list);
}

/* ---- Reading ---- */

/* Its `car` is NULL unless that is in the world. */
static viewpoint sensors_viewpoint(const camber_world *world, uint32_t seat, sensor_memo *memo) {
    const entity *car = seat < world->seats ? world_entity(world, seat) : NULL;
    if (!car || !car->in_world)
        return (viewpoint){0};
    memo->next = NULL;
    memo->station_count = 0;
    const camber_station *here = &car->road;
    vec2 forward = {car->heading.sin, car->heading.cos};
    return (viewpoint){world,
                       car,
                       forward,
                       {world->road.hand * forward.z, -world->road.hand * forward.x},
                       real_atan2(vec2_dot(forward, (vec2){here->right_x, here->right_z}),
                                  vec2_dot(forward, (vec2){here->forward_x, here->forward_z})),
                       memo};
}

/* A spare row of `cars` stays all zero, and an angle stays one. */
static void sensors_add_noise(const sensor *self, const viewpoint *from, double *numbers) {
    const sensor_kind *kind = self->kind;
    uint64_t stream = noise_stream(from, (uint64_t)(kind - sensor_kinds));
    size_t size = (size_t)self->settings.count * kind->width;
    while (kind->read == sight_cars && size && numbers[size - kind->width] == 0)
        size -= kind->width;
    for (size_t column = 0; column < kind->width; column++) {
        double deviation = self->settings.noise[column];
        bool is_angle = kind->columns[column].high == REAL_PI;
        for (size_t i = column; i < size; i += kind->width) {
            double noisy = numbers[i] + deviation * noise_draw(&stream);
            numbers[i] = is_angle ? real_wrap_angle(noisy) : noisy;
        }
    }
}

#if LANES
/* Returns how many numbers it has done, which are whole rows. */
LANES_CODE static size_t sensors_narrow_lanes(const sensor *self, const double *numbers,
                                              size_t size, float *out) {
    size_t done = 0;
    for (; done + LANES <= size; done += LANES) {
        size_t column = done % SENSOR_MAX_COLUMNS;
        lanes bounded =
            lanes_clamp(_mm256_loadu_pd(numbers + done), _mm256_loadu_pd(self->low + column),
                        _mm256_loadu_pd(self->high + column));
        _mm_storeu_ps(out + done, _mm256_cvtpd_ps(bounded) + 0.0F);
    }
    return done;
}
#endif

/* Adding 0 turns -0 into 0. */
static inline float sensors_narrow(const sensor *self, size_t column, double number) {
    return (float)real_clamp(number, self->low[column], self->high[column]) + 0.0F;
}

static __attribute__((noinline)) void sensors_read_rows(const sensor *self, const viewpoint *from,
                                                        float *out) {
    double numbers[MAX_NUMBERS];
    size_t width = self->kind->width, size = (size_t)self->settings.count * width;
    if (!from->car) {
        memset(out, 0, size * sizeof *out);
        return;
    }
    self->kind->read(from, &self->settings, numbers);
    if (self->settings.noisy)
        sensors_add_noise(self, from, numbers);
    size_t done = 0;
#if LANES
    if (size >= LANES && (width == 1 || width == SENSOR_MAX_COLUMNS) && lanes_available())
        done = sensors_narrow_lanes(self, numbers, size, out);
#endif
    for (size_t column = 0; done < size; done++) {
        out[done] = sensors_narrow(self, column, numbers[done]);
        column = column + 1 < width ? column + 1 : 0;
    }
}

static inline void sensors_read_one(const sensor *self, const viewpoint *from, float *out) {
    double number;
    if (!self->is_plain_number || !from->car) {
        sensors_read_rows(self, from, out);
        return;
    }
    self->kind->read(from, &self->settings, &number);
    *out = sensors_narrow(self, 0, number);
}

void camber_sensors_read(const camber_sensors *sensors, const camber_world *world, uint32_t seat,
                         float *reading) {
    sensor_memo memo;
    viewpoint from = sensors_viewpoint(world, seat, &memo);
    for (const sensor *each = sensors->items; each < sensors->items + sensors->count; each++)
        sensors_read_one(each, &from, reading + each->offset);
}

static void sensors_write_row(const sensor_kind *kind, const char *key, const float *row,
                              camber_buffer *out) {
    if (kind->width == 1) {
        camber_put_number(out, key, *row);
        return;
    }
    size_t map = camber_open_map(out, key);
    for (uint32_t i = 0; i < kind->width; i++)
        camber_put_number(out, kind->columns[i].name, row[i]);
    camber_close(out, map);
}

void camber_sensors_write(const camber_sensors *sensors, const camber_world *world, uint32_t seat,
                          camber_buffer *out) {
    sensor_memo memo;
    viewpoint from = sensors_viewpoint(world, seat, &memo);
    float numbers[MAX_NUMBERS] = {0};
    for (const sensor *each = sensors->items; each < sensors->items + sensors->count; each++) {
        const sensor_kind *kind = each->kind;
        sensors_read_one(each, &from, numbers);
        if (!kind->options.count) {
            sensors_write_row(kind, kind->name, numbers, out);
            continue;
        }
        size_t list = camber_open_list(out, kind->name);
        for (int64_t row = 0; row < each->settings.count; row++)
            sensors_write_row(kind, NULL, numbers + row * kind->width, out);
        camber_close(out, list);
    }
}
