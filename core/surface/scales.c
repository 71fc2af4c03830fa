#include "core/surface/scales.h"

const char *const surface_names[] = {"oil", "ice", "gravel", NULL};
const uint16_t surface_since[SURFACE_COUNT] = {0};

const camber_handling surface_scales[] = {
    /* grip, maxSpeed, acceleration, braking, steerRate, drag */
    [SURFACE_OIL] = {0.12, 1, 1, 0.35, 0.6, 1},
    [SURFACE_ICE] = {0.08, 1, 0.35, 0.15, 0.5, 0.2},
    [SURFACE_GRAVEL] = {0.5, 0.75, 0.8, 0.85, 0.9, 1.8},
};

typedef struct just_scales {
    camber_handling scales;
} just_scales;

static const field rows[] = {SCALES_ROWS(just_scales, .preset = 1)};

void scales_settle(camber_handling *scales, camber_value given, const camber_handling *preset) {
    for (const field *row = rows; row < rows + COUNT_OF(rows); row++)
        if (!camber_get(given, row->name).at)
            memcpy(field_in(row, scales), field_of(row, preset), sizeof(double));
}

void scales_write(const camber_handling *scales, const char *key, camber_buffer *out) {
    size_t map = camber_open_map(out, key);
    for (const field *row = rows; row < rows + COUNT_OF(rows); row++)
        field_write_one(row, scales, out);
    camber_close(out, map);
}
