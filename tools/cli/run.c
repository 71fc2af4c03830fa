/* camber run: steps a scene as fast as it can, with frames from a script and built-in drivers. */
#include "proto/scene/script.h"
#include "proto/snapshot/snapshot.h"
#include "replays/record/recorder.h"
#include "server/load/class_list.h"
#include "server/load/file.h"
#include "server/load/scenes.h"
#include "server/report/log.h"
#include "tools/cli/game_log.h"
#include "tools/cli/interrupt.h"
#include "tools/cli/output.h"
#include "tools/cli/progress.h"
#include "tools/cli/run_report.h"
#include "tools/cli/scene_flags.h"
#include "tools/cli/verb.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_REFUSALS_LOGGED = 10 };

#define MATCH_MINUTES 10    /* since only its game may know how to end one */
#define LEAST_HEADWAY_M 1.0 /* in a simulated minute, for a race to count as going on */

typedef struct run_arguments {
    const char *scene, *script, *db;
    scene_flags flags;
    uint64_t seed;
    int64_t ticks, seats, bots, every;
    option_texts bot_classes;
    bool trace, json;
} run_arguments;

typedef struct runner {
    const run_arguments *arguments;
    camber_world *world;
    camber_frame frame;
    script lines;
    bool is_bot[CAMBER_MAX_SEATS];
    camber_bot bots[CAMBER_MAX_SEATS];

    uint64_t minute_ticks;
    uint64_t last_tick; /* UINT64_MAX when only the race can end the run */
    double furthest_m;  /* the most that the field's distances have added up to */

    recorder *writer;
    recording *recorded;
    event_log events; /* since the last line of the trace */
    camber_buffer snapshot;
    uint64_t refusals;
    game_log game;
} runner;

static bool run_make_world(runner *self, camber_error *error) {
    const run_arguments *asked = self->arguments;
    camber_scene *scene = scene_flags_open(asked->scene, &asked->flags, asked->seed, error);
    if (!scene)
        return false;
    camber_scene_info about = camber_scene_about(scene);
    camber_world_options options = {.seed = asked->seed};
    self->frame.rules = about.rules;
    if (asked->seats != OPTION_ABSENT)
        options.seats = (uint32_t)asked->seats;
    else if (asked->bots > about.seats)
        options.seats = (uint32_t)asked->bots;
    self->world = camber_world_create(scene, &options, error);
    self->game = game_log_of(scene);
    camber_scene_release(scene);
    if (!self->world)
        return error_prefix(error, "%s", asked->scene);
    camber_world_set_log(self->world, game_log_console(&self->game));

    self->minute_ticks = 60 * (uint64_t)about.tick_rate;
    self->last_tick = about.has_race ? UINT64_MAX : self->minute_ticks;
    camber_race race;
    if (camber_world_race(self->world, &race) && !race.laps)
        self->last_tick = MATCH_MINUTES * self->minute_ticks;
    if (asked->ticks != OPTION_ABSENT)
        self->last_tick = (uint64_t)asked->ticks;
    return true;
}

static void run_warn_of_script(void *context, const char *message) {
    const runner *self = context;
    log_warning("%s: %s", self->arguments->script, message);
}

static bool run_read_script(runner *self, camber_error *error) {
    const char *path = self->arguments->script;
    if (!path)
        return true;
    const camber_load_options options = {
        .warn = run_warn_of_script, .context = self, .strict = self->arguments->flags.strict};
    camber_buffer bytes = {0};
    bool read =
        file_read(strcmp(path, "-") ? path : "/dev/stdin", SCRIPT_MAX_BYTES, &bytes, error) &&
        script_read(&self->lines, bytes.data, bytes.size, self->world, &options, error);
    camber_buffer_free(&bytes);
    if (read && !self->lines.last_tick)
        log_warning("%s has no inputs or commands", path);
    if (read && self->lines.last_tick > self->last_tick && self->arguments->ticks == OPTION_ABSENT)
        log_warning("%s goes on to tick %" PRIu64 ", but without --ticks the run ends at %" PRIu64,
                    path, self->lines.last_tick, self->last_tick);
    return read || error_prefix(error, "%s", path);
}

static void run_seat_bots(runner *self) {
    uint32_t seats = camber_world_seats(self->world);
    for (uint32_t seat = seats - (uint32_t)self->arguments->bots; seat < seats; seat++) {
        self->is_bot[seat] = !self->lines.drives[seat];
        if (!self->is_bot[seat])
            log_warning("the script drives %s, so no bot does; --seats makes room for both",
                        camber_world_seat_id(self->world, seat));
    }
}

static bool run_dress_bots(runner *self, camber_error *error) {
    const option_texts *names = &self->arguments->bot_classes;
    uint32_t first = camber_world_seats(self->world) - (uint32_t)self->arguments->bots;
    class_list classes = {0};
    return class_list_add(&classes, camber_world_scene(self->world), names->items, names->count,
                          "--bot-class", error) &&
           class_list_dress(&classes, self->world, first, &self->frame, error);
}

static void run_log_recorder(void *context, bool alert, const char *message) {
    (void)context;
    log_write(alert ? LOG_WARNING : LOG_INFO, "%s", message);
}

static bool run_start_recording(runner *self, camber_error *error) {
    const run_arguments *asked = self->arguments;
    if (!asked->db)
        return true;
    const recording_options options = {
        .scene = scenes_label(asked->scene), .fresh = true, .wait = true};
    self->writer =
        recorder_open(&(recorder_options){.path = asked->db, .log = run_log_recorder}, error);
    self->recorded =
        self->writer ? recording_begin(self->writer, self->world, &options, error) : NULL;
    for (uint32_t seat = 0; seat < camber_world_seats(self->world); seat++)
        recording_note_driver(self->recorded, RECORDING_JOINED,
                              &(recording_driver){.car = camber_world_seat_id(self->world, seat),
                                                  .bot = self->is_bot[seat]});
    return self->recorded != NULL;
}

static void run_hear(void *context, const camber_event *event) {
    runner *self = context;
    recording_hear(self->recorded, event);
    game_log_hear(&self->game, event);
    if (self->arguments->trace)
        event_log_add(&self->events, event);
    if (strcmp(event->type, "command.refused") == 0 && self->refusals++ < MAX_REFUSALS_LOGGED)
        log_warning("tick %.0f: %s was refused: %s", camber_number(camber_get(event->body, "tick")),
                    camber_text(camber_get(event->body, "command")),
                    camber_text(camber_get(event->body, "reason")));
}

static bool run_step(runner *self, camber_error *error) {
    camber_world *world = self->world;
    if (!script_play(&self->lines, camber_world_tick(world) + 1, &self->frame, error))
        return false;
    for (uint32_t seat = 0, seats = camber_world_seats(world); seat < seats; seat++)
        if (self->is_bot[seat] && camber_world_seat_taken(world, seat))
            self->frame.inputs[seat] = camber_bot_drive_heard(
                &self->bots[seat], world, seat, &(camber_listener){game_log_hear, &self->game});
    camber_world_step(world, &self->frame, &(camber_listener){run_hear, self});
    recording_tick(self->recorded, &self->frame, world);
    camber_frame_clear_commands(&self->frame);
    return !self->events.bytes.failed || error_no_memory(error);
}

/* A race that nobody is going to finish must not run for ever. Ask this once a minute. */
static bool run_has_stalled(runner *self) {
    double total_m = 0;
    camber_standing standing;
    for (uint32_t seat = 0; seat < camber_world_seats(self->world); seat++)
        if (camber_world_standing(self->world, seat, &standing))
            total_m += standing.distance;
    uint64_t tick = camber_world_tick(self->world);
    if (tick && total_m < self->furthest_m + LEAST_HEADWAY_M)
        return tick >= self->lines.last_tick + self->minute_ticks;
    self->furthest_m = total_m;
    return false;
}

static run_ending run_judge(runner *self) {
    uint64_t tick = camber_world_tick(self->world);
    camber_race race;
    if (camber_world_race(self->world, &race) && race.phase == CAMBER_RACE_OVER)
        return RUN_ENDED_BY_RACE;
    if (tick == self->last_tick)
        return RUN_ENDED_BY_TICKS;
    if (self->last_tick == UINT64_MAX && tick % self->minute_ticks == 0 && run_has_stalled(self))
        return RUN_ENDED_BY_STALL;
    return interrupt_requested() ? RUN_ENDED_BY_SIGNAL : RUN_NOT_ENDED;
}

static bool run_trace(runner *self) {
    camber_buffer_clear(&self->snapshot);
    snapshot_write(self->world,
                   &(snapshot_view){.seat = CAMBER_EVERY_SEAT, .events = &self->events},
                   &self->snapshot);
    event_log_clear(&self->events);
    return output_json_line(camber_value_in(&self->snapshot));
}

static bool run_to_end(runner *self, run_ending *ending, camber_error *error) {
    const run_arguments *asked = self->arguments;
    uint64_t every = asked->every == OPTION_ABSENT ? 1 : (uint64_t)asked->every;
    progress bar = progress_start("ticks", self->last_tick == UINT64_MAX ? 0 : self->last_tick);
    bool fine = true;
    while (fine) {
        uint64_t tick = camber_world_tick(self->world);
        *ending = run_judge(self);
        if (asked->trace && (*ending || tick % every == 0)) {
            progress_clear(&bar);
            if (!run_trace(self))
                break;
        }
        if (*ending)
            break;
        progress_update(&bar, tick);
        fine = run_step(self, error);
    }
    progress_clear(&bar);
    if (self->refusals > MAX_REFUSALS_LOGGED)
        log_warning("%" PRIu64 " commands were refused in all", self->refusals);
    return fine;
}

static bool run_prepare(runner *self, camber_error *error) {
    if (!run_make_world(self, error) || !run_read_script(self, error) ||
        !run_dress_bots(self, error))
        return false;
    run_seat_bots(self);
    interrupt_catch();
    return run_start_recording(self, error);
}

static int run_main(const void *given) {
    const run_arguments *asked = given;
    if (asked->seats != OPTION_ABSENT && asked->bots > asked->seats)
        return output_misuse("--bots %" PRId64 " is more than --seats %" PRId64
                             ", which counts the bots' seats too",
                             asked->bots, asked->seats);
    if (asked->bot_classes.count && !asked->bots)
        return output_misuse("--bot-class needs --bots");
    if (asked->every != OPTION_ABSENT && !asked->trace)
        return output_misuse("--every needs --trace");

    runner self = {.arguments = asked};
    run_report report = {.scene = asked->scene, .db = asked->db};
    camber_error error;
    bool fine = run_prepare(&self, &error) && run_to_end(&self, &report.ending, &error);
    snprintf(report.id, sizeof report.id, "%s", recording_id(self.recorded));
    recording_end_race(self.recorded, self.world, SCOREBOARD_STOPPED);
    recording_end(self.recorded);
    fine &= recorder_close(self.writer, fine ? &error : NULL);

    report.world = self.world;
    if (fine)
        (asked->trace ? run_report_log : asked->json ? run_report_json : run_report_print)(&report);
    camber_buffer_free(&self.snapshot);
    event_log_free(&self.events);
    script_free(&self.lines);
    camber_frame_free(&self.frame);
    camber_world_destroy(self.world);
    return fine ? game_log_conclude(&self.game) : output_failure(&error);
}

static const option run_options[] = {
    OPTION(TEXT, run_arguments, scene, "SCENE", .required = true, .help = SCENE_HELP),
    OPTION(INTEGER, run_arguments, ticks, "--ticks", .value = "N", .max = 1e12,
           .help = "End at tick N"),
    OPTION(SEED, run_arguments, seed, "--seed", .value = "N", .preset = "0",
           .help = "A whole number below 2^53, or \"random\""),
    OPTION(INTEGER, run_arguments, seats, "--seats", .value = "N", .min = 1,
           .max = CAMBER_MAX_SEATS,
           .help = "Seats in all (default: the scene's own, or enough for the bots)"),
    OPTION(INTEGER, run_arguments, bots, "--bots", .value = "N", .max = CAMBER_MAX_SEATS,
           .preset = "0", .help = "Give the last N seats to built-in drivers"),
    OPTION(TEXTS, run_arguments, bot_classes, "--bot-class", .value = "ID",
           .help = "The bots' class of car; several go to them in turn"),
    OPTION(TEXT, run_arguments, script, "--script", .value = "FILE",
           .help = "Take inputs and commands from JSON Lines; - is standard input"),
    OPTION(TEXT, run_arguments, db, "--db", .value = "FILE",
           .help = "Record the run in this SQLite file"),
    OPTION_SCENE_FLAGS(run_arguments, flags),
    OPTION(SWITCH, run_arguments, trace, "--trace",
           .help = "Print one snapshot a line, from tick 0, in place of the result"),
    OPTION(INTEGER, run_arguments, every, "--every", .value = "K", .min = 1, .max = 1e12,
           .help = "Trace only every Kth tick and the last, with the events between"),
    OPTION_JSON(run_arguments, json),
    {0}};

const verb run_verb = {
    .name = "run",
    .summary = "Step a scene as fast as possible, with a script or bots",
    .about = "All seats are taken. The run ends at --ticks or when its race is over, and with "
             "neither, after a simulated minute. A match gets ten. Without --ticks, a race in "
             "which nobody has got further for a minute is given up. Ctrl-C ends the run and "
             "finishes its recording. A game's console.log and its errors go to standard error, "
             "and an error makes the status 1.\n\n"
             "A script has a line for each input or command, in tick order. An input holds until "
             "the next for its car:\n\n"
             "  {\"tick\": 1, \"car\": \"Car\", \"throttle\": 1, \"steer\": -0.25}\n"
             "  {\"tick\": 60, \"steer\": -1, \"buttons\": [\"handbrake\"]}\n"
             "  {\"tick\": 90, \"command\": \"roadSpawner.clear\"}",
    .example = "camber run circuit --bots 8 --laps 2 --db race.db\n"
               "camber run highway --seed 7 --script drive.jsonl --ticks 600 --trace --every 60",
    .options = run_options,
    .size = sizeof(run_arguments),
    .run = run_main};
