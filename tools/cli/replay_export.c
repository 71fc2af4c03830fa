/* camber replay export */
#include "replays/transfer/export.h"
#include "tools/cli/replay_source.h"
#include "tools/cli/replay_verbs.h"

#include <inttypes.h>
#include <sys/stat.h>

typedef struct export_arguments {
    replay_choice choice;
    replay_span span;
    int64_t mark;
    const char *output;
    bool json;
} export_arguments;

/* Reads the export back, since its ends may have moved from those asked for. */
static int export_report(replay_source *written, const void *given) {
    const run_info *run = &written->run;
    struct stat about = {0};
    stat(written->path, &about);
    if (!((const export_arguments *)given)->json) {
        replay_print("%s: run %s, ticks %" PRIu64 " to %" PRIu64 ", %jd bytes", written->path,
                     run->id, run->first_tick, run->last_tick, (intmax_t)about.st_size);
        return STATUS_FINE;
    }
    camber_buffer out = {0};
    size_t map = camber_open_map(&out, NULL);
    camber_put_text(&out, "run", run->id);
    camber_put_number(&out, "from", (double)run->first_tick);
    camber_put_number(&out, "to", (double)run->last_tick);
    camber_put_number(&out, "bytes", (double)about.st_size);
    replay_print_map(&out, map);
    return STATUS_FINE;
}

static int export_to_pipe(replay_source *source, export_range range) {
    camber_buffer bytes = {0};
    if (export_to_bytes(source->store, &source->run, range, SIZE_MAX, &bytes, &source->error))
        return replay_write_file(NULL, &bytes);
    camber_buffer_free(&bytes);
    return replay_source_fail(source);
}

static int export_use(replay_source *source, const void *given) {
    const export_arguments *asked = given;
    export_range range;
    if (!replay_source_range(source, asked->span, asked->mark, &range.from, &range.to))
        return replay_source_fail(source);
    if (replay_is_standard_output(asked->output))
        return export_to_pipe(source, range);
    if (!export_to_file(source->store, &source->run, range, asked->output, &source->error))
        return replay_source_fail(source);
    return replay_source_use(&(replay_choice){asked->output, NULL}, REPLAY_RUN, export_report,
                             given);
}

static int export_run(const void *given) {
    return replay_source_use(&((const export_arguments *)given)->choice, REPLAY_RUN, export_use,
                             given);
}

static const option export_options[] = {
    OPTION_REPLAY_RUN(export_arguments, choice),
    OPTION(TEXT, export_arguments, output, "--output", .letter = 'o', .value = "FILE",
           .required = true, .help = "Write the export here, or for - to standard output"),
    OPTION_REPLAY_SPAN(export_arguments, span),
    OPTION_REPLAY_MARK(export_arguments, mark,
                       "From 8 seconds before this mark to 2 after, unless --from or --to says"),
    OPTION_JSON(export_arguments, json),
    {0}};

const verb replay_export_verb = {
    .name = "export",
    .summary = "Write a run, or a clip, as one small file",
    .about = "The file holds its scene and needs nothing else, and every replay verb reads it. A "
             "server may be writing DB meanwhile.",
    .example = "camber replay export camber.db --run 3f9qk2x7m0ab --mark 1 -o report.db",
    .options = export_options,
    .size = sizeof(export_arguments),
    .run = export_run};
