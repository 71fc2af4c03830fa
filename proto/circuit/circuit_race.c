#include "proto/circuit/circuit_race.h"

#include "core/data/error.h"
#include "core/data/field.h"
#include "proto/text/json.h"

#include <stdio.h>

enum { MAX_CROSS_SECTIONS = 20000 };

#define CAR_WIDTH_M 1.8
#define FULL_SIZE_LANE_M 5.0

/* The scene around the points: a format for the spacing of its cross-sections. */
#define SETTING(surface, kerbs, scatter, drive)                                                    \
    "{\"components\": {"                                                                           \
    "  \"TrackSurface\": {" surface "\"spacing\": %.1f, \"terrain\": {\"height\": 120},"           \
    "    \"materials\": {\"road\": {\"color\": \"#fff\"}, \"terrain\": {\"color\": \"#5f8a45\"}}," \
    "    \"paint\": {\"color\": \"#4a4d52\", \"verge\": \"#6b9a4c\", \"walls\": \"#d5d8dc\","      \
    "              \"kerbs\": {" kerbs "}}},"                                                      \
    "  \"TrackScatter\": {\"shape\": \"tree\", " scatter "},"                                      \
    "  \"Race\": {\"laps\": 3}},"                                                                  \
    " \"entities\": {"                                                                             \
    "  \"Car\": {\"tags\": [\"player\"], \"components\": {"                                        \
    "    \"MeshPrimitive\": {\"primitive\": \"box\", \"width\": 1.8, \"height\": 1, \"depth\": "   \
    "4},"                                                                                          \
    "    \"CarDrive\": {" drive "}}}}}"

#define FULL_SIZE SETTING("", "", "\"count\": 900, \"minDistance\": 14, \"maxDistance\": 110", "")

/* This one spells out what is to be made smaller. */
#define MODEL                                                                                      \
    SETTING("\"section\": ["                                                                       \
            " {\"from\": \"left\", \"across\": -4},"                                               \
            " {\"from\": \"left\", \"across\": -2.4, \"wall\": true},"                             \
            " {\"from\": \"left\", \"across\": -2.2, \"height\": 1, \"wall\": true},"              \
            " {\"from\": \"left\", \"across\": -2}, {\"from\": \"left\", \"across\": -0.52},"      \
            " {\"from\": \"left\", \"across\": -0.48}, {\"from\": \"left\", \"across\": -0.02},"   \
            " {\"from\": \"left\", \"across\": 0.02, \"spans\": 2},"                               \
            " {\"from\": \"right\", \"across\": -0.02}, {\"from\": \"right\", \"across\": 0.02},"  \
            " {\"from\": \"right\", \"across\": 0.48}, {\"from\": \"right\", \"across\": 0.52},"   \
            " {\"from\": \"right\", \"across\": 2, \"wall\": true},"                               \
            " {\"from\": \"right\", \"across\": 2.2, \"height\": 1, \"wall\": true},"              \
            " {\"from\": \"right\", \"across\": 2.4}, {\"from\": \"right\", \"across\": 4}],",     \
            "\"width\": 0.5, \"length\": 2, \"radius\": 50",                                       \
            "\"count\": 200, \"minDistance\": 14, \"maxDistance\": 110, \"height\": 8",            \
            "\"maxSpeed\": 30, \"acceleration\": 14, \"braking\": 28,"                             \
            "\"steerRate\": 1.8")

/* How large the car and the surroundings are, up to 1. Rows with widths may be a model that is
 * meant to be scaled, so they keep the road car for as long as it fits, and under rules 1 always.
 */
static double circuit_race_size(const circuit *track, uint32_t rules) {
    if (track->verbatim && rules == 1)
        return 1;
    double lane = track->options.width;
    if (lane == 0)
        lane = centreline_mean_width(&track->line) * (track->verbatim ? track->options.scale : 1);
    if (lane >= (track->verbatim ? CAR_WIDTH_M : FULL_SIZE_LANE_M))
        return 1;
    return real_max(real_round(100 * lane / FULL_SIZE_LANE_M), 1) / 100;
}

/* Half a metre, or a multiple of it for a circuit so long that its mesh would be unwieldy. */
static double circuit_race_spacing(camber_value points, double size) {
    double length = 0, x = 0, z = 0;
    CAMBER_EACH (item, points) {
        double next_x = camber_number(camber_get(item.value, "x"));
        double next_z = camber_number(camber_get(item.value, "z"));
        length += item.index ? real_length(next_x - x, next_z - z) : 0;
        x = next_x;
        z = next_z;
    }
    length = real_clamp(length, 0, CAMBER_MAX_TRACK_LENGTH) / size;
    return 0.5 * (1 + floor(length / 0.5 / MAX_CROSS_SECTIONS));
}

/* Copies the items of a list or a map, with every length times `size`. Times stay as they are, so
 * the model laps as its original would. Its steering has less speed to work with. */
static void circuit_race_copy(camber_value from, double size, camber_buffer *out) {
    static const char *const counts[] = {"laps", "count", "spans", NULL};
    CAMBER_EACH (item, from) {
        camber_kind kind = camber_kind_of(item.value);
        double number = camber_number(item.value);
        if (kind >= CAMBER_LIST) {
            size_t mark = (kind == CAMBER_MAP ? camber_open_map : camber_open_list)(out, item.key);
            circuit_race_copy(item.value, size, out);
            camber_close(out, mark);
        } else if (kind != CAMBER_NUMBER || field_choice(counts, item.key) >= 0) {
            camber_put(out, item.key, item.value);
        } else {
            number = strcmp(item.key, "steerRate") == 0 ? number / size : number * size;
            camber_put_number(out, item.key, real_round(number * 1e6) / 1e6);
        }
    }
}

static void circuit_race_assemble(camber_value points, bool closed, camber_value setting,
                                  double size, camber_buffer *out) {
    size_t document = camber_open_map(out, NULL), entity = camber_open_map(out, "Circuit");
    size_t components = camber_open_map(out, "components"), track = camber_open_map(out, "Track");
    camber_put_bool(out, "closed", closed);
    camber_put(out, "points", points);
    camber_close(out, track);
    circuit_race_copy(camber_get(setting, "components"), size, out);
    camber_close(out, components);
    camber_close(out, entity);
    circuit_race_copy(camber_get(setting, "entities"), size, out);
    camber_close(out, document);
}

bool circuit_race_write(const circuit *track, uint32_t rules, camber_buffer *out,
                        camber_error *error) {
    camber_buffer points = {0}, setting = {0};
    circuit_write_points(track, NULL, &points);
    double size = circuit_race_size(track, rules);
    double spacing = circuit_race_spacing(camber_value_in(&points), size);
    char json[sizeof MODEL + 16];
    snprintf(json, sizeof json, size < 1 ? MODEL : FULL_SIZE, spacing);
    bool written = (!points.failed || error_no_memory(error)) &&
                   json_read(json, strlen(json), &setting, error);
    if (written)
        circuit_race_assemble(camber_value_in(&points), track->line.closed,
                              camber_value_in(&setting), size, out);
    camber_buffer_free(&points);
    camber_buffer_free(&setting);
    return written && (!out->failed || error_no_memory(error));
}
