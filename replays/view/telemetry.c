#include "replays/view/telemetry.h"

#include "core/command/input.h"
#include "core/data/error.h"
#include "core/surface/patch.h"
#include "replays/view/series.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct telemetry {
    playback *cursor;
    uint32_t seat;
    series_set series;
    camber_buffer input;
} telemetry;

static void telemetry_add_input(telemetry *self) {
    const camber_frame *frame = playback_frame(self->cursor);
    if (!frame)
        return;
    camber_buffer_clear(&self->input);
    size_t map = camber_open_map(&self->input, NULL);
    input_write(&frame->inputs[self->seat], playback_world(self->cursor), &self->input);
    camber_close(&self->input, map);
    self->series.failed |= self->input.failed;
    CAMBER_EACH (channel, camber_value_in(&self->input)) {
        if (camber_kind_of(channel.value) == CAMBER_NUMBER)
            series_add_number(&self->series, "input", channel.key, camber_number(channel.value));
        CAMBER_EACH (held, channel.value)
            series_add_state(&self->series, "input", channel.key, camber_text(held.value));
    }
    playback_link link = playback_link_of(self->cursor, self->seat);
    if (link.round_trip_ms)
        series_add_number(&self->series, "network", "roundTripMs", link.round_trip_ms);
    series_add_number(&self->series, "network", "lateInputs", link.late_inputs);
}

static void telemetry_add_handling(series_set *series, const camber_handling *handling) {
    series_add_number(series, "handling", "grip", handling->grip);
    series_add_number(series, "handling", "maxSpeed", handling->max_speed);
    series_add_number(series, "handling", "acceleration", handling->acceleration);
    series_add_number(series, "handling", "braking", handling->braking);
    series_add_number(series, "handling", "steerRate", handling->steer_rate);
    series_add_number(series, "handling", "drag", handling->drag);
}

static void telemetry_hear_surface(void *series, const char *name) {
    series_add_state(series, "car", "surface", name);
}

static void telemetry_add_effects(series_set *series, const char *names) {
    while (names && *names) {
        char name[CAMBER_MAX_ID_BYTES + 1];
        size_t length = strcspn(names, " ");
        snprintf(name, sizeof name, "%.*s", (int)length, names);
        series_add_state(series, "car", "effects", name);
        names += length + (names[length] == ' ');
    }
}

static void telemetry_add_variable(series_set *series, const char *name, camber_value value) {
    if (camber_kind_of(value) == CAMBER_NUMBER)
        series_add_number(series, "vars", name, camber_number(value));
    else if (camber_kind_of(value) == CAMBER_BOOL)
        series_add_state(series, "vars", name, camber_bool(value) ? "true" : "false");
    else if (camber_kind_of(value) == CAMBER_TEXT)
        series_add_state(series, "vars", name, camber_text(value));
    CAMBER_EACH (item, value) {
        char indexed[CAMBER_MAX_ID_BYTES + sizeof "[4294967295]"];
        snprintf(indexed, sizeof indexed, "%s[%u]", name, (unsigned)item.index);
        telemetry_add_variable(series, indexed, item.value);
    }
}

static void telemetry_add_tick(telemetry *self) {
    const camber_world *world = playback_world(self->cursor);
    const char *id = camber_world_seat_id(world, self->seat);
    series_set *series = &self->series;
    camber_entity car;
    if (!camber_world_seat_taken(world, self->seat))
        return;
    telemetry_add_input(self);
    if (camber_world_find(world, id, &car)) {
        series_add_number(series, "car", "speed", car.speed);
        if (car.airborne)
            telemetry_hear_surface(series, "air");
        patch_name_surfaces(world, self->seat, telemetry_hear_surface, series);
        telemetry_add_effects(series, car.effects);
        if (car.has_handling)
            telemetry_add_handling(series, &car.handling);
    }
    CAMBER_EACH (variable, camber_world_vars(world, id))
        telemetry_add_variable(series, variable.key, variable.value);
}

static bool telemetry_gather(telemetry *self, const telemetry_order *asked, uint64_t every,
                             camber_error *error) {
    bool going = playback_reach(self->cursor, asked->from, NULL, error);
    const camber_world *world = playback_world(self->cursor);
    int seat = world ? camber_world_seat_of(world, asked->car) : 0;
    if (seat < 0)
        return error_set(error, CAMBER_INVALID, "car: no seat is called \"%.64s\"", asked->car);
    self->seat = (uint32_t)seat;
    for (uint64_t tick;
         going && (tick = camber_world_tick(playback_world(self->cursor))) <= asked->to;) {
        self->series.at = (uint32_t)((tick - asked->from) / every);
        telemetry_add_tick(self);
        if (tick == asked->to)
            break;
        going = playback_step(self->cursor, NULL, error) < PLAYBACK_ENDED;
    }
    return (going || error->status == CAMBER_DAMAGED) &&
           (!self->series.failed || error_no_memory(error));
}

bool telemetry_write(playback *cursor, const telemetry_order *asked, camber_buffer *out,
                     camber_error *error) {
    uint64_t most = (uint64_t)TELEMETRY_MAX_SECONDS * playback_run(cursor)->tick_rate;
    if (asked->to - asked->from > most)
        return error_set(error, CAMBER_INVALID,
                         "`from` and `to` may be %" PRIu64 " ticks apart (TELEMETRY_MAX_SECONDS), "
                         "got %" PRIu64 " and %" PRIu64,
                         most, asked->from, asked->to);
    uint64_t every = (asked->to - asked->from) / asked->samples + 1;
    telemetry self = {.cursor = cursor,
                      .series.samples = (uint32_t)((asked->to - asked->from) / every) + 1};
    bool gathered = telemetry_gather(&self, asked, every, error);
    if (gathered) {
        size_t map = camber_open_map(out, NULL);
        camber_put_text(out, "car", asked->car);
        camber_put_number(out, "from", (double)asked->from);
        camber_put_number(out, "to", (double)asked->to);
        camber_put_number(out, "every", (double)every);
        series_write(&self.series, out);
        camber_close(out, map);
    }
    series_free(&self.series);
    camber_buffer_free(&self.input);
    return gathered;
}
