#include "replays/record/scoreboard.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct scoreboard_slot {
    char car[CAMBER_MAX_ID_BYTES + 1];
    scoreboard_driver holder, last_holder;
    scoreboard_handover handover; /* by which the holder came */
    uint32_t laps;                /* of the car */
    bool given_up;                /* the car in the world is still that of someone who has left */
    uint64_t free_from; /* the first tick at which it may get a row: no two of a car share one */
    int row;            /* of whoever drives it or finished in it, or -1 */
    bool late;          /* that row began after the green light */
} scoreboard_slot;

struct scoreboard {
    scoreboard_listener listener;
    scoreboard_outcome outcome;
    uint64_t tick;
    double green_tick;
    uint32_t tick_rate;
    bool stale; /* something has happened since it last looked at the world */
    bool ranked;

    scoreboard_row *rows; /* always with room for a row in each slot that has none */
    uint32_t row_count, row_capacity, passers_by;
    uint32_t seats;
    scoreboard_slot slots[];
};

const char *scoreboard_outcome_name(scoreboard_outcome outcome) {
    static const char *const names[] = {NULL,        "waiting",   "racing",  "complete",
                                        "abandoned", "restarted", "stopped", "unstarted"};
    return names[outcome];
}

const char *scoreboard_ending_name(scoreboard_ending ending) {
    static const char *const names[] = {"finished", "racing",       "unfinished",
                                        "ranked",   "eliminated",   "left",
                                        "kicked",   "disconnected", "removed"};
    return names[ending];
}

static bool scoreboard_is_open(const scoreboard *self) {
    return self && self->outcome <= SCOREBOARD_RACING;
}

static void scoreboard_report(const scoreboard *self, const scoreboard_row *row) {
    if (self->listener.row)
        self->listener.row(self->listener.context, row);
}

static void scoreboard_set_outcome(scoreboard *self, scoreboard_outcome outcome) {
    self->outcome = outcome;
    if (self->listener.outcome)
        self->listener.outcome(self->listener.context, outcome);
}

/* ---- Rows ---- */

static scoreboard_row *scoreboard_on_road(const scoreboard *self, const scoreboard_slot *slot) {
    scoreboard_row *row = slot->row < 0 ? NULL : &self->rows[slot->row];
    return row && row->ending == SCOREBOARD_ON_ROAD ? row : NULL;
}

static void scoreboard_enter(scoreboard *self, scoreboard_slot *slot, const camber_world *world) {
    slot->row = (int)self->row_count++;
    slot->late = self->outcome == SCOREBOARD_RACING;
    scoreboard_row *row = &self->rows[slot->row];
    *row = (scoreboard_row){.driver = slot->holder,
                            .handover = slot->handover,
                            .ending = SCOREBOARD_ON_ROAD,
                            .tick = self->tick};
    memcpy(row->car, slot->car, sizeof row->car);
    camber_entity car;
    if (camber_world_find(world, slot->car, &car))
        run_copy_name(row->class_name, sizeof row->class_name, car.class_name);
}

static bool scoreboard_grow(scoreboard *self) {
    scoreboard_row *rows = realloc(self->rows, (self->row_capacity + 1) * sizeof *rows);
    if (!rows)
        return false;
    self->rows = rows;
    self->row_capacity++;
    return true;
}

static void scoreboard_forget(scoreboard *self, int row) {
    int last = (int)--self->row_count;
    self->rows[row] = self->rows[last];
    for (scoreboard_slot *slot = self->slots; slot < self->slots + self->seats; slot++)
        if (slot->row == last)
            slot->row = row;
}

/* Ends the race of a slot's driver, who is on the road, and frees the slot for another. */
static void scoreboard_retire(scoreboard *self, scoreboard_slot *slot, scoreboard_ending why) {
    int index = slot->row;
    self->rows[index].ending = why;
    self->rows[index].tick = self->tick;
    scoreboard_report(self, &self->rows[index]);
    slot->row = -1;
    slot->free_from = self->tick + 1;
    if ((slot->late && self->passers_by++ >= SCOREBOARD_MAX_PASSERS_BY) || !scoreboard_grow(self))
        scoreboard_forget(self, index);
}

static bool scoreboard_is_settled(const camber_standing *standing) {
    return standing->finished || standing->eliminated;
}

static double scoreboard_best_own_lap(const scoreboard_row *row, const camber_standing *standing) {
    double best = row->standing.best_lap_seconds;
    if (!row->handover.lap)
        return standing->best_lap_seconds;
    return standing->laps > row->handover.lap && (best == 0 || standing->last_lap_seconds < best)
               ? standing->last_lap_seconds
               : best;
}

static void scoreboard_update(scoreboard *self, scoreboard_slot *slot, const camber_world *world,
                              const camber_standing *standing) {
    bool enters = slot->row < 0 && !slot->given_up && self->tick >= slot->free_from;
    slot->laps = standing->laps;
    if (enters)
        scoreboard_enter(self, slot, world);
    if (slot->row < 0)
        return;
    scoreboard_row *row = &self->rows[slot->row];
    bool lapped = standing->laps != row->standing.laps;
    double best_lap_seconds = scoreboard_best_own_lap(row, standing);
    row->standing = *standing;
    row->standing.best_lap_seconds = best_lap_seconds;
    if (row->ending != SCOREBOARD_ON_ROAD)
        return;
    if (scoreboard_is_settled(standing)) {
        row->ending = standing->finished ? SCOREBOARD_FINISHED : SCOREBOARD_ELIMINATED;
        row->tick = self->tick;
        row->position = standing->finished ? standing->position : 0;
    }
    if (enters || lapped || scoreboard_is_settled(standing))
        scoreboard_report(self, row);
}

/* ---- The race ---- */

static void scoreboard_look(scoreboard *self, const camber_world *world) {
    for (uint32_t seat = 0; seat < self->seats; seat++) {
        scoreboard_slot *slot = &self->slots[seat];
        camber_standing standing;
        if (camber_world_standing(world, seat, &standing)) {
            scoreboard_update(self, slot, world, &standing);
            continue;
        }
        slot->given_up = false;
        slot->laps = 0;
        if (scoreboard_on_road(self, slot))
            scoreboard_retire(self, slot, SCOREBOARD_REMOVED);
    }
    if (self->outcome == SCOREBOARD_WAITING && self->row_count)
        scoreboard_set_outcome(self, SCOREBOARD_RACING);
    self->stale = false;
}

static int scoreboard_compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

/* Of those who dropped out, the one with more laps leads, and then the one who stayed longer. */
static int scoreboard_by_place(const void *first, const void *second) {
    const scoreboard_row *a = first, *b = second;
    if (a->ending < SCOREBOARD_LEFT && b->ending < SCOREBOARD_LEFT)
        return scoreboard_compare(a->standing.position, b->standing.position);
    if (a->ending < SCOREBOARD_LEFT || b->ending < SCOREBOARD_LEFT)
        return scoreboard_compare(a->ending, b->ending);
    if (a->standing.laps != b->standing.laps)
        return scoreboard_compare(b->standing.laps, a->standing.laps);
    return a->tick != b->tick ? scoreboard_compare(b->tick, a->tick) : strcmp(a->car, b->car);
}

/* People who have finished or are out need not wait for the bots. */
static scoreboard_outcome scoreboard_judge(const scoreboard *self, scoreboard_outcome why) {
    bool finishers = false, people_finished = false, on_road = false;
    for (const scoreboard_row *row = self->rows; row < self->rows + self->row_count; row++) {
        finishers |= scoreboard_is_settled(&row->standing);
        people_finished |= scoreboard_is_settled(&row->standing) && !row->driver.bot;
        on_road |= row->ending == SCOREBOARD_ON_ROAD;
    }
    if (!self->row_count)
        return SCOREBOARD_UNSTARTED;
    if (!on_road)
        return finishers ? SCOREBOARD_COMPLETE : SCOREBOARD_ABANDONED;
    return people_finished && why == SCOREBOARD_ABANDONED ? SCOREBOARD_COMPLETE : why;
}

static bool scoreboard_has_begun(const camber_world *world, camber_race *race) {
    return camber_world_race(world, race) && race->phase >= CAMBER_RACE_RUNNING;
}

void scoreboard_conclude(scoreboard *self, const camber_world *world, scoreboard_outcome why) {
    camber_race race;
    if (!scoreboard_is_open(self) || self->outcome == SCOREBOARD_NO_RACE)
        return;
    if (world && self->outcome == SCOREBOARD_RACING && scoreboard_has_begun(world, &race))
        scoreboard_look(self, world);
    scoreboard_outcome outcome = scoreboard_judge(self, why);
    qsort(self->rows, self->row_count, sizeof *self->rows, scoreboard_by_place);
    for (uint32_t i = 0; i < self->row_count; i++) {
        scoreboard_row *row = &self->rows[i];
        if (row->ending == SCOREBOARD_ON_ROAD) {
            row->ending = self->ranked ? SCOREBOARD_RANKED : SCOREBOARD_UNFINISHED;
            row->tick = self->tick;
        }
        row->position = i + 1;
        scoreboard_report(self, row);
    }
    scoreboard_set_outcome(self, outcome);
}

void scoreboard_hear(scoreboard *self, const camber_event *event) {
    if (!self)
        return;
    bool of_race = strncmp(event->type, "race.", strlen("race.")) == 0;
    self->stale |= of_race || strncmp(event->type, "seat.", strlen("seat.")) == 0;
    self->ranked |= of_race && strcmp(event->type, "race.ranked") == 0;
}

/* Standings cost the square of the seats, so most ticks do without. */
void scoreboard_tick(scoreboard *self, const camber_frame *frame, const camber_world *world) {
    camber_race race;
    if (!scoreboard_is_open(self))
        return;
    self->tick = camber_world_tick(world);
    self->stale |= self->tick % self->tick_rate == 0 || camber_count(camber_frame_commands(frame));
    if (!self->stale)
        return;
    if (self->outcome == SCOREBOARD_NO_RACE && (self->stale = camber_world_race(world, &race)))
        scoreboard_set_outcome(self, SCOREBOARD_WAITING);
    if (!scoreboard_has_begun(world, &race))
        return;
    self->green_tick = (double)self->tick - race.seconds * self->tick_rate;
    scoreboard_look(self, world);
    if (race.phase == CAMBER_RACE_OVER)
        scoreboard_conclude(self, NULL, SCOREBOARD_COMPLETE);
}

scoreboard_outcome scoreboard_outcome_of(const scoreboard *self) {
    return self ? self->outcome : SCOREBOARD_WAITING;
}

const scoreboard_row *scoreboard_placed(const scoreboard *self, uint32_t position) {
    return self && position <= self->row_count ? &self->rows[position - 1] : NULL;
}

/* ---- Drivers ---- */

static scoreboard_slot *scoreboard_find(scoreboard *self, const char *car) {
    for (uint32_t seat = 0; scoreboard_is_open(self) && car && seat < self->seats; seat++)
        if (strcmp(self->slots[seat].car, car) == 0)
            return &self->slots[seat];
    return NULL;
}

static void scoreboard_hold(scoreboard *self, scoreboard_slot *slot) {
    slot->given_up = false;
    scoreboard_row *row = scoreboard_on_road(self, slot);
    if (row) { /* nobody had claimed the car, or a bot has given way */
        row->driver = slot->holder;
        row->handover = slot->handover;
        row->standing.best_lap_seconds = slot->handover.lap ? 0 : row->standing.best_lap_seconds;
        scoreboard_report(self, row);
    }
    self->stale = true;
}

void scoreboard_seat(scoreboard *self, const char *car, const scoreboard_driver *driver) {
    scoreboard_slot *slot = scoreboard_find(self, car);
    if (!slot)
        return;
    slot->holder = *driver;
    slot->handover = (scoreboard_handover){0};
    scoreboard_hold(self, slot);
}

void scoreboard_take_over(scoreboard *self, const char *car, const scoreboard_driver *driver) {
    scoreboard_slot *slot = scoreboard_find(self, car);
    if (!slot)
        return;
    slot->holder = *driver;
    slot->handover = (scoreboard_handover){0};
    /* The car still has the Vars that it was given for another. */
    if (strcmp(slot->last_holder.board.text, driver->board.text) != 0)
        slot->holder.board = (board_key){""};
    if (self->outcome == SCOREBOARD_RACING) {
        slot->handover.lap = slot->laps + 1;
        slot->handover.seconds = round((double)self->tick - self->green_tick) / self->tick_rate;
        memcpy(slot->handover.from, slot->last_holder.name, sizeof slot->handover.from);
    }
    scoreboard_hold(self, slot);
}

static void scoreboard_release(scoreboard *self, scoreboard_slot *slot) {
    slot->last_holder = slot->holder;
    slot->holder = (scoreboard_driver){0};
    slot->handover = (scoreboard_handover){0};
    slot->given_up = self->stale = true;
}

void scoreboard_read_score(scoreboard *self, const camber_world *world, uint32_t seat) {
    scoreboard_row *row =
        scoreboard_is_open(self) ? scoreboard_on_road(self, &self->slots[seat]) : NULL;
    camber_standing standing;
    if (row && camber_world_standing(world, seat, &standing)) {
        row->standing.scored = standing.scored;
        row->standing.score = standing.score;
    }
}

void scoreboard_unseat(scoreboard *self, const char *car, scoreboard_ending why) {
    scoreboard_slot *slot = scoreboard_find(self, car);
    if (!slot)
        return;
    if (scoreboard_on_road(self, slot))
        scoreboard_retire(self, slot, why);
    scoreboard_release(self, slot);
}

void scoreboard_give_way(scoreboard *self, const char *car) {
    scoreboard_slot *slot = scoreboard_find(self, car);
    if (slot && slot->holder.bot)
        scoreboard_release(self, slot);
    else
        scoreboard_unseat(self, car, SCOREBOARD_LEFT);
}

/* ---- Its life ---- */

scoreboard *scoreboard_create(const camber_world *world, const scoreboard_listener *listener) {
    uint32_t seats = camber_world_seats(world);
    scoreboard *self = calloc(1, sizeof *self + seats * sizeof *self->slots);
    if (!self || !(self->rows = malloc((seats + 1) * sizeof *self->rows))) {
        free(self);
        return NULL;
    }
    self->listener = listener ? *listener : (scoreboard_listener){0};
    self->tick = camber_world_tick(world);
    self->tick_rate = camber_scene_about(camber_world_scene(world)).tick_rate;
    self->stale = true;
    self->seats = seats;
    self->row_capacity = seats + 1;
    if (camber_scene_about(camber_world_scene(world)).has_race)
        scoreboard_set_outcome(self, SCOREBOARD_WAITING);
    for (uint32_t seat = 0; seat < seats; seat++) {
        scoreboard_slot *slot = &self->slots[seat];
        snprintf(slot->car, sizeof slot->car, "%s", camber_world_seat_id(world, seat));
        slot->row = -1;
        /* A finish from before a saved state is nobody's in this run. */
        camber_standing standing;
        if (camber_world_standing(world, seat, &standing) && scoreboard_is_settled(&standing))
            scoreboard_update(self, slot, world, &standing);
    }
    return self;
}

void scoreboard_destroy(scoreboard *self) {
    if (self)
        free(self->rows);
    free(self);
}
