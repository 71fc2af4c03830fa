/* camber bot: real clients that drive, to try a server and to load it. */
#include <stdio.h>
#include <unistd.h>

#include "core/math/real.h"
#include "proto/stream/stream.h"
#include "server/load/scenes.h"
#include "tools/cli/bot_fleet.h"
#include "tools/cli/interrupt.h"
#include "tools/cli/output.h"
#include "tools/cli/verb.h"

enum { BOT_MAX_CLIENTS = 50000, BOT_DEFAULT_SEATS = 8 };

typedef struct bot_arguments {
    const char *connect, *ca_file, *room, *create;
    option_texts tokens;
    int64_t count, seats;
    double seconds, rate;
    const char *class_name;
    int stream;
    bool no_udp, json;
} bot_arguments;

/* A file here is sent whole. Any other name is for the server to know. */
static bool bot_write_create(const char *name, size_t seats, camber_buffer *out,
                             camber_error *error) {
    size_t map = camber_open_map(out, NULL);
    if (strchr(name, '/') || (strchr(name, '.') && access(name, F_OK) == 0)) {
        camber_scene *scene = scenes_open(name, NULL, error);
        if (!scene)
            return false;
        camber_put(out, "scene", camber_scene_document(scene));
        camber_scene_release(scene);
    } else {
        camber_put_text(out, "scene", name);
    }
    camber_put_number(out, "seats", (double)seats);
    camber_close(out, map);
    return !out->failed || error_no_memory(error);
}

static double bot_share(double amount, double among) {
    return among > 0 ? amount / among : 0;
}

static void bot_put_share(camber_buffer *out, const char *key, double amount, double among) {
    camber_put_number(out, key, real_round(bot_share(amount, among) * 1e4) / 1e4);
}

static void bot_put_corrections(camber_buffer *out, const char *key,
                                const camber_client_corrections *corrections) {
    size_t map = camber_open_map(out, key);
    camber_put_number(out, "count", (double)corrections->count);
    bot_put_share(out, "meanMetres", corrections->total_m, (double)corrections->count);
    bot_put_share(out, "worstMetres", corrections->worst_m, 1);
    camber_close(out, map);
}

static const char *bot_path(const bot_tally *tally) {
    return tally->on_udp * 2 > tally->clients ? "udp" : "tcp";
}

static void bot_print_json(const bot_tally *tally) {
    double clients = (double)tally->clients;
    double client_seconds = clients * tally->seconds;
    camber_buffer out = {0};
    size_t map = camber_open_map(&out, NULL);
    camber_put_number(&out, "clients", clients);
    bot_put_share(&out, "snapshotsPerSecond", (double)tally->measured.snapshots, client_seconds);
    bot_put_share(&out, "bytesDownPerSecond", (double)tally->measured.bytes_down, client_seconds);
    bot_put_share(&out, "bytesUpPerSecond", (double)tally->measured.bytes_up, client_seconds);
    camber_put_text(&out, "path", bot_path(tally));
    bot_put_share(&out, "snapshotGapP99Seconds", tally->gap_p99_seconds, 1);
    camber_put_number(&out, "lateInputs", (double)tally->all.late_inputs);
    camber_put_number(&out, "desyncs", (double)tally->all.desyncs);
    camber_put_number(&out, "rooms", (double)tally->rooms);
    bot_put_share(&out, "seconds", tally->seconds, 1);
    camber_put_number(&out, "inputs", (double)tally->all.inputs);
    bot_put_share(&out, "joinBytes", (double)tally->all.join_bytes, clients);
    bot_put_share(&out, "roundTripSeconds", tally->all.round_trip_seconds, clients);
    bot_put_share(&out, "metresDriven", tally->driven_m, clients);

    bot_put_corrections(&out, "ownCorrections", &tally->all.own);
    bot_put_corrections(&out, "rivalCorrections", &tally->all.rivals);

    const camber_client_info *settled = &tally->settled;
    size_t inner = camber_open_map(&out, "settled");
    camber_put_number(&out, "inputs", (double)settled->inputs);
    camber_put_number(&out, "lateInputs", (double)settled->late_inputs);
    camber_close(&out, inner);
    camber_close(&out, map);
    output_json(camber_value_in(&out));
    camber_buffer_free(&out);
}

static void bot_print(const bot_tally *tally) {
    double clients = (double)tally->clients;
    double client_seconds = clients * tally->seconds;
    printf("%zu client%s in %zu room%s drove for %.1f s, by %s\n", tally->clients,
           tally->clients == 1 ? "" : "s", tally->rooms, tally->rooms == 1 ? "" : "s",
           tally->seconds, bot_path(tally));
    printf("each: %.0f m, %.1f snapshots/s, %.0f B/s down, %.0f B/s up, %.1f ms round trip\n",
           bot_share(tally->driven_m, clients),
           bot_share((double)tally->measured.snapshots, client_seconds),
           bot_share((double)tally->measured.bytes_down, client_seconds),
           bot_share((double)tally->measured.bytes_up, client_seconds),
           bot_share(tally->all.round_trip_seconds * 1e3, clients));
    printf("in all: %ju of %ju inputs late, %ju desyncs\n", (uintmax_t)tally->all.late_inputs,
           (uintmax_t)tally->all.inputs, (uintmax_t)tally->all.desyncs);
}

static int bot_run(const void *given) {
    const bot_arguments *arguments = given;
    if (!arguments->create && arguments->seats != OPTION_ABSENT)
        return output_misuse("--seats sizes the rooms that --create makes, so it needs --create");
    bot_plan plan = {.settle_seconds = 2,
                     .join = {.address = arguments->connect,
                              .ca_file = arguments->ca_file,
                              .room = arguments->room,
                              .stream = stream_kind_names[arguments->stream],
                              .rate = arguments->rate,
                              .no_udp = arguments->no_udp},
                     .tokens = arguments->tokens.items,
                     .token_count = arguments->tokens.count,
                     .count = (size_t)arguments->count,
                     .per_room = (size_t)arguments->count,
                     .seconds = arguments->seconds};
    if (arguments->create)
        plan.per_room =
            arguments->seats == OPTION_ABSENT ? BOT_DEFAULT_SEATS : (size_t)arguments->seats;

    interrupt_catch();
    camber_error error;
    camber_buffer create = {0};
    bot_tally tally;
    bool ran =
        !arguments->create || bot_write_create(arguments->create, plan.per_room, &create, &error);
    plan.join.class_name = arguments->class_name;
    plan.join.create = camber_value_in(&create);
    ran = ran && bot_fleet_run(&plan, &tally, &error);
    camber_buffer_free(&create);
    if (!ran)
        return output_failure(&error);
    (arguments->json ? bot_print_json : bot_print)(&tally);
    return tally.all.desyncs > 0 ? STATUS_VERDICT : STATUS_FINE;
}

static const option bot_options[] = {
    OPTION(TEXT, bot_arguments, connect, "--connect", .value = "HOST:PORT",
           .preset = "127.0.0.1:7400", .help = "The server, after tls:// for TLS"),
    OPTION(TEXT, bot_arguments, ca_file, "--ca-file", .value = "FILE",
           .help = "For TLS, trust these certificates in place of the system's"),
    OPTION(INTEGER, bot_arguments, count, "--count", .value = "N", .preset = "1", .min = 1,
           .max = BOT_MAX_CLIENTS, .help = "How many clients"),
    OPTION(NUMBER, bot_arguments, seconds, "--seconds", .value = "S", .preset = "10", .min = 0.01,
           .max = 30 * 86400, .help = "How long to drive once all have joined"),
    OPTION(TEXT, bot_arguments, room, "--room", .value = "NAME",
           .help = "The room to join, if not main. With --create: NAME, NAME-2 and so on"),
    OPTION(TEXT, bot_arguments, create, "--create", .value = "SCENE",
           .help = "Make and fill as many rooms of this scene as are needed"),
    OPTION(INTEGER, bot_arguments, seats, "--seats", .value = "N", .min = 1,
           .max = CAMBER_MAX_SEATS, .help = "Seats in each room that is made, if not 8"),
    OPTION(TEXT, bot_arguments, class_name, "--class", .value = "ID",
           .help = "The class of car to ask for"),
    OPTION(CHOICE, bot_arguments, stream, "--stream", .value = "KIND", .preset = "plain",
           .choices = stream_kind_names, .help = "The stream to ask for"),
    OPTION(NUMBER, bot_arguments, rate, "--rate", .value = "HZ", .preset = "20", .min = 0.1,
           .max = 1000, .help = "Snapshots a second"),
    OPTION(SWITCH, bot_arguments, no_udp, "--no-udp",
           .help = "Keep to TCP on delta and mirror too"),
    OPTION(TEXTS, bot_arguments, tokens, "--token", .value = "JWT",
           .help = "For a server with a secret. Give one for each seat of a room"),
    OPTION_JSON(bot_arguments, json),
    {0}};

const verb bot_verb = {
    .name = "bot",
    .summary = "Connect real clients that drive",
    .about = "Each client joins, sends an input for every tick and decodes every snapshot. In a "
             "race room it says ready, and asks for a rematch. Rates are for one client, from when "
             "all have joined, so they leave out the bytes of joining. The exit status is 1 if a "
             "mirror client fell out of step.",
    .example = "camber bot --count 4 --stream mirror\n"
               "camber bot --create highway --count 400 --seats 8 --stream delta --json",
    .options = bot_options,
    .size = sizeof(bot_arguments),
    .run = bot_run};
