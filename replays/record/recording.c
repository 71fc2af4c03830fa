/* The side of recorder.h that runs on the threads that tick. */
#include "replays/record/recorder.h"

#include "core/command/frame.h"
#include "proto/build_id.h"
#include "replays/record/queue.h"
#include "replays/store/keyframe.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_NAME_BYTES = RUN_NAME_SIZE - 1, SPARE_JOURNAL_BYTES = 2048 };

struct recording {
    queue_run queued; /* first, since the writer frees the two as one */
    uint64_t keyframe_due;
    uint64_t driver_changes;
    uint32_t marks, uploads;
    scoreboard *scoreboard;
    bool lost_fact; /* since the last mark or commit */
};

static void recording_describe(run_info *info, const camber_world *world,
                               const recording_options *options) {
    *info = (run_info){.parent_tick = options->parent_tick,
                       .seed = camber_world_seed(world),
                       .rules = camber_world_rules(world),
                       .seats = camber_world_seats(world),
                       .tick_rate = camber_scene_about(camber_world_scene(world)).tick_rate,
                       .last_tick = camber_world_tick(world)};
    snprintf(info->build, sizeof info->build, "%s+%s", CAMBER_VERSION, build_id);
    run_copy_name(info->id, sizeof info->id, options->id);
    run_copy_name(info->room, sizeof info->room, options->room);
    run_copy_name(info->scene, sizeof info->scene, options->scene);
    run_copy_name(info->parent, sizeof info->parent, options->parent);
    if (!info->id[0])
        run_mint_id(info->id);
}

/* Locks the run and returns its journal, for the fact's columns. */
static camber_buffer *recording_open_fact(recording *run, journal_kind kind, size_t *entry) {
    pthread_mutex_lock(&run->queued.lock);
    camber_buffer *journal = &run->queued.journal;
    *entry = journal_open(journal, kind, (chunk_span){0});
    journal->failed |= !queue_accepts(&run->queued, kind);
    return journal;
}

static bool recording_close_fact(recording *run, size_t entry) {
    bool kept = queue_close_entry(&run->queued, entry);
    if (!kept)
        run->queued.queue->lost_any = run->lost_fact = true;
    pthread_mutex_unlock(&run->queued.lock);
    return kept;
}

/* Notes how far the gap that the run is in has come. A later note replaces this one. */
static bool recording_put_gap(queue_run *queued) {
    size_t entry = journal_open(&queued->journal, JOURNAL_GAP, (chunk_span){0});
    camber_put_number(&queued->journal, NULL, (double)queued->draft.span.from);
    camber_put_number(&queued->journal, NULL, (double)queued->info.last_tick);
    return queue_close_entry(queued, entry);
}

static bool recording_put_keyframe(recording *run, const camber_world *world, uint64_t hash,
                                   bool fresh) {
    queue_run *queued = &run->queued;
    uint64_t tick = queued->info.last_tick;
    if (!queue_accepts(queued, JOURNAL_KEYFRAME) || (queued->in_gap && !recording_put_gap(queued)))
        return false;
    size_t entry = journal_open(&queued->journal, JOURNAL_KEYFRAME, (chunk_span){tick, tick, hash});
    keyframe_write(world, fresh, &queued->journal);
    if (!queue_close_entry(queued, entry))
        return false;
    if (!queued->opened)
        queued->info.first_tick = tick;
    queued->opened = true;
    queued->in_gap = false;
    chunk_start(&queued->draft, tick);
    run->keyframe_due = tick + (uint64_t)KEYFRAME_SECONDS * queued->info.tick_rate;
    return true;
}

static void recording_put_number_or_null(camber_buffer *out, bool known, double number) {
    if (known)
        camber_put_number(out, NULL, number);
    else
        camber_put_null(out, NULL);
}

static void recording_note_result(void *context, const scoreboard_row *row) {
    const scoreboard_driver *driver = &row->driver;
    queue_run *queued = &((recording *)context)->queued;
    if (driver->board.text[0] && !driver->bot && (row->standing.laps || row->standing.finished)) {
        pthread_mutex_lock(&queued->lock); /* A time is stored no sooner than its ticks. */
        queue_seal(queued);
        pthread_mutex_unlock(&queued->lock);
    }
    size_t entry;
    camber_buffer *out = recording_open_fact(context, JOURNAL_RESULT, &entry);
    camber_put_number(out, NULL, (double)row->tick);
    camber_put_text(out, NULL, row->car);
    recording_put_number_or_null(out, row->position > 0, row->position);
    recording_put_number_or_null(out, row->standing.finished, row->standing.finish_seconds);
    journal_put_text(out, driver->name[0] ? driver->name : NULL, MAX_NAME_BYTES);
    journal_put_text(out, driver->account[0] ? driver->account : NULL, MAX_NAME_BYTES);
    camber_put_text(out, NULL, scoreboard_ending_name(row->ending));
    camber_put_bool(out, NULL, driver->bot);
    camber_put_number(out, NULL, row->standing.laps);
    recording_put_number_or_null(out, row->standing.best_lap_seconds > 0,
                                 row->standing.best_lap_seconds);
    recording_put_number_or_null(out, row->standing.scored, row->standing.score);
    journal_put_text(out, row->class_name[0] ? row->class_name : NULL, CAMBER_MAX_ID_BYTES);
    journal_put_text(out, driver->board.text[0] ? driver->board.text : NULL, BOARD_KEY_DIGITS);
    journal_put_text(out, row->handover.from[0] ? row->handover.from : NULL, MAX_NAME_BYTES);
    recording_put_number_or_null(out, row->handover.lap, row->handover.seconds);
    recording_close_fact(context, entry);
}

static void recording_note_outcome(void *context, scoreboard_outcome outcome) {
    size_t entry;
    camber_buffer *out = recording_open_fact(context, JOURNAL_OUTCOME, &entry);
    camber_put_text(out, NULL, scoreboard_outcome_name(outcome));
    recording_close_fact(context, entry);
    const queue_run *queued = &((recording *)context)->queued;
    if (outcome > SCOREBOARD_RACING && outcome != SCOREBOARD_UNSTARTED &&
        queued->origin.board.text[0])
        queue_hurry(queued->queue); /* One who restarts looks at the leaderboard next. */
}

/* Fails only for lack of memory. */
static bool recording_prepare(recording *run, const camber_world *world) {
    queue_run *queued = &run->queued;
    if (!chunk_reserve(&queued->draft, queued->info.tick_rate) ||
        !camber_buffer_extend(&queued->journal, queued->journal_bytes))
        return false;
    camber_buffer_clear(&queued->journal);
    chunk_start(&queued->draft, queued->info.last_tick);
    scoreboard_listener listener = {recording_note_result, recording_note_outcome, run};
    return (run->scoreboard = scoreboard_create(world, &listener)) != NULL;
}

recording *recording_begin(recorder *writer, const camber_world *world,
                           const recording_options *options, camber_error *error) {
    queue *shared = (queue *)writer;
    if (options->wait)
        queue_wait_for_room(shared);
    recording *run = calloc(1, sizeof *run);
    if (!run) {
        error_no_memory(error);
        return NULL;
    }
    queue_run *queued = &run->queued;
    *queued = (queue_run){
        .queue = shared,
        .scene = camber_scene_retain(camber_world_scene(world)),
        .started_at = sql_now(),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .draft = {.seats = camber_world_seats(world), .rules = camber_world_rules(world)},
        .origin = {options->clock, !options->fresh, options->board},
        .waits = options->wait,
        .held = true};
    recording_describe(&queued->info, world, options);
    queued->journal_bytes =
        SPARE_JOURNAL_BYTES + 2 * chunk_usual_bytes(&queued->draft, queued->info.tick_rate);
    if (!recording_prepare(run, world)) {
        queue_free_run(queued);
        error_no_memory(error);
        return NULL;
    }

    pthread_mutex_lock(&queued->lock);
    if (!options->held)
        queue_admit(queued);
    if (!recording_put_keyframe(run, world, camber_world_hash(world), options->fresh))
        queue_start_gap(queued);
    pthread_mutex_unlock(&queued->lock);
    if (options->tag && (options->tag->label[0] || options->tag->data[0]))
        recording_set_tag(run, options->tag);
    return run;
}

void recording_set_tag(recording *run, const run_tag *tag) {
    if (!run)
        return;
    size_t entry;
    camber_buffer *out = recording_open_fact(run, JOURNAL_TAG, &entry);
    journal_put_text(out, tag->label[0] ? tag->label : NULL, RUN_MAX_LABEL_BYTES);
    journal_put_text(out, tag->data[0] ? tag->data : NULL, RUN_MAX_DATA_BYTES);
    recording_close_fact(run, entry);
}

/* It is no entry of the journal, which a full queue could refuse while later laps were kept. */
void recording_note_tuning(recording *run) {
    if (run && scoreboard_outcome_of(run->scoreboard) <= SCOREBOARD_RACING)
        run->queued.tuned = true;
}

const char *recording_id(const recording *run) {
    return run ? run->queued.info.id : "";
}

void recording_hear(recording *run, const camber_event *event) {
    if (!run)
        return;
    scoreboard_hear(run->scoreboard, event);
    if (strcmp(event->type, "race.lap") != 0)
        return;
    size_t entry;
    camber_buffer *out = recording_open_fact(run, JOURNAL_LAP, &entry);
    camber_put_number(out, NULL, (double)(run->queued.info.last_tick + 1));
    camber_put(out, NULL, camber_get(event->body, "entityId"));
    camber_put(out, NULL, camber_get(event->body, "lap"));
    camber_put(out, NULL, camber_get(event->body, "seconds"));
    recording_close_fact(run, entry);
}

void recording_tick(recording *run, const camber_frame *frame, const camber_world *world) {
    if (!run)
        return;
    queue_run *queued = &run->queued;
    const chunk_draft *draft = &queued->draft;
    uint64_t tick = camber_world_tick(world), hash = camber_world_hash(world);
    assert(tick == queued->info.last_tick + 1);
    assert(!frame->commands.size || frame_rules(frame) == draft->rules);

    pthread_mutex_lock(&queued->lock);
    queued->info.last_tick = tick;
    if (queued->in_gap)
        queued->queue->lost_ticks++;
    else
        chunk_add(&queued->draft, frame, hash, &queued->links);
    bool keyframe_due = tick >= run->keyframe_due;
    if (keyframe_due || tick - draft->span.from >= queued->info.tick_rate ||
        draft->commands.size >= CHUNK_FULL_COMMAND_BYTES)
        queue_seal(queued);
    if (keyframe_due || queued->in_gap)
        recording_put_keyframe(run, world, hash, false);
    if (queued->held && queued->journal.size > RECORDING_MAX_HELD_BYTES)
        queue_admit(queued);
    pthread_mutex_unlock(&queued->lock);

    scoreboard_tick(run->scoreboard, frame, world);
    if (queued->waits && !queued->held)
        queue_wait_for_room(queued->queue);
}

void recording_tell_scoreboard(scoreboard *board, recording_change change,
                               const recording_driver *driver) {
    static const scoreboard_ending endings[] = {[RECORDING_LEFT] = SCOREBOARD_LEFT,
                                                [RECORDING_KICKED] = SCOREBOARD_KICKED,
                                                [RECORDING_TIMED_OUT] = SCOREBOARD_DISCONNECTED};
    scoreboard_driver who = {.bot = driver->bot, .board = driver->board};
    run_copy_name(who.name, sizeof who.name, driver->name);
    run_copy_name(who.account, sizeof who.account, driver->account);
    if (change == RECORDING_JOINED)
        scoreboard_seat(board, driver->car, &who);
    else if (change == RECORDING_TOOK_OVER)
        scoreboard_take_over(board, driver->car, &who);
    else if (change == RECORDING_GAVE_WAY)
        scoreboard_give_way(board, driver->car);
    else if (change >= RECORDING_LEFT)
        scoreboard_unseat(board, driver->car, endings[change]);
}

void recording_note_driver(recording *run, recording_change change,
                           const recording_driver *driver) {
    static const char *const changes[] = {"joined", "disconnected", "resumed", "joined", "left"};
    if (!run)
        return;
    size_t entry;
    camber_buffer *out = recording_open_fact(run, JOURNAL_DRIVER, &entry);
    journal_put_text(out, driver->car ? driver->car : "", CAMBER_MAX_ID_BYTES);
    camber_put_number(out, NULL, (double)++run->driver_changes);
    camber_put_number(out, NULL, (double)run->queued.info.last_tick);
    camber_put_text(out, NULL, changes[change < RECORDING_GAVE_WAY ? change : RECORDING_GAVE_WAY]);
    journal_put_text(out, driver->name, MAX_NAME_BYTES);
    journal_put_text(out, driver->account, MAX_NAME_BYTES);
    camber_put_bool(out, NULL, driver->bot);
    recording_close_fact(run, entry);
    recording_tell_scoreboard(run->scoreboard, change, driver);
}

void recording_note_late_input(recording *run, uint32_t seat) {
    if (!run || seat >= run->queued.info.seats)
        return;
    chunk_links *links = &run->queued.links; /* The writer reads only the round trips. */
    if (links->late_inputs[seat] < UINT8_MAX)
        links->late_inputs[seat]++;
    links->any_late = true;
}

void recording_note_round_trip(recording *run, uint32_t seat, double milliseconds) {
    if (!run || seat >= run->queued.info.seats)
        return;
    pthread_mutex_lock(&run->queued.lock);
    run->queued.links.round_trip_ms[seat] = (uint16_t)ceil(real_clamp(milliseconds, 0, UINT16_MAX));
    pthread_mutex_unlock(&run->queued.lock);
}

static bool recording_allows_mark(const recording *run, const recording_mark *mark,
                                  camber_error *error) {
    if (!run)
        return error_set(error, CAMBER_INVALID, "this run is not being recorded");
    if (run->marks == RECORDING_MAX_MARKS)
        return error_set(error, CAMBER_LIMIT,
                         "a run may have at most %d marks (RECORDING_MAX_MARKS)",
                         RECORDING_MAX_MARKS);
    if (mark->note && strlen(mark->note) > RECORDING_MAX_NOTE_BYTES)
        return error_set(error, CAMBER_LIMIT,
                         "a note may have at most %d bytes (RECORDING_MAX_NOTE_BYTES)",
                         RECORDING_MAX_NOTE_BYTES);
    if (mark->state && run->uploads == RECORDING_MAX_UPLOADS)
        return error_set(error, CAMBER_LIMIT,
                         "a run may have at most %d uploaded states (RECORDING_MAX_UPLOADS)",
                         RECORDING_MAX_UPLOADS);
    if (mark->state && mark->state_size > RECORDING_MAX_UPLOAD_BYTES)
        return error_set(error, CAMBER_LIMIT,
                         "a state may have at most %d bytes (RECORDING_MAX_UPLOAD_BYTES)",
                         RECORDING_MAX_UPLOAD_BYTES);
    /* Uploads are large, and must not be what costs another run its ticks. */
    if (mark->state && run->queued.queue->bytes >= run->queued.queue->limit / 2)
        return error_set(error, CAMBER_ENVIRONMENT, "the recorder has no room for a state now");
    return true;
}

uint32_t recording_add_mark(recording *run, const recording_mark *mark, camber_error *error) {
    if (!recording_allows_mark(run, mark, error))
        return 0;
    size_t entry;
    camber_buffer *out = recording_open_fact(run, JOURNAL_MARK, &entry);
    camber_put_number(out, NULL, run->marks + 1);
    camber_put_number(out, NULL, (double)mark->tick);
    journal_put_text(out, mark->note, RECORDING_MAX_NOTE_BYTES);
    journal_put_text(out, mark->by.car, CAMBER_MAX_ID_BYTES);
    journal_put_text(out, mark->by.name, MAX_NAME_BYTES);
    journal_put_text(out, mark->by.account, MAX_NAME_BYTES);
    if (mark->state)
        camber_put_bytes(out, NULL, mark->state, mark->state_size);
    else
        camber_put_null(out, NULL);
    if (!recording_close_fact(run, entry)) {
        error_set(error, CAMBER_ENVIRONMENT, "the recorder has no room for a mark now");
        return 0;
    }
    run->lost_fact = false;
    recording_commit(run);
    run->uploads += mark->state != NULL;
    return ++run->marks;
}

bool recording_set_note(recording *run, const char *id, uint32_t mark, const char *note,
                        camber_error *error) {
    size_t entry;
    camber_buffer *out = recording_open_fact(run, JOURNAL_NOTE, &entry);
    camber_put_text(out, NULL, id);
    camber_put_number(out, NULL, mark);
    journal_put_text(out, note, RECORDING_MAX_NOTE_BYTES);
    if (!recording_close_fact(run, entry))
        return error_set(error, CAMBER_ENVIRONMENT, "the recorder has no room for a note now");
    run->lost_fact = false;
    return true;
}

recorder_ticket recording_commit(recording *run) {
    queue_run *queued = &run->queued;
    pthread_mutex_lock(&queued->lock);
    queue_seal(queued);
    queue_admit(queued);
    bool whole = queued->opened && !run->lost_fact;
    pthread_mutex_unlock(&queued->lock);
    run->lost_fact = false;
    uint64_t pass = queue_hurry(queued->queue);
    return (recorder_ticket){whole ? pass : 0, sql_steady_now()};
}

void recording_read_score(recording *run, const camber_world *world, uint32_t seat) {
    if (run)
        scoreboard_read_score(run->scoreboard, world, seat);
}

void recording_end_race(recording *run, const camber_world *world, scoreboard_outcome why) {
    if (run)
        scoreboard_conclude(run->scoreboard, world, why);
}

void recording_end(recording *run) {
    if (!run)
        return;
    queue_run *queued = &run->queued;
    recording_end_race(run, NULL, SCOREBOARD_STOPPED);
    scoreboard_destroy(run->scoreboard);
    if (queued->held && queued->queue->failing && queued->queue->bytes >= queued->queue->limit) {
        queued->queue->lost_any = true;
        queued->queue->lost_ticks += queued->info.last_tick - queued->info.first_tick;
        queue_free_run(queued);
        return;
    }
    pthread_mutex_lock(&queued->lock);
    queue_seal(queued);
    if (queued->in_gap)
        recording_put_gap(queued);
    queue_admit(queued);
    queue_end(queued);
    pthread_mutex_unlock(&queued->lock);
}

void recording_discard(recording *run) {
    if (!run || !run->queued.held) {
        recording_end(run);
        return;
    }
    scoreboard_destroy(run->scoreboard);
    queue_free_run(&run->queued);
}
