/* camber replay rerun */
#include "proto/snapshot/snapshot.h"
#include "replays/play/rerun.h"
#include "server/load/scenes.h"
#include "server/report/log.h"
#include "tools/cli/game_log.h"
#include "tools/cli/replay_source.h"
#include "tools/cli/replay_verbs.h"
#include "tools/cli/scene_flags.h"

#include <inttypes.h>

typedef struct rerun_arguments {
    replay_choice choice;
    const char *scene, *output;
    scene_flags flags;
    bool json;
} rerun_arguments;

static void rerun_report(const run_info *parent, const rerun_result *result,
                         const rerun_options *options, bool json) {
    bool same = result->last_tick == parent->last_tick && result->hash == parent->hash;
    if (result->last_tick != parent->last_tick)
        log_warning("run %s has a gap after tick %" PRIu64 ", so the new run ends there",
                    parent->id, result->last_tick);
    if (!json) {
        replay_print("run %s: ticks %" PRIu64 " to %" PRIu64 ", hash %s; it ends %s run %s",
                     result->id, parent->first_tick, result->last_tick,
                     snapshot_hash_of(result->hash).text, same ? "just like" : "unlike",
                     parent->id);
        if (options->merge)
            replay_print("added it to %s as the newest run; -o FILE writes it apart",
                         options->path);
        return;
    }
    camber_buffer out = {0};
    size_t map = camber_open_map(&out, NULL);
    camber_put_text(&out, "run", result->id);
    camber_put_text(&out, "parent", parent->id);
    camber_put_number(&out, "ticks", (double)(result->last_tick - parent->first_tick));
    camber_put_text(&out, "hash", snapshot_hash_of(result->hash).text);
    camber_put_bool(&out, "same", same);
    camber_put_text(&out, "file", options->path);
    replay_print_map(&out, map);
}

static int rerun_use(replay_source *source, const void *given) {
    const rerun_arguments *asked = given;
    rerun_options options = {.rules = scene_flags_rules(&asked->flags, source->run.rules),
                             .path = asked->output ? asked->output : source->path,
                             .merge = !asked->output};
    if (asked->scene) {
        scene_options reading = scene_flags_options(&asked->flags, source->run.seed);
        reading.load.rules = options.rules;
        options.scene = scenes_open(asked->scene, &reading, &source->error);
        options.scene_name = scenes_label(asked->scene);
        if (!options.scene)
            return output_failure(&source->error);
    }
    game_log game = game_log_of(options.scene ? options.scene : playback_scene(source->cursor));
    options.listener = (camber_listener){game_log_hear, &game};
    options.log = game_log_console(&game);
    rerun_result result;
    bool done = rerun_run(source->cursor, &options, &result, &source->error);
    camber_scene_release(options.scene);
    if (!done)
        return replay_source_fail(source);
    rerun_report(&source->run, &result, &options, asked->json);
    return game_log_conclude(&game);
}

static int rerun_start(const void *given) {
    const rerun_arguments *asked = given;
    if (!asked->scene &&
        (asked->flags.scale > 0 || asked->flags.width > 0 || asked->flags.laps > 0))
        return output_misuse("--scale, --width and --laps need --scene");
    if (replay_would_overwrite(&asked->choice, asked->output))
        return STATUS_USAGE;
    return replay_source_use(&asked->choice, REPLAY_CURSOR, rerun_use, given);
}

static const option rerun_flags[] = {
    OPTION_REPLAY_RUN(rerun_arguments, choice),
    OPTION(TEXT, rerun_arguments, scene, "--scene", .value = "SCENE",
           .help = "The changed scene (default: the run's own)"),
    OPTION_SCENE_FLAGS(rerun_arguments, flags),
    OPTION(TEXT, rerun_arguments, output, "--output", .letter = 'o', .value = "FILE",
           .help = "Write the new run as an export (default: add it to DB)"),
    OPTION_JSON(rerun_arguments, json),
    {0}};

const verb replay_rerun_verb = {
    .name = "rerun",
    .summary = "Feed a run's frames to a changed scene or other rules",
    .about = "The result is a new run that remembers its parent, and keeps its rules without "
             "--rules. A clip opens from a saved state, so there a changed script takes over at "
             "once, and other changes are made as commands in its first tick. If a game's script "
             "fails, the status is 1.",
    .example = "camber replay rerun report.db --scene fixed.json -o fixed.db",
    .options = rerun_flags,
    .size = sizeof(rerun_arguments),
    .run = rerun_start};
