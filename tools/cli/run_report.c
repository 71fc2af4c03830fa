#include "tools/cli/run_report.h"

#include "core/data/text.h"
#include "proto/snapshot/snapshot.h"
#include "server/report/log.h"
#include "tools/cli/output.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static const struct {
    const char *name, *remark;
} endings[] = {[RUN_ENDED_BY_TICKS] = {"ticks", NULL},
               [RUN_ENDED_BY_RACE] = {"race", NULL},
               [RUN_ENDED_BY_STALL] = {"stall",
                                       "gave the race up, since nobody got further for a minute; "
                                       "--bots or --script drives the seats"},
               [RUN_ENDED_BY_SIGNAL] = {"signal", "interrupted"}};

typedef struct clock_text {
    char text[32];
} clock_text;

/* 1:23.456 */
static clock_text run_report_clock(bool known, double seconds) {
    clock_text shown = {"-"};
    long long ms = llround(seconds * 1000);
    if (known)
        snprintf(shown.text, sizeof shown.text, "%lld:%06.3f", ms / 60000,
                 (double)(ms % 60000) / 1000);
    return shown;
}

typedef struct id_text {
    char text[CAMBER_MAX_ID_BYTES + 1];
} id_text;

/* An id is whatever the scene's author wrote, which a terminal must not take for commands. */
static id_text run_report_id(const char *id) {
    id_text shown;
    snprintf(shown.text, sizeof shown.text, "%s", id);
    text_make_printable(shown.text);
    return shown;
}

static void run_report_standing(const char *id, const camber_standing *standing, bool timed) {
    printf("%5u  %-16s", standing->position, run_report_id(id).text);
    if (timed)
        printf(" %5u %10.0f m %12s %12s", standing->laps, standing->distance,
               run_report_clock(standing->finished, standing->finish_seconds).text,
               run_report_clock(standing->best_lap_seconds > 0, standing->best_lap_seconds).text);
    else
        printf(" %10.0f m", standing->distance);
    if (standing->scored)
        printf("  score %.15g", standing->score);
    puts(standing->eliminated ? "  eliminated" : "");
}

static void run_report_standings(const camber_world *world, const camber_race *race) {
    uint32_t seats = camber_world_seats(world);
    camber_standing standing;
    printf("\n%5s  %-16s", "PLACE", "CAR");
    if (race->laps)
        printf(" %5s %12s %12s %12s\n", "LAPS", "DISTANCE", "TIME", "BEST LAP");
    else
        printf(" %12s\n", "DISTANCE");
    for (uint32_t position = 1; position <= seats; position++)
        for (uint32_t seat = 0; seat < seats; seat++)
            if (camber_world_standing(world, seat, &standing) && standing.position == position)
                run_report_standing(camber_world_seat_id(world, seat), &standing, race->laps > 0);
}

static void run_report_drivers(const camber_world *world) {
    if (camber_world_seats(world))
        printf("\n%-16s %12s %10s %12s\n", "CAR", "ALONG", "ACROSS", "SPEED");
    camber_entity car;
    for (uint32_t at = 0; camber_world_next(world, CAMBER_ROLE_CAR, &at, &car) && car.seat >= 0;)
        printf("%-16s %10.1f m %8.1f m %8.1f m/s\n", run_report_id(car.id).text, car.along,
               car.across, car.speed);
}

static void run_report_remark(const run_report *report) {
    if (endings[report->ending].remark)
        log_info("tick %" PRIu64 ": %s", camber_world_tick(report->world),
                 endings[report->ending].remark);
}

void run_report_print(const run_report *report) {
    const camber_world *world = report->world;
    camber_scene_info about = camber_scene_about(camber_world_scene(world));
    uint64_t ticks = camber_world_tick(world);
    camber_race race;
    run_report_remark(report);
    printf("%s, seed %" PRIu64 ": %" PRIu64 " ticks (%s), hash %s\n", report->scene,
           camber_world_seed(world), ticks,
           run_report_clock(true, (double)ticks / about.tick_rate).text,
           snapshot_hash_of(camber_world_hash(world)).text);
    if (report->db)
        printf("recorded as run %s in %s\n", report->id, report->db);
    if (camber_world_race(world, &race))
        run_report_standings(world, &race);
    else
        run_report_drivers(world);
}

void run_report_json(const run_report *report) {
    const camber_world *world = report->world;
    camber_buffer out = {0};
    size_t map = camber_open_map(&out, NULL);
    if (report->db)
        camber_put_text(&out, "run", report->id);
    else
        camber_put_null(&out, "run");
    camber_put_number(&out, "ticks", (double)camber_world_tick(world));
    camber_put_text(&out, "hash", snapshot_hash_of(camber_world_hash(world)).text);
    camber_put_number(&out, "seed", (double)camber_world_seed(world));
    camber_put_text(&out, "ended", endings[report->ending].name);
    snapshot_write_race(world, &out);
    camber_close(&out, map);
    run_report_remark(report);
    output_json(camber_value_in(&out));
    camber_buffer_free(&out);
}

void run_report_log(const run_report *report) {
    run_report_remark(report);
    if (report->db)
        log_info("recorded as run %s in %s", report->id, report->db);
}
