/* camber token: mints a token as a game's backend would. */
#include "server/access/token.h"
#include "proto/text/json.h"
#include "server/room/profile.h"
#include "server/room/room.h"
#include "tools/cli/output.h"
#include "tools/cli/verb.h"

#include <stdio.h>
#include <time.h>

typedef struct token_arguments {
    const char *secret_file, *account, *name, *room, *queue, *seat, *class_name, *audience;
    const char *classes, *vars, *data;
    int role;
    int64_t seconds;
    bool create, runs, json;
} token_arguments;

static const option token_options[] = {
    OPTION(TEXT, token_arguments, secret_file, "--secret-file", .value = "FILE", .required = true,
           .help = "The file that the server was given"),
    OPTION(TEXT, token_arguments, account, "--sub", .value = "ACCOUNT", .required = true,
           .help = "Whose token it is"),
    OPTION(TEXT, token_arguments, name, "--name", .value = "TEXT",
           .help = "The name that others are shown, whatever its bearer says"),
    OPTION(TEXT, token_arguments, room, "--room", .value = "NAME",
           .help = "The room that it is for, or * for any; without this or --match, main"),
    OPTION(TEXT, token_arguments, queue, "--match", .value = "QUEUE",
           .help = "The queue that it is for, with that queue's rooms"),
    OPTION(CHOICE, token_arguments, role, "--role", .value = "ROLE", .choices = role_names,
           .preset = "driver", .help = "The most that its bearer may join as"),
    OPTION(TEXT, token_arguments, seat, "--seat", .value = "CAR",
           .help = "The seat that its bearer gets, by id or by number from 0"),
    OPTION(TEXT, token_arguments, class_name, "--class", .value = "ID",
           .help = "The class of car that its bearer gets"),
    OPTION(TEXT, token_arguments, classes, "--classes", .value = "JSON",
           .help = "The classes that its bearer may pick, as a list"),
    OPTION(TEXT, token_arguments, vars, "--vars", .value = "JSON",
           .help = "The first Vars of its bearer's car, as a map"),
    OPTION(TEXT, token_arguments, data, "--data", .value = "JSON",
           .help = "A small map that everyone in the room gets, such as a skin"),
    OPTION(SWITCH, token_arguments, create, "--create", .help = "Allow making the room"),
    OPTION(SWITCH, token_arguments, runs, "--runs", .help = "Allow listing and reading all runs"),
    OPTION(TEXT, token_arguments, audience, "--audience", .value = "NAME",
           .help = "Make it good only for servers with this --audience"),
    OPTION(INTEGER, token_arguments, seconds, "--seconds", .value = "N", .preset = "3600", .min = 1,
           .max = 1e9, .help = "How long it lasts"),
    OPTION_JSON(token_arguments, json),
    {0}};

/* Each leaves the claim alone if its flag was not given. */
static bool token_copy_flag(const char *flag, const char *text, char *claim, size_t size,
                            camber_error *error) {
    if (!text)
        return true;
    size_t length = strlen(text);
    if (length == 0 || length >= size || !text_is_printable(text))
        return error_set(error, CAMBER_INVALID, "%s: must be 1 to %zu bytes of printable UTF-8",
                         flag, size - 1);
    memcpy(claim, text, length + 1);
    return true;
}

static bool token_read_flag(const char *flag, const char *json, camber_kind kind,
                            token_value *claim, camber_error *error) {
    const char *wanted =
        kind == CAMBER_MAP ? "a map, such as {\"ammo\": 5}" : "a list, such as [\"Truck\"]";
    camber_buffer value = {0};
    bool read =
        !json || (json_read(json, strlen(json), &value, error) &&
                  (camber_kind_of(camber_value_in(&value)) == kind ||
                   error_set(error, CAMBER_INVALID, "must be %s", wanted)) &&
                  (token_value_set(claim, camber_value_in(&value)) ||
                   error_set(error, CAMBER_INVALID, "may take %d bytes", TOKEN_VALUE_BYTES)));
    camber_buffer_free(&value);
    return read || error_prefix(error, "%s", flag);
}

static bool token_claims_of(const token_arguments *given, token_claims *claims,
                            camber_error *error) {
    *claims = (token_claims){.role = (role)given->role,
                             .may_create = given->create,
                             .may_read_runs = given->runs,
                             .expires = (double)(time(NULL) + given->seconds)};
    const char *room_name = given->room || given->queue ? given->room : ROOM_MAIN;
    char audience[RUN_NAME_SIZE];
    return token_copy_flag("--audience", given->audience, audience, sizeof audience, error) &&
           token_copy_flag("--sub", given->account, claims->account, sizeof claims->account,
                           error) &&
           token_copy_flag("--name", given->name, claims->name, sizeof claims->name, error) &&
           token_copy_flag("--room", room_name, claims->room, sizeof claims->room, error) &&
           token_copy_flag("--match", given->queue, claims->queue, sizeof claims->queue, error) &&
           token_copy_flag("--seat", given->seat, claims->seat, sizeof claims->seat, error) &&
           token_copy_flag("--class", given->class_name, claims->class_name,
                           sizeof claims->class_name, error) &&
           token_read_flag("--classes", given->classes, CAMBER_LIST, &claims->classes, error) &&
           token_read_flag("--vars", given->vars, CAMBER_MAP, &claims->vars, error) &&
           token_read_flag("--data", given->data, CAMBER_MAP, &claims->data, error) &&
           profile_check(token_value_of(&claims->classes), token_value_of(&claims->data), error);
}

static void token_print_json(const char *token, const token_claims *claims) {
    camber_buffer out = {0};
    size_t map = camber_open_map(&out, NULL);
    camber_put_text(&out, "token", token);
    camber_put_number(&out, "exp", claims->expires);
    camber_close(&out, map);
    output_json(camber_value_in(&out));
    camber_buffer_free(&out);
}

static int token_run(const void *arguments) {
    const token_arguments *given = arguments;
    char text[TOKEN_MAX_BYTES + 1] = "";
    camber_buffer secret = {0};
    camber_buffer token = {.data = (uint8_t *)text, .capacity = TOKEN_MAX_BYTES, .fixed = true};
    token_claims claims;
    camber_error error;
    bool minted = token_claims_of(given, &claims, &error) &&
                  token_read_secret(given->secret_file, &secret, &error) &&
                  token_mint(&secret, given->audience, &claims, &token, &error);
    camber_buffer_free(&secret);
    if (!minted)
        return output_failure(&error);
    if (given->json)
        token_print_json(text, &claims);
    else
        puts(text);
    return STATUS_FINE;
}

const verb token_verb = {
    .name = "token",
    .summary = "Mint a token for a server that has a secret",
    .about =
        "Prints an HS256 JSON Web Token. A game's backend can mint the same with any JWT "
        "library: the claims are sub, name, room, match, role, seat, class, classes, vars, data, "
        "create, runs, aud and exp.",
    .example = "camber token --secret-file secret --sub ada\n"
               "camber token --secret-file secret --sub backend --room '*' --role director "
               "--create --runs",
    .options = token_options,
    .size = sizeof(token_arguments),
    .environment = true,
    .run = token_run};
