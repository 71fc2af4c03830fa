/* camber replay serve */
#include "server/playback/playback_room.h"
#include "tools/cli/replay_source.h"
#include "tools/cli/replay_verbs.h"
#include "tools/cli/serve.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

typedef struct showing_arguments {
    replay_choice choice;
    const char *listen, *database, *secret_file;
    bool no_record, open;
    option_texts origins, hosts;
} showing_arguments;

/* Removes the file for take-overs if there were none, unless another server has it open. */
static void showing_tidy(const char *path) {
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

static bool showing_serve(const showing_arguments *asked, projector *source, camber_error *error) {
    settings chosen = serve_defaults();
    chosen.listen = asked->listen;
    chosen.replayed = asked->choice.path;
    chosen.database = asked->no_record ? NULL : asked->database;
    chosen.open = asked->open;
    chosen.origins = (settings_names){asked->origins.items, asked->origins.count};
    chosen.hosts = (settings_names){asked->hosts.items, asked->hosts.count};
    if (asked->secret_file && !token_read_secret(asked->secret_file, &chosen.secret, error)) {
        projector_close(source);
        return false;
    }
    bool ours = chosen.database && access(chosen.database, F_OK) != 0;
    room_plan plan = {.name = ROOM_MAIN, .permanent = true};
    camber_world *world = theatre_plan(source, &plan);
    bool served = serve_until_stopped(&chosen, &plan, world, error);
    if (!served && chosen.database && strstr(error->message, chosen.database) == error->message)
        error_prefix(error, "cannot record take-overs (see --db and --no-record)");
    if (ours)
        showing_tidy(chosen.database);
    camber_buffer_free(&chosen.secret);
    return served;
}

static int showing_use(replay_source *source, const void *given) {
    projector *film = projector_open(source->store, &source->run, &source->error);
    source->store = NULL;
    if (!film)
        return replay_source_fail(source);
    return showing_serve(given, film, &source->error) ? STATUS_FINE
                                                      : output_failure(&source->error);
}

static int showing_run(const void *given) {
    const showing_arguments *asked = given;
    if (!asked->no_record && replay_would_overwrite(&asked->choice, asked->database))
        return STATUS_USAGE;
    return replay_source_use(&asked->choice, REPLAY_RUN, showing_use, given);
}

#define SHOWING(kind, member, ...) OPTION(kind, showing_arguments, member, __VA_ARGS__)

static const option showing_options[] = {
    OPTION_REPLAY_RUN(showing_arguments, choice),
    SHOWING(TEXT, listen, "--listen", .value = "HOST:PORT", .preset = "127.0.0.1:7400",
            .help = "Where to listen; port 0 picks one"),
    SHOWING(TEXT, database, "--db", .value = "FILE", .preset = "takeovers.db",
            .help = "Record take-overs in this file, which may not be DB"),
    SHOWING(SWITCH, no_record, "--no-record", .help = "Record no take-overs"),
    SHOWING(TEXT, secret_file, "--secret-file", .value = "FILE", .help = "As for camber serve"),
    SHOWING(SWITCH, open, "--open", .help = "As for camber serve"),
    SHOWING(TEXTS, origins, "--allow-origin", .value = "ORIGIN", .help = "As for camber serve"),
    SHOWING(TEXTS, hosts, "--allow-host", .value = "NAME", .help = "As for camber serve"),
    {0}};

const verb replay_serve_verb = {
    .name = "serve",
    .summary = "Play a run to the viewer and to other clients",
    .about = "Plays the run as room \"main\", and DB's other runs to clients that ask for them. "
             "Clients may pause, step, seek and change the speed, or take a car over, which starts "
             "a new run. Open the address that it prints in a browser. DB is never changed.",
    .example = "camber replay serve report.db",
    .options = showing_options,
    .size = sizeof(showing_arguments),
    .run = showing_run};
