/* camber replay shrink */
#include "proto/text/json.h"
#include "replays/search/shrink.h"
#include "server/report/log.h"
#include "tools/cli/interrupt.h"
#include "tools/cli/progress.h"
#include "tools/cli/replay_source.h"
#include "tools/cli/replay_verbs.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

typedef struct shrink_arguments {
    replay_choice choice;
    const char *until, *entity, *output, *scene, *script;
    int64_t seconds;
    bool json;
} shrink_arguments;

typedef struct shrink_size {
    uint64_t ticks;
    uint32_t drivers;
    size_t input_changes, commands;
} shrink_size;

typedef struct shrink_patience {
    progress bar;
    time_t deadline;
    bool spent;
} shrink_patience;

static bool shrink_go_on(void *context, uint64_t attempts) {
    shrink_patience *patience = context;
    progress_update(&patience->bar, attempts);
    patience->spent = interrupt_requested() || time(NULL) > patience->deadline;
    return !patience->spent;
}

/* Without --until, a hunt's report says in its mark what was found. */
static bool shrink_choose_goal(replay_source *source, const shrink_arguments *asked, goal *wanted) {
    *wanted = (goal){.events.entity = asked->entity};
    if (asked->until)
        return goal_read(wanted, asked->until, playback_scene(source->cursor), &source->error);
    camber_buffer facts = {0};
    bool described = catalog_describe(source->store, &source->run, &facts, &source->error);
    CAMBER_EACH (mark, camber_get(camber_value_in(&facts), "marks"))
        if (goal_read_note(wanted, camber_text(camber_get(mark.value, "note"))))
            break;
    camber_buffer_free(&facts);
    return described;
}

static shrink_size shrink_measure(const trial *run) {
    size_t commands = trial_command_count(run);
    return (shrink_size){run->sighting.tick - camber_world_tick(run->opening), run->drivers,
                         trial_count(run) - commands, commands};
}

static int shrink_write(replay_source *source, const shrink_arguments *asked, const trial *best) {
    if (asked->output && !trial_write_report(best, &source->run, asked->output, &source->error))
        return output_failure(&source->error);
    if (asked->script && !trial_is_scriptable(best))
        return output_misuse("cannot write %s: `camber run` opens at tick 0 with every seat taken, "
                             "and this run needs %s",
                             asked->script,
                             best->fresh ? "a seat to open empty"
                                         : "its saved state; shrink the whole run");
    camber_buffer text = {0};
    int status = STATUS_FINE;
    if (asked->scene) {
        json_write_indented(camber_scene_document(camber_world_scene(best->opening)), &text);
        camber_buffer_append(&text, "\n", 1);
        status = replay_write_file(asked->scene, &text);
    }
    if (asked->script && status == STATUS_FINE) {
        trial_write_script(best, &text);
        status = replay_write_file(asked->script, &text);
    }
    return status;
}

static void shrink_put_size(shrink_size size, camber_buffer *out) {
    camber_put_number(out, "ticks", (double)size.ticks);
    camber_put_number(out, "drivers", size.drivers);
    camber_put_number(out, "inputChanges", (double)size.input_changes);
    camber_put_number(out, "commands", (double)size.commands);
}

static void shrink_report_json(const trial *best, shrink_size before, bool minimal) {
    camber_buffer out = {0};
    size_t map = camber_open_map(&out, NULL);
    camber_put_text(&out, goal_kind_names[best->sighting.kind], best->sighting.name);
    camber_put_number(&out, "tick", (double)best->sighting.tick);
    camber_put_number(&out, "seed", (double)camber_world_seed(best->opening));
    camber_put_number(&out, "seats", camber_world_seats(best->opening));
    shrink_put_size(shrink_measure(best), &out);
    camber_put_bool(&out, "minimal", minimal);
    size_t inner = camber_open_map(&out, "before");
    shrink_put_size(before, &out);
    camber_close(&out, inner);
    replay_print_map(&out, map);
}

static void shrink_report(const shrink_arguments *asked, const trial *best, shrink_size before) {
    shrink_size after = shrink_measure(best);
    replay_print("tick %" PRIu64 ": %s", best->sighting.tick, best->sighting.note);
    printf("ticks %" PRIu64 " -> %" PRIu64 ", drivers %" PRIu32 " -> %" PRIu32
           ", input changes %zu -> %zu, commands %zu -> %zu\n",
           before.ticks, after.ticks, before.drivers, after.drivers, before.input_changes,
           after.input_changes, before.commands, after.commands);
    if (asked->script) {
        uint32_t seats = camber_world_seats(best->opening);
        printf("camber run %s --seed %" PRIu64 "%s%.0" PRIu32 " --ticks %" PRIu64
               " --rules %" PRIu32 " --script %s\n",
               asked->scene ? asked->scene : "SCENE", camber_world_seed(best->opening),
               seats ? " --seats " : "", seats, after.ticks, camber_world_rules(best->opening),
               asked->script);
    } else if (!asked->output) {
        camber_buffer lines = {0};
        trial_write_script(best, &lines);
        replay_write_file(NULL, &lines);
    }
}

static int shrink_loaded(replay_source *source, const shrink_arguments *asked, const goal *wanted,
                         trial *best) {
    shrink_size before = shrink_measure(best);
    shrink_patience patience = {progress_start("attempts", 0), time(NULL) + asked->seconds, false};
    interrupt_catch();
    bool shrunk =
        shrink_trial(best, wanted, &(shrink_options){shrink_go_on, &patience}, &source->error);
    progress_clear(&patience.bar);
    if (!shrunk)
        return replay_source_fail(source);
    if (patience.spent)
        log_warning("stopped early, so more may go: shrink the result again, or raise --seconds");
    int status = shrink_write(source, asked, best);
    if (status == STATUS_FINE && asked->json)
        shrink_report_json(best, before, !patience.spent);
    else if (status == STATUS_FINE)
        shrink_report(asked, best, before);
    return status;
}

static int shrink_use(replay_source *source, const void *given) {
    goal wanted;
    trial best = {0};
    int status = shrink_choose_goal(source, given, &wanted) &&
                         trial_load(&best, source->cursor, &wanted, &source->error)
                     ? shrink_loaded(source, given, &wanted, &best)
                     : replay_source_fail(source);
    trial_free(&best);
    return status;
}

static int shrink_run(const void *given) {
    const shrink_arguments *asked = given;
    if (replay_would_overwrite(&asked->choice, asked->output) ||
        replay_would_overwrite(&asked->choice, asked->scene) ||
        replay_would_overwrite(&asked->choice, asked->script))
        return STATUS_USAGE;
    return replay_source_use(&asked->choice, REPLAY_CURSOR, shrink_use, given);
}

static const option shrink_flags[] = {
    OPTION_REPLAY_RUN(shrink_arguments, choice),
    OPTION(TEXT, shrink_arguments, until, "--until", .value = "TYPE",
           .help =
               "Keep this event or variable, as in a hunt (default: a hunt's find, or any fault)"),
    OPTION(TEXT, shrink_arguments, entity, "--entity", .value = "ID",
           .help = "The event must name this entity"),
    OPTION(TEXT, shrink_arguments, output, "--output", .letter = 'o', .value = "FILE",
           .help = "Write the result as an export"),
    OPTION(TEXT, shrink_arguments, script, "--script", .value = "FILE",
           .help = "Write it as a script for `camber run`"),
    OPTION(TEXT, shrink_arguments, scene, "--scene", .value = "FILE",
           .help = "Write the scene for that script"),
    OPTION(INTEGER, shrink_arguments, seconds, "--seconds", .value = "S", .min = 1, .max = 1e7,
           .preset = "60", .help = "Settle for the best so far after this long, as on Ctrl-C"),
    OPTION_JSON(shrink_arguments, json),
    {0}};

const verb replay_shrink_verb = {
    .name = "shrink",
    .summary = "Cut a run to the least that still shows an event or a bug",
    .about = "Drivers, input changes, commands and ticks go for as long as the same type of event "
             "still comes, or the same invariant still breaks. With no file to write, it prints "
             "what is left.",
    .example = "camber replay shrink report.db --until car.contact -o small.db\n"
               "camber replay shrink hunt-highway-17.db --scene bug.json --script bug.jsonl",
    .options = shrink_flags,
    .size = sizeof(shrink_arguments),
    .run = shrink_run};
