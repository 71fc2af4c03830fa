/* camber replay trace */
#include "core/command/input.h"
#include "proto/snapshot/snapshot.h"
#include "proto/text/decimal.h"
#include "proto/text/json.h"
#include "tools/cli/game_log.h"
#include "tools/cli/replay_source.h"
#include "tools/cli/replay_verbs.h"

#include <stdio.h>
#include <string.h>

typedef struct trace_arguments {
    replay_choice choice;
    replay_span span;
    int64_t every;
    const char *sensors;
    bool inputs, network, csv, json;
} trace_arguments;

typedef struct tracer {
    replay_source *source;
    const trace_arguments *asked;
    uint64_t from, to;
    camber_sensors *sensors; /* or NULL */
    bool described;
    camber_buffer extra, snapshot;
    uint32_t late_inputs[CAMBER_MAX_SEATS]; /* since the last line */
    catalog_seat seats[CAMBER_MAX_SEATS];
    bool failed;
} tracer;

/* ---- CSV: a row for each car of a snapshot ---- */

static const char *const car_columns[] = {"id", "kind", "x",     "y",     "z",      "yaw",
                                          "vx", "vz",   "speed", "along", "across", NULL};
static const char *const handling_columns[] = {
    "grip", "maxSpeed", "acceleration", "braking", "steerRate", "drag", NULL};
static const char *const input_columns[] = {"throttle", "brake", "steer", NULL};
static const char *const network_columns[] = {"driver", "lateInputs", "roundTripMs", "disconnected",
                                              NULL};

/* These come last, and only for a run whose rules have them. */
static const rules_name later_car_columns[] = {
    {"yawRate", .since = 2}, {"airborne", .since = 2}, {0}};
static const rules_name later_input_columns[] = {{"buttons", .since = 2}, {0}};

/* A spreadsheet would run text that starts like a formula, unless an apostrophe comes first. */
static void trace_print_text(const char *text) {
    bool formula = *text && strchr("=+-@\t\r", *text);
    if (!formula && !strpbrk(text, ",\"\r\n")) {
        fputs(text, stdout);
        return;
    }
    fputs(formula ? "\"'" : "\"", stdout);
    for (; *text; text++)
        printf(*text == '"' ? "\"%c" : "%c", *text);
    putchar('"');
}

static void trace_print_names(camber_value names) {
    char joined[CAMBER_MAX_BUTTONS * (CAMBER_MAX_ID_BYTES + 1)] = "", *end = joined;
    CAMBER_EACH (name, names)
        end = text_append(text_append(end, name.index ? " " : ""), camber_text(name.value));
    trace_print_text(joined);
}

static void trace_print_cell(camber_value value) {
    char number[DECIMAL_MAX_BYTES];
    if (camber_kind_of(value) == CAMBER_NUMBER)
        fwrite(number, 1, decimal_format(camber_number(value), number), stdout);
    else if (camber_kind_of(value) == CAMBER_BOOL)
        putchar(camber_bool(value) ? '1' : '0');
    else if (camber_kind_of(value) == CAMBER_LIST)
        trace_print_names(value);
    else
        trace_print_text(camber_text(value));
}

/* Prints the headings in place of a row of values if `map` is NULL. */
static void trace_print_cells(const char *const *columns, const camber_value *map) {
    for (; *columns; columns++) {
        putchar(',');
        if (map)
            trace_print_cell(camber_get(*map, *columns));
        else
            fputs(*columns, stdout);
    }
}

static void trace_print_later_cells(const rules_name *columns, uint32_t rules,
                                    const camber_value *map) {
    for (; columns->name; columns++)
        if (IN_RULES(columns, rules))
            trace_print_cells((const char *const[]){columns->name, NULL}, map);
}

static camber_value trace_entry_of(camber_value snapshot, const char *list, camber_value car) {
    CAMBER_EACH (entry, camber_get(snapshot, list))
        if (!strcmp(camber_text(camber_get(entry.value, "car")),
                    camber_text(camber_get(car, "id"))))
            return entry.value;
    return (camber_value){0};
}

static void trace_print_row(const tracer *self, camber_value snapshot, const camber_value *car) {
    const trace_arguments *asked = self->asked;
    camber_value none = {0}, handling = camber_get(car ? *car : none, "handling");
    camber_value input = car ? trace_entry_of(snapshot, "inputs", *car) : none;
    camber_value network = car ? trace_entry_of(snapshot, "network", *car) : none;
    if (car)
        trace_print_cell(camber_get(snapshot, "tick"));
    else
        fputs("tick", stdout);
    trace_print_cells(car_columns, car);
    trace_print_cells(handling_columns, car ? &handling : NULL);
    if (asked->inputs)
        trace_print_cells(input_columns, car ? &input : NULL);
    if (asked->network)
        trace_print_cells(network_columns, car ? &network : NULL);
    trace_print_later_cells(later_car_columns, self->source->run.rules, car);
    if (asked->inputs)
        trace_print_later_cells(later_input_columns, self->source->run.rules, car ? &input : NULL);
    putchar('\n');
}

/* ---- Snapshots ---- */

static void trace_put_inputs(const playback *cursor, camber_buffer *out) {
    const camber_world *world = playback_world(cursor);
    const camber_frame *frame = playback_frame(cursor);
    size_t list = camber_open_list(out, "inputs");
    for (uint32_t seat = 0; frame && seat < camber_world_seats(world); seat++) {
        if (!camber_world_seat_taken(world, seat))
            continue;
        size_t map = camber_open_map(out, NULL);
        camber_put_text(out, "car", camber_world_seat_id(world, seat));
        input_write(&frame->inputs[seat], world, out);
        camber_close(out, map);
    }
    camber_close(out, list);
    if (frame)
        camber_put(out, "commands", camber_frame_commands(frame));
}

static void trace_put_sensors(tracer *self, camber_buffer *out) {
    const camber_world *world = playback_world(self->source->cursor);
    if (!self->described)
        camber_sensors_describe(self->sensors, "layout", out);
    self->described = true;
    size_t list = camber_open_list(out, "sensors");
    for (uint32_t seat = 0; seat < camber_world_seats(world); seat++) {
        if (!camber_world_seat_taken(world, seat))
            continue;
        size_t map = camber_open_map(out, NULL);
        camber_put_text(out, "car", camber_world_seat_id(world, seat));
        camber_sensors_write(self->sensors, world, seat, out);
        camber_close(out, map);
    }
    camber_close(out, list);
}

static void trace_put_network(tracer *self, camber_buffer *out) {
    replay_source *source = self->source;
    const camber_world *world = playback_world(source->cursor);
    size_t list = camber_open_list(out, "network");
    for (uint32_t seat = 0; seat < camber_world_seats(world) && !self->failed; seat++) {
        if (!camber_world_seat_taken(world, seat))
            continue;
        const char *car = camber_world_seat_id(world, seat);
        catalog_seat *holder = &self->seats[seat];
        if (holder->until <= camber_world_tick(world))
            self->failed = !catalog_seat_at(source->store, &source->run, car,
                                            camber_world_tick(world), holder, &source->error);
        uint32_t round_trip_ms = playback_link_of(source->cursor, seat).round_trip_ms;
        size_t map = camber_open_map(out, NULL);
        camber_put_text(out, "car", car);
        camber_put_text(out, "driver", holder->driver);
        camber_put_number(out, "lateInputs", self->late_inputs[seat]);
        if (round_trip_ms)
            camber_put_number(out, "roundTripMs", round_trip_ms);
        else
            camber_put_null(out, "roundTripMs");
        camber_put_bool(out, "disconnected", holder->disconnected);
        camber_close(out, map);
    }
    camber_close(out, list);
    memset(self->late_inputs, 0, sizeof self->late_inputs);
}

static camber_value trace_snapshot(tracer *self, const event_log *events) {
    const playback *cursor = self->source->cursor;
    camber_buffer_clear(&self->extra);
    size_t map = camber_open_map(&self->extra, NULL);
    if (self->asked->inputs)
        trace_put_inputs(cursor, &self->extra);
    if (self->asked->network)
        trace_put_network(self, &self->extra);
    if (self->sensors)
        trace_put_sensors(self, &self->extra);
    camber_close(&self->extra, map);

    camber_buffer_clear(&self->snapshot);
    snapshot_view view = {CAMBER_EVERY_SEAT, events, .extra = camber_value_in(&self->extra)};
    snapshot_write(playback_world(cursor), &view, &self->snapshot);
    if (self->extra.failed || self->snapshot.failed)
        self->failed = !error_no_memory(&self->source->error);
    return camber_value_in(&self->snapshot);
}

static bool trace_visit(void *context, event_log *events) {
    tracer *self = context;
    const playback *cursor = self->source->cursor;
    uint64_t tick = camber_world_tick(playback_world(cursor));
    for (uint32_t seat = 0; self->asked->network && seat < self->source->run.seats; seat++)
        self->late_inputs[seat] += playback_link_of(cursor, seat).late_inputs;
    if ((tick - self->from) % (uint64_t)self->asked->every != 0 && tick != self->to)
        return true;
    camber_value snapshot = trace_snapshot(self, events);
    event_log_clear(events);
    if (self->failed || !self->asked->csv)
        return !self->failed && output_json_line(snapshot);
    CAMBER_EACH (car, camber_get(snapshot, "cars"))
        trace_print_row(self, snapshot, &car.value);
    return !ferror(stdout);
}

static camber_sensors *trace_open_sensors(const char *json, uint32_t rules, camber_error *error) {
    camber_buffer request = {0};
    camber_sensors *sensors = NULL;
    if (strcmp(json, "all") == 0 || json_read(json, strlen(json), &request, error))
        sensors = camber_sensors_create_under(camber_value_in(&request), rules, error);
    else
        error_prefix(error, "--sensors: must be all, or JSON such as [\"ranges\"]");
    camber_buffer_free(&request);
    return sensors;
}

static int trace_use(replay_source *source, const void *given) {
    tracer self = {.source = source, .asked = given};
    if (!replay_source_range(source, self.asked->span, OPTION_ABSENT, &self.from, &self.to))
        return replay_source_fail(source);
    if (self.asked->sensors && !(self.sensors = trace_open_sensors(
                                     self.asked->sensors, source->run.rules, &source->error)))
        return replay_source_fail(source);
    if (self.asked->csv)
        trace_print_row(&self, (camber_value){0}, NULL);
    game_log game = game_log_of(playback_scene(source->cursor));
    playback_set_log(source->cursor, game_log_console(&game));
    int status = replay_source_walk(source, self.from, self.to, trace_visit, &self);
    camber_sensors_destroy(self.sensors);
    camber_buffer_free(&self.extra);
    camber_buffer_free(&self.snapshot);
    return self.failed ? replay_source_fail(source) : status;
}

static int trace_run(const void *given) {
    const trace_arguments *asked = given;
    if (asked->csv && asked->json)
        return output_misuse("--csv and --json are two formats; give one");
    if (asked->csv && asked->sensors)
        return output_misuse("--sensors has lists and tables, which --csv cannot hold");
    return replay_source_use(&asked->choice, REPLAY_CURSOR, trace_use, given);
}

static const option trace_options[] = {
    OPTION_REPLAY_RUN(trace_arguments, choice),
    OPTION_REPLAY_SPAN(trace_arguments, span),
    OPTION(INTEGER, trace_arguments, every, "--every", .value = "K", .min = 1, .max = 1e15,
           .preset = "1", .help = "Only every Kth tick and the last, with the events between"),
    OPTION(SWITCH, trace_arguments, inputs, "--inputs",
           .help = "Add the inputs and commands of the step that produced each tick"),
    OPTION(SWITCH, trace_arguments, network, "--network",
           .help = "Add each seat's driver, late inputs, round trip and disconnects"),
    OPTION(TEXT, trace_arguments, sensors, "--sensors", .value = "WHICH",
           .help = "Add each seat's sensors: all, or JSON as for join"),
    OPTION(SWITCH, trace_arguments, csv, "--csv", .help = "Print CSV, with a row for each car"),
    OPTION(SWITCH, trace_arguments, json, "--json", .help = "Print JSON Lines, as by default"),
    {0}};

const verb replay_trace_verb = {
    .name = "trace",
    .summary = "Print a run tick by tick, as JSON Lines or CSV",
    .about = "What a game's script passes to console.log goes to standard error.",
    .example = "camber replay trace report.db --from 1190 --to 1210 --inputs\n"
               "camber replay trace report.db --every 6 --network --csv > report.csv",
    .options = trace_options,
    .size = sizeof(trace_arguments),
    .run = trace_run};
