/* camber replay show */
#include "proto/snapshot/snapshot.h"
#include "tools/cli/replay_source.h"
#include "tools/cli/replay_verbs.h"

typedef struct show_arguments {
    replay_choice choice;
    int64_t at, mark;
    const char *save;
    bool json;
} show_arguments;

static int show_use(replay_source *source, const void *given) {
    const show_arguments *asked = given;
    uint64_t tick = asked->at == OPTION_ABSENT ? source->run.last_tick : (uint64_t)asked->at;
    if (asked->mark != OPTION_ABSENT &&
        !catalog_mark(source->store, &source->run, (uint32_t)asked->mark, &tick, NULL,
                      &source->error))
        return replay_source_fail(source);

    event_log events = {0};
    camber_listener listener = event_log_listener(&events);
    int status = playback_seek(source->cursor, tick, &listener, &source->error)
                     ? STATUS_FINE
                     : replay_source_fail(source);
    if (status == STATUS_FINE && asked->save) {
        camber_buffer state = {0};
        camber_world_save(playback_world(source->cursor), true, &state);
        status = replay_write_file(asked->save, &state);
    }
    if (status == STATUS_FINE) {
        camber_buffer snapshot = {.failed = events.bytes.failed};
        snapshot_write(playback_world(source->cursor),
                       &(snapshot_view){.seat = CAMBER_EVERY_SEAT, .events = &events}, &snapshot);
        output_json(camber_value_in(&snapshot));
        camber_buffer_free(&snapshot);
        replay_source_warn(source);
    }
    event_log_free(&events);
    return status;
}

static int show_run(const void *given) {
    const show_arguments *asked = given;
    if (asked->at != OPTION_ABSENT && asked->mark != OPTION_ABSENT)
        return output_misuse("--at and --mark each name a tick; give one");
    if (replay_would_overwrite(&asked->choice, asked->save))
        return STATUS_USAGE;
    return replay_source_use(&asked->choice, REPLAY_CURSOR, show_use, given);
}

static const option show_options[] = {
    OPTION_REPLAY_RUN(show_arguments, choice),
    OPTION_REPLAY_TICK(show_arguments, at, "--at", "Which tick (default: the last)"),
    OPTION_REPLAY_MARK(show_arguments, mark, "The tick of this mark"),
    OPTION(TEXT, show_arguments, save, "--save", .value = "FILE",
           .help = "Also write the state, as this build computes it, with its scene"),
    OPTION(SWITCH, show_arguments, json, "--json", .help = "Changes nothing: a snapshot is JSON"),
    {0}};

const verb replay_show_verb = {.name = "show",
                               .summary = "Print the snapshot of one tick",
                               .example =
                                   "camber replay show report.db --at 1200 --save here.state",
                               .options = show_options,
                               .size = sizeof(show_arguments),
                               .run = show_run};
