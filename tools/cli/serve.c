/* camber serve: runs a server until it is told to stop. */
#include "tools/cli/serve.h"

#include "proto/text/json.h"
#include "server/load/file.h"
#include "server/load/scenes.h"
#include "server/playback/read_ahead.h"
#include "server/report/log.h"
#include "server/room/creation.h"
#include "server/room/realtime/realtime.h"
#include "tools/cli/output.h"
#include "tools/cli/scene_flags.h"
#include "tools/cli/verb.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { SERVE_LEAST_SEATS = 8, SERVE_MAPPED_BYTES = 256 << 10 };

typedef struct serve_arguments {
    const char *scene, *secret_file, *queues_file;
    scene_flags scene_flags;
    uint64_t seed;
    int64_t seats, bots, threads, max_rooms, max_connections;
    bool no_record, watch;
    option_texts bot_classes, origins, hosts;
    int log_level, log_format;
    settings settings;
} serve_arguments;

static bool serve_parse_keep(const char *text, void *member, camber_error *error) {
    return retention_parse(text, member, error);
}

#define SERVE(kind, member, ...) OPTION(kind, serve_arguments, member, __VA_ARGS__)
#define SERVE_SECONDS(member, flag, ...)                                                           \
    SERVE(NUMBER, settings.member, flag, .value = "S", .max = MAX_WAIT_SECONDS, __VA_ARGS__)

static const option serve_options[] = {
    SERVE(TEXT, scene, "SCENE", .preset = "highway", .help = SCENE_HELP),
    SERVE(TEXT, settings.listen, "--listen", .value = "HOST:PORT", .preset = "127.0.0.1:7400",
          .help = "Where to listen; port 0 picks one"),
    SERVE(SWITCH, settings.no_udp, "--no-udp", .help = "Offer clients no datagrams"),
    SERVE(TEXT, settings.udp_advertise, "--udp-advertise", .value = "HOST:PORT",
          .help = "Where clients are to send datagrams, if not where it listens"),
    SERVE(TEXT, settings.database, "--db", .value = "FILE", .preset = "camber.db",
          .help = "Record runs in this SQLite file"),
    SERVE(SWITCH, no_record, "--no-record", .help = "Record nothing"),
    SERVE(CUSTOM, settings.keep, "--keep", .value = "BOUND", .parse = serve_parse_keep,
          .help = "Remove unmarked runs past an age (7d), a size (2GB) or both (7d,2GB)"),
    SERVE(SEED, seed, "--seed", .value = "N", .help = "The seed of room main, or \"random\""),
    SERVE(INTEGER, seats, "--seats", .value = "N", .min = 1, .max = CAMBER_MAX_SEATS,
          .help = "All its seats; without this, the scene's own, and at least 8"),
    SERVE(INTEGER, bots, "--bots", .value = "N", .preset = "0", .max = CAMBER_MAX_SEATS,
          .help = "Give the last N seats to built-in drivers"),
    SERVE(TEXTS, bot_classes, "--bot-class", .value = "ID",
          .help = "The bots' class of car; several go to them in turn"),
    OPTION_SCENE_FLAGS(serve_arguments, scene_flags),
    SERVE(SWITCH, watch, "--watch", .help = "Restart room main when its scene or script is saved"),
    SERVE(TEXT, settings.scenes, "--scenes", .value = "DIR",
          .help = "Let clients name the scenes and circuits in this folder"),
    SERVE(TEXT, queues_file, "--queues", .value = "FILE",
          .help = "Queues for quick match: a JSON map from names to the keys of create"),
    SERVE(INTEGER, threads, "--threads", .value = "N", .min = 1, .max = MAX_THREADS,
          .help = "Threads that run rooms; without this, one for each core"),

    SERVE(TEXT, secret_file, "--secret-file", .value = "FILE",
          .help = "Ask for tokens signed with the secret in this file"),
    SERVE(TEXT, settings.audience, "--audience", .value = "NAME", .preset = TOKEN_AUDIENCE,
          .help = "Refuse a token that has an aud without this name"),
    SERVE(SWITCH, settings.open, "--open",
          .help = "With no secret, listen beyond loopback or behind a proxy"),
    SERVE(TEXTS, origins, "--allow-origin", .value = "ORIGIN",
          .help = "Admit web pages from this origin, or from any for *"),
    SERVE(TEXTS, hosts, "--allow-host", .value = "NAME",
          .help = "With no secret, answer to this host name too, or to any for *"),

    SERVE(INTEGER, max_rooms, "--max-rooms", .value = "N", .preset = "4096", .min = 1, .max = 1e6,
          .help = "Most rooms"),
    SERVE(INTEGER, max_connections, "--max-connections", .value = "N", .preset = "16384", .min = 1,
          .max = 1e6, .help = "Most connections"),
    SERVE(NUMBER, settings.max_rate, "--max-rate", .value = "N", .preset = "1000", .min = 1,
          .max = 1e9, .help = "Most messages a second from a client, outside lockstep rooms"),
    SERVE(NUMBER, settings.max_load, "--max-load", .value = "SHARE", .preset = "0.85", .max = 1,
          .help = "Refuse new rooms and joins on a thread that uses more of a core"),
    SERVE_SECONDS(join_seconds, "--join-seconds", .preset = "10", .min = 0.1,
                  .help = "Time for a connection to join, or to send a request"),
    SERVE_SECONDS(grace_seconds, "--grace-seconds", .preset = "15",
                  .help = "Keep a lost driver's seat for so long"),
    SERVE_SECONDS(lobby_seconds, "--lobby-seconds", .preset = "10",
                  .help = "Start a race after so long even if not all are ready"),
    SERVE_SECONDS(linger_seconds, "--linger-seconds", .preset = "30",
                  .help = "Keep a realtime room for so long after its last client"),
    SERVE_SECONDS(stall_seconds, "--stall-seconds", .preset = "5", .min = 0.1,
                  .help = "Drop a lockstep driver who keeps others waiting for so long"),
    SERVE_SECONDS(drain_seconds, "--drain-seconds", .preset = "60",
                  .help = "After SIGTERM, give races that are under way so long to end"),

    SERVE(CHOICE, log_level, "--log-level", .value = "LEVEL", .choices = log_level_names,
          .preset = "info", .help = "The least that is logged"),
    SERVE(CHOICE, log_format, "--log-format", .value = "FORMAT", .choices = log_format_names,
          .preset = "text", .help = "How the log is written"),
    {0}};

/* Agones sets this in each container of a game server's pod. */
static bool serve_find_agones(uint16_t *port, camber_error *error) {
    static const option row = {
        .name = "AGONES_SDK_HTTP_PORT", .type = OPTION_INTEGER, .min = 1, .max = UINT16_MAX};
    const char *text = getenv(row.name);
    int64_t number = 0;
    if (text && text[0] && !option_parse_value(&row, text, &number, error))
        return error_prefix(error, "%s", row.name);
    *port = (uint16_t)number;
    return true;
}

static bool serve_read_queues(const char *path, settings *chosen, camber_error *error) {
    camber_buffer text = {0};
    refusal why = {0};
    bool sound =
        file_read(path, JSON_MAX_BYTES, &text, &why.error) &&
        json_read(text.data, text.size, &chosen->queues, &why.error) &&
        (camber_kind_of(camber_value_in(&chosen->queues)) == CAMBER_MAP ||
         refuse(&why, REFUSAL_INVALID, "must be a map, such as {\"quick\": {\"seats\": 4}}"));
    camber_buffer_free(&text);
    CAMBER_EACH (item, camber_value_in(&chosen->queues))
        sound = sound && (creation_try_queue(chosen, item.key, item.value, &why) ||
                          error_prefix(&why.error, "%.64s", item.key));
    return sound || error_set(error, why.error.status, "--queues: %s: %s", path, why.error.message);
}

static bool serve_settle(const serve_arguments *given, settings *chosen, camber_error *error) {
    struct stat folder;
    *chosen = given->settings;
    chosen->database = given->no_record ? NULL : chosen->database;
    chosen->threads = given->threads > 0
                          ? (uint32_t)given->threads
                          : (uint32_t)real_min(uv_available_parallelism(), MAX_THREADS);
    chosen->origins = (settings_names){given->origins.items, given->origins.count};
    chosen->hosts = (settings_names){given->hosts.items, given->hosts.count};
    chosen->rules = scene_flags_rules(&given->scene_flags, 0);
    chosen->max_rooms = (uint32_t)given->max_rooms;
    chosen->max_connections = (uint32_t)given->max_connections;
    if (chosen->scenes && (stat(chosen->scenes, &folder) != 0 || !S_ISDIR(folder.st_mode)))
        return error_set(error, CAMBER_INVALID, "--scenes: %s is not a folder", chosen->scenes);
    return serve_find_agones(&chosen->agones_port, error) &&
           (!given->queues_file || serve_read_queues(given->queues_file, chosen, error)) &&
           (!given->secret_file || token_read_secret(given->secret_file, &chosen->secret, error));
}

static camber_world *serve_plan_main(const serve_arguments *given, room_plan *plan, reload *files,
                                     camber_error *error) {
    *plan = (room_plan){.name = ROOM_MAIN,
                        .clock = &realtime_clock,
                        .seed = given->seed,
                        .seats = given->seats > 0 ? (uint32_t)given->seats : 0,
                        .record = true,
                        .permanent = true,
                        .terms = terms_default(&given->settings)};
    plan->terms.bots = (uint32_t)given->bots;
    room_plan_name_scene(plan, scenes_label(given->scene));
    camber_scene *scene = given->watch ? reload_open(files, error)
                                       : scenes_open(files->argument, &files->options, error);
    if (!scene)
        return NULL;
    room_plan_fit_seats(plan, scene, SERVE_LEAST_SEATS);
    const option_texts *names = &given->bot_classes;
    camber_world *world =
        class_list_add(&plan->bot_classes, scene, names->items, names->count, "--bot-class", error)
            ? room_plan_world(plan, scene, error)
            : NULL;
    camber_scene_release(scene);
    return world;
}

settings serve_defaults(void) {
    serve_arguments none = {0};
    settings chosen;
    option_parse(serve_options, (char *[]){NULL}, false, &none, NULL);
    serve_settle(&none, &chosen, NULL);
    chosen.origins = chosen.hosts = (settings_names){0};
    chosen.agones_port = 0;
    return chosen;
}

bool serve_until_stopped(const settings *chosen, const room_plan *plan, camber_world *world,
                         reload *watched, camber_error *error) {
    server *running = server_open(chosen, error);
    bool hosted = running && server_host(running, plan, world, error);
    if (!hosted)
        read_ahead_close(plan->read_ahead);
    if (!running) {
        camber_world_destroy(world);
        return false;
    }
    if (!hosted || !server_join_fleet(running, error)) {
        server_stop(running);
        server_run(running, NULL);
        return false;
    }
    if (watched)
        server_watch(running, watched, plan);
    printf("listening on %s\n", server_address(running));
    fflush(stdout);
    return server_run(running, error);
}

static int serve_run(const void *arguments) {
    const serve_arguments *given = arguments;
    camber_error error;
    settings chosen;
    log_configure((log_level)given->log_level, (log_format)given->log_format);
#ifdef __GLIBC__
    /* Left alone, glibc raises this after the first large block, and never gives those back. */
    mallopt(M_MMAP_THRESHOLD, SERVE_MAPPED_BYTES);
#endif
    room_plan plan;
    reload files = {.argument = given->scene,
                    .options = scene_flags_options(&given->scene_flags, given->seed)};
    camber_world *world =
        serve_settle(given, &chosen, &error) ? serve_plan_main(given, &plan, &files, &error) : NULL;
    bool served =
        world && serve_until_stopped(&chosen, &plan, world, given->watch ? &files : NULL, &error);
    reload_free(&files);
    camber_buffer_free(&chosen.secret);
    camber_buffer_free(&chosen.queues);
    return served ? STATUS_FINE : output_failure(&error);
}

const verb serve_verb = {
    .name = "serve",
    .summary = "Serve a scene to clients, and record it",
    .about = "Serves SCENE as room \"main\", and other rooms as clients make them, over TCP, UDP, "
             "WebSocket and HTTP on one port. Prints \"listening on HOST:PORT\" when it is ready. "
             "SIGINT and SIGTERM say bye to the clients and finish the recordings. SIGTERM first "
             "lets races that are under way end, unless a second signal comes. With "
             "AGONES_SDK_HTTP_PORT set, it reports to Agones.",
    .example = "camber serve highway --bots 4\n"
               "camber serve circuit --listen 0.0.0.0:7400 --secret-file secret --keep 7d",
    .options = serve_options,
    .size = sizeof(serve_arguments),
    .environment = true,
    .run = serve_run};
