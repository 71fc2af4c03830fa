/* camber replay serve */
#include "server/playback/playback_room.h"
#include "tools/cli/replay_source.h"
#include "tools/cli/replay_verbs.h"
#include "tools/cli/serve.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

typedef struct replay_serve_arguments {
    replay_choice choice;
    const char *listen, *database, *secret_file;
    bool no_record, open;
    option_texts origins, hosts;
} replay_serve_arguments;

/* Removes the file for take-overs if there were none, unless another server has it open. */
static void replay_serve_tidy(const char *path) {
    char log[PATH_MAX];
    run_info run;
    camber_error error = {0};
    archive *store = archive_open(path, NULL);
    bool empty =
        store && !catalog_find(store, NULL, &run, &error) && error.status == CAMBER_INVALID;
    archive_close(store);
    snprintf(log, sizeof log, "%s-wal", path);
    if (empty && access(log, F_OK) != 0)
        unlink(path);
}

static bool replay_serve_listen(const replay_serve_arguments *asked, read_ahead *source,
                                camber_error *error) {
    settings chosen = serve_defaults();
    chosen.listen = asked->listen;
    chosen.replayed = asked->choice.path;
    chosen.database = asked->no_record ? NULL : asked->database;
    chosen.open = asked->open;
    chosen.origins = (settings_names){asked->origins.items, asked->origins.count};
    chosen.hosts = (settings_names){asked->hosts.items, asked->hosts.count};
    if (asked->secret_file && !token_read_secret(asked->secret_file, &chosen.secret, error)) {
        read_ahead_close(source);
        return false;
    }
    bool ours = chosen.database && access(chosen.database, F_OK) != 0;
    room_plan plan = {.name = ROOM_MAIN, .permanent = true};
    camber_world *world = playback_room_plan(source, &plan);
    bool served = serve_until_stopped(&chosen, &plan, world, NULL, error);
    if (!served && chosen.database && strstr(error->message, chosen.database) == error->message)
        error_prefix(error, "cannot record take-overs (see --db and --no-record)");
    if (ours)
        replay_serve_tidy(chosen.database);
    camber_buffer_free(&chosen.secret);
    return served;
}

static int replay_serve_use(replay_source *source, const void *given) {
    read_ahead *ahead = read_ahead_open(source->store, &source->run, &source->error);
    source->store = NULL;
    if (!ahead)
        return replay_source_fail(source);
    return replay_serve_listen(given, ahead, &source->error) ? STATUS_FINE
                                                             : output_failure(&source->error);
}

static int replay_serve_run(const void *given) {
    const replay_serve_arguments *asked = given;
    if (!asked->no_record && replay_would_overwrite(&asked->choice, asked->database))
        return STATUS_USAGE;
    return replay_source_use(&asked->choice, REPLAY_RUN, replay_serve_use, given);
}

#define REPLAY_SERVE(kind, member, ...) OPTION(kind, replay_serve_arguments, member, __VA_ARGS__)

static const option replay_serve_options[] = {
    OPTION_REPLAY_RUN(replay_serve_arguments, choice),
    REPLAY_SERVE(TEXT, listen, "--listen", .value = "HOST:PORT", .preset = "127.0.0.1:7400",
                 .help = "Where to listen; port 0 picks one"),
    REPLAY_SERVE(TEXT, database, "--db", .value = "FILE", .preset = "takeovers.db",
                 .help = "Record take-overs in this file, which may not be DB"),
    REPLAY_SERVE(SWITCH, no_record, "--no-record", .help = "Record no take-overs"),
    REPLAY_SERVE(TEXT, secret_file, "--secret-file", .value = "FILE",
                 .help = "As for camber serve"),
    REPLAY_SERVE(SWITCH, open, "--open", .help = "As for camber serve"),
    REPLAY_SERVE(TEXTS, origins, "--allow-origin", .value = "ORIGIN",
                 .help = "As for camber serve"),
    REPLAY_SERVE(TEXTS, hosts, "--allow-host", .value = "NAME", .help = "As for camber serve"),
    {0}};

const verb replay_serve_verb = {
    .name = "serve",
    .summary = "Play a run to the viewer and to other clients",
    .about = "Plays the run as room \"main\", and DB's other runs to clients that ask for them. "
             "Clients may pause, step, seek and change the speed, or take a car over, which starts "
             "a new run. Open the address that it prints in a browser. DB is never changed.",
    .example = "camber replay serve report.db",
    .options = replay_serve_options,
    .size = sizeof(replay_serve_arguments),
    .run = replay_serve_run};
