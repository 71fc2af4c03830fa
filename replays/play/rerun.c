#include "replays/play/rerun.h"

#include "core/data/error.h"
#include "replays/play/opening.h"
#include "replays/play/retune.h"
#include "replays/record/report.h"

#include <inttypes.h>
#include <string.h>

static void rerun_hear_refusal(void *context, const camber_event *event) {
    camber_error *refusal = context;
    if (!refusal->status && strcmp(event->type, "command.refused") == 0)
        error_set(refusal, CAMBER_INVALID, "%s: %s",
                  camber_text(camber_get(event->body, "entityId")),
                  camber_text(camber_get(event->body, "reason")));
}

/* A change that is silently refused would seem to confirm that a fix does nothing. */
static bool rerun_retune(const camber_world *recorded, const camber_scene *scene,
                         camber_frame *first, camber_error *error) {
    camber_error refusal = {CAMBER_OK, ""};
    camber_world *world = camber_world_clone(recorded);
    if (!world)
        return error_no_memory(error);
    if (retune_frame(camber_world_scene(recorded), scene, first, &refusal))
        camber_world_step(world, first, &(camber_listener){rerun_hear_refusal, &refusal});
    camber_world_destroy(world);
    return !refusal.status ||
           error_set(error, refusal.status,
                     "the run opens from a saved state, so only what is live can change: %s",
                     refusal.message);
}

static camber_world *rerun_open(const camber_world *recorded, const rerun_options *options,
                                camber_frame *first, camber_error *error) {
    bool taken[CAMBER_MAX_SEATS];
    camber_world_options opening = opening_options(recorded, taken);
    uint32_t own_rules = opening.rules;
    opening.rules = first->rules;
    if (camber_world_tick(recorded) == 0)
        return camber_world_create(options->scene ? options->scene : camber_world_scene(recorded),
                                   &opening, error);
    if (opening.rules != own_rules) {
        error_set(error, CAMBER_INVALID,
                  "the run opens from a saved state, which keeps its rules, %" PRIu32, own_rules);
        return NULL;
    }
    camber_world *world = retune_script(recorded, options->scene, error);
    if (world && options->scene && !rerun_retune(world, options->scene, first, error)) {
        camber_world_destroy(world);
        return NULL;
    }
    return world;
}

/* `frame` may come with commands for the first tick. */
static bool rerun_feed(playback *cursor, camber_world *world, camber_frame *frame, report *file,
                       camber_error *error) {
    playback_move move;
    while ((move = playback_step(cursor, NULL, error)) == PLAYBACK_STEPPED) {
        memcpy(frame->inputs, playback_frame(cursor)->inputs, sizeof frame->inputs);
        CAMBER_EACH (command, camber_frame_commands(playback_frame(cursor)))
            if (!camber_frame_add(frame, command.value, error))
                return error_prefix(error, "tick %" PRIu64, camber_world_tick(world) + 1);
        report_step(file, world, frame);
        camber_frame_clear_commands(frame);
    }
    return move == PLAYBACK_ENDED || move == PLAYBACK_JUMPED;
}

bool rerun_run(playback *cursor, const rerun_options *options, rerun_result *result,
               camber_error *error) {
    const run_info *run = playback_run(cursor);
    if (!playback_seek(cursor, run->first_tick, NULL, error))
        return false;
    recording_options about = {.room = "rerun",
                               .scene = options->scene ? options->scene_name : run->scene,
                               .parent = run->id,
                               .parent_tick = run->first_tick,
                               .fresh = run->first_tick == 0};
    report file;
    camber_frame frame = {.rules = options->rules ? options->rules : run->rules};
    camber_world *world = rerun_open(playback_world(cursor), options, &frame, error);
    bool done = world && report_begin(&file, options->path, world, about, error);
    if (done) {
        file.listener = options->listener;
        camber_world_set_log(world, options->log);
        if (!(done = rerun_feed(cursor, world, &frame, &file, error)))
            report_abandon(&file);
    }
    if (done) {
        *result = (rerun_result){"", camber_world_tick(world), camber_world_hash(world)};
        memcpy(result->id, file.id, sizeof result->id);
        done = report_finish(&file, options->merge, error);
    }
    camber_frame_free(&frame);
    camber_world_destroy(world);
    return done;
}
