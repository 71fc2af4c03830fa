#include "replays/board/ghost.h"

#include "core/race/standings.h"
#include "replays/play/playback.h"
#include "replays/store/catalog.h"
#include "replays/store/sql.h"

#include <math.h>
#include <stdlib.h>

#define GHOST_JUMP_M 1.0 /* further than a car's velocity took it in a tick */

enum { GHOST_X, GHOST_Y, GHOST_Z, GHOST_YAW, GHOST_DISTANCE, GHOST_CHANNELS };

static const struct ghost_channel {
    const char *name;
    double steps; /* in a metre or a radian */
} ghost_channels[] = {
    {"xCm", 100}, {"yCm", 100}, {"zCm", 100}, {"yawMrad", 1000}, {"distanceCm", 100}};

typedef struct ghost_pose {
    double at[GHOST_CHANNELS];
    double speed;
    bool jumped; /* since the pose before */
} ghost_pose;

typedef struct ghost {
    run_info run;
    field_text car;
    double seconds;
    uint64_t from, to;
    playback *cursor;
    ghost_pose *samples;
    size_t count;
} ghost;

static const racer *ghost_racer(const ghost *self) {
    const camber_world *world = playback_world(self->cursor);
    const entity *e = world->rosters[PART_RACE][0];
    int seat = camber_world_seat_of(world, self->car);
    return e && seat >= 0 ? (const racer *)world_annex(world, e, PART_RACE) + seat : NULL;
}

/* The yaw goes on from that of `last`, so that it never wraps. */
static ghost_pose ghost_look(const ghost *self, const ghost_pose *last) {
    camber_entity car;
    if (!camber_world_find(playback_world(self->cursor), self->car, &car))
        return last ? *last : (ghost_pose){0};
    ghost_pose pose = {.at = {car.x, car.y, car.z, car.yaw, ghost_racer(self)->distance},
                       .speed = hypot(car.vx, car.vz)};
    if (!last)
        return pose;
    double moved = hypot(car.x - last->at[GHOST_X], car.z - last->at[GHOST_Z]);
    pose.at[GHOST_YAW] =
        last->at[GHOST_YAW] + remainder(car.yaw - last->at[GHOST_YAW], 2 * REAL_PI);
    pose.jumped = moved > real_max(pose.speed, last->speed) / self->run.tick_rate + GHOST_JUMP_M;
    return pose;
}

/* The line is crossed between two ticks. */
static bool ghost_find_finish(const ghost *self, double *tick, camber_error *error) {
    camber_race now;
    if (!playback_seek(self->cursor, self->to, NULL, error))
        return false;
    if (!ghost_racer(self) || !camber_world_race(playback_world(self->cursor), &now))
        return error_set(error, CAMBER_DAMAGED, "run %s lacks the entry's race", self->run.id);
    *tick = (double)self->to - (now.seconds - ghost_racer(self)->lap_began) * self->run.tick_rate;
    return true;
}

static bool ghost_sample(ghost *self, camber_error *error) {
    double finish = 0, ticks = self->seconds * self->run.tick_rate;
    if (!ghost_find_finish(self, &finish, error) ||
        !playback_seek(self->cursor, self->from, NULL, error))
        return false;
    ghost_pose last = ghost_look(self, NULL), next = last;
    uint64_t tick = self->from;
    for (size_t i = 0; i < self->count; i++) {
        ghost_pose *sample = &self->samples[i];
        double wanted = finish - ticks + ticks * (double)i / (double)(self->count - 1);
        while ((double)tick < wanted && tick < self->to) {
            if (!playback_seek(self->cursor, ++tick, NULL, error))
                return false;
            last = next;
            next = ghost_look(self, &last);
            sample->jumped |= next.jumped;
        }
        double back = next.jumped ? 0 : real_clamp((double)tick - wanted, 0, 1);
        for (int channel = 0; channel < GHOST_CHANNELS; channel++)
            sample->at[channel] = next.at[channel] + (last.at[channel] - next.at[channel]) * back;
    }
    return !playback_explain_divergence(self->cursor, error);
}

static void ghost_put_samples(const ghost *self, camber_buffer *out) {
    for (int channel = 0; channel < GHOST_CHANNELS; channel++) {
        size_t list = camber_open_list(out, ghost_channels[channel].name);
        double sum = 0;
        for (size_t i = 0; i < self->count; i++) {
            double steps = round(self->samples[i].at[channel] * ghost_channels[channel].steps);
            camber_put_number(out, NULL, steps - sum + 0.0); /* never -0 */
            sum = steps;
        }
        camber_close(out, list);
    }
    size_t list = camber_open_list(out, "jumps");
    for (size_t i = 1; i < self->count; i++)
        if (self->samples[i].jumped)
            camber_put_number(out, NULL, (double)i);
    camber_close(out, list);
}

/* An entry is its run's id, a dot and its row, so nobody finds one by counting. */
static bool ghost_find(archive *store, const char *entry, ghost *self, camber_buffer *out,
                       camber_error *error) {
    enum { RUN, CAR, SECONDS, FROM, TO };
    static const char query[] =
        "SELECT run_id AS run, car, seconds, from_tick AS \"from\", to_tick AS \"to\", ?1 AS entry,"
        " driver AS name, board, class, kind AS \"by\", lap"
        " FROM times CROSS JOIN boards ON boards.key = board_key"
        " WHERE times.key = CAST(?2 AS INT) AND run_id || '.' || times.key = ?1";
    const char *dot = strrchr(entry, '.');
    sqlite3_stmt *row = SQL_QUERY(store, query, sql_text(entry), sql_text(dot ? dot + 1 : ""));
    if (!sql_next(store, row)) {
        sql_fail(store, CAMBER_INVALID, "there is no entry \"%.64s\"", entry);
        return sql_check(store, error);
    }
    char id[RUN_ID_SIZE];
    sql_get_text(row, RUN, id, sizeof id);
    sql_get_text(row, CAR, self->car, sizeof self->car);
    self->seconds = sqlite3_column_double(row, SECONDS);
    self->from = sql_get_u64(row, FROM);
    self->to = sql_get_u64(row, TO);
    sql_put_columns(row, out);
    sql_stop(row);
    return catalog_find(store, id, &self->run, error) && run_check_frames(&self->run, error);
}

bool ghost_read(archive *store, const char *entry, camber_buffer *out, camber_error *error) {
    ghost self = {0};
    if (!ghost_find(store, entry, &self, out, error) ||
        !(self.cursor = playback_open(store, &self.run, error)))
        return false;
    self.count =
        (size_t)real_clamp(ceil(self.seconds * GHOST_SAMPLES_A_SECOND) + 1, 2, GHOST_MAX_SAMPLES);
    self.samples = calloc(self.count, sizeof *self.samples);
    if (!self.samples)
        error_no_memory(error);
    bool sampled = self.samples && ghost_sample(&self, error);
    if (sampled)
        ghost_put_samples(&self, out);
    free(self.samples);
    playback_close(self.cursor);
    return sampled && (!out->failed || error_no_memory(error));
}
