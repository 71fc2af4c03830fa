/* camber replay prune */
#include "replays/board/backlog.h"
#include "replays/prune/retention.h"
#include "server/report/log.h"
#include "tools/cli/replay_source.h"
#include "tools/cli/replay_verbs.h"

#include <inttypes.h>

typedef struct prune_arguments {
    const char *path;
    retention keep;
    bool marked, records, dry_run, json;
} prune_arguments;

static bool prune_parse_keep(const char *text, void *member, camber_error *error) {
    return retention_parse(text, member, error);
}

static int prune_run(const void *given) {
    const prune_arguments *asked = given;
    replay_source source = {.path = asked->path};
    source.store = asked->dry_run ? archive_open(asked->path, &source.error)
                                  : archive_open_to_write(asked->path, ARCHIVE_EDIT, &source.error);
    if (!source.store)
        return replay_source_fail(&source);

    camber_buffer out = {0};
    size_t map = camber_open_map(&out, NULL);
    camber_put_bool(&out, "dryRun", asked->dry_run);
    size_t list = camber_open_list(&out, "removed");
    retention_pass pass = {.keep = asked->keep,
                           .marked_too = asked->marked,
                           .records_too = asked->records,
                           .dry_run = asked->dry_run,
                           .ids = &out};
    bool done = (asked->dry_run ? backlog_pretend : backlog_clear)(source.store, &source.error) &&
                retention_prune(source.store, &pass, &source.error);
    camber_close(&out, list);
    replay_source_close(&source);

    if (done && asked->json)
        replay_print_map(&out, map);
    else if (done)
        replay_print("%s %" PRIu64 " run%s", asked->dry_run ? "would prune" : "pruned", pass.runs,
                     pass.runs == 1 ? "" : "s");
    if (pass.excess_bytes)
        log_warning("%s: " RETENTION_EXCESS_WORDS, asked->path, pass.excess_bytes);
    camber_buffer_free(&out);
    return done ? STATUS_FINE : replay_source_fail(&source);
}

static const option prune_options[] = {
    OPTION(TEXT, prune_arguments, path, "DB", .required = true, .help = "A database of runs"),
    OPTION(CUSTOM, prune_arguments, keep, "--keep", .value = "BOUND", .required = true,
           .parse = prune_parse_keep,
           .help = "An age such as 7d, a size such as 500MB, or 7d,500MB"),
    OPTION(SWITCH, prune_arguments, marked, "--marked", .help = "Take runs with marks too"),
    OPTION(SWITCH, prune_arguments, records, "--records",
           .help = "Take runs that hold a driver's best time on a leaderboard too"),
    OPTION(SWITCH, prune_arguments, dry_run, "--dry-run", .help = "Only say what would go"),
    OPTION_JSON(prune_arguments, json),
    {0}};

const verb replay_prune_verb = {
    .name = "prune",
    .summary = "Remove the oldest runs' frames, by age or size",
    .about = "Results and laps stay, and so do runs that have a mark, hold a record or are being "
             "recorded. Records may take half the size, or with no size 1 GB. For the size, runs "
             "of the last day go only if they alone would pass it.",
    .example = "camber replay prune camber.db --keep 30d,2GB",
    .options = prune_options,
    .size = sizeof(prune_arguments),
    .run = prune_run};
