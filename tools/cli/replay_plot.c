/* camber replay plot */
#include "replays/view/plot.h"
#include "tools/cli/replay_source.h"
#include "tools/cli/replay_verbs.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct plot_arguments {
    replay_choice choice;
    replay_span span;
    int64_t mark;
    const char *output;
} plot_arguments;

typedef struct plotter {
    const playback *cursor;
    plot_data seen;
} plotter;

static bool plot_visit(void *context, event_log *events) {
    plotter *self = context;
    plot_data_observe(&self->seen, playback_world(self->cursor), events);
    event_log_clear(events);
    return !self->seen.failed;
}

static int plot_draw(replay_source *source, const plot_data *seen, const char *output) {
    const run_info *run = &source->run;
    camber_buffer facts = {0}, svg = {0};
    char title[2 * RUN_NAME_SIZE];
    snprintf(title, sizeof title, "Run %s: %s, seed %" PRIu64 ", ticks %" PRIu64 " to %" PRIu64,
             run->id, run->scene, run->seed, seen->first_tick, seen->last_tick);
    int status;
    if (catalog_describe(source->store, run, &facts, &source->error)) {
        plot_write(seen, title, camber_get(camber_value_in(&facts), "marks"), &svg);
        status = replay_write_file(output, &svg);
    } else {
        status = replay_source_fail(source);
    }
    camber_buffer_free(&facts);
    return status;
}

static int plot_use(replay_source *source, const void *given) {
    const plot_arguments *asked = given;
    plotter self = {.cursor = source->cursor};
    plot_data *seen = &self.seen;
    if (!replay_source_range(source, asked->span, asked->mark, &seen->first_tick, &seen->last_tick))
        return replay_source_fail(source);
    int played = replay_source_walk(source, seen->first_tick, seen->last_tick, plot_visit, &self);
    int drawn = plot_draw(source, seen, asked->output);
    plot_data_free(seen);
    return drawn == STATUS_FINE ? played : drawn;
}

static int plot_run(const void *given) {
    const plot_arguments *asked = given;
    if (replay_would_overwrite(&asked->choice, asked->output))
        return STATUS_USAGE;
    return replay_source_use(&asked->choice, REPLAY_CURSOR, plot_use, given);
}

static const option plot_options[] = {
    OPTION_REPLAY_RUN(plot_arguments, choice),
    OPTION(TEXT, plot_arguments, output, "--output", .letter = 'o', .value = "FILE",
           .help = "Write the SVG here (default: standard output)"),
    OPTION_REPLAY_SPAN(plot_arguments, span),
    OPTION_REPLAY_MARK(plot_arguments, mark, "The ten seconds around this mark"),
    {0}};

const verb replay_plot_verb = {.name = "plot",
                               .summary = "Draw paths, patches, contacts and speeds as SVG",
                               .example = "camber replay plot report.db -o report.svg",
                               .options = plot_options,
                               .size = sizeof(plot_arguments),
                               .run = plot_run};
