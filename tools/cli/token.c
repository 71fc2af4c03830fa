/* camber token: mints a token as a game's backend would. */
#include "server/access/token.h"
#include "proto/text/json.h"
#include "server/room/room.h"
#include "tools/cli/output.h"
#include "tools/cli/verb.h"

#include <stdio.h>
#include <time.h>

typedef struct token_arguments {
    const char *secret_file, *account, *room, *seat, *class_name, *vars, *audience;
    int role;
    int64_t seconds;
    bool create, runs, json;
} token_arguments;

static const option token_options[] = {
    OPTION(TEXT, token_arguments, secret_file, "--secret-file", .value = "FILE", .required = true,
           .help = "The file that the server was given"),
    OPTION(TEXT, token_arguments, account, "--sub", .value = "ACCOUNT", .required = true,
           .help = "Whose token it is"),
    OPTION(TEXT, token_arguments, room, "--room", .value = "NAME", .preset = ROOM_MAIN,
           .help = "The room that it is for, or * for any"),
    OPTION(CHOICE, token_arguments, role, "--role", .value = "ROLE", .choices = role_names,
           .preset = "driver", .help = "The most that its bearer may join as"),
    OPTION(TEXT, token_arguments, seat, "--seat", .value = "CAR",
           .help = "The seat that its bearer gets, by id or by number from 0"),
    OPTION(TEXT, token_arguments, class_name, "--class", .value = "ID",
           .help = "The class of car that its bearer must drive"),
    OPTION(TEXT, token_arguments, vars, "--vars", .value = "JSON",
           .help = "The first Vars of its bearer's car, as a map"),
    OPTION(SWITCH, token_arguments, create, "--create", .help = "Allow making the room"),
    OPTION(SWITCH, token_arguments, runs, "--runs", .help = "Allow listing and reading all runs"),
    OPTION(TEXT, token_arguments, audience, "--audience", .value = "NAME",
           .help = "Make it good only for servers with this --audience"),
    OPTION(INTEGER, token_arguments, seconds, "--seconds", .value = "N", .preset = "3600", .min = 1,
           .max = 1e9, .help = "How long it lasts"),
    OPTION_JSON(token_arguments, json),
    {0}};

static bool token_copy_flag(const char *flag, const char *text, char *claim, size_t size,
                            camber_error *error) {
    size_t length = strlen(text);
    if (length == 0 || length >= size || !text_is_printable(text))
        return error_set(error, CAMBER_INVALID, "%s: must be 1 to %zu bytes of printable UTF-8",
                         flag, size - 1);
    memcpy(claim, text, length + 1);
    return true;
}

static bool token_read_vars(const char *json, token_claims *claims, camber_error *error) {
    camber_buffer vars = {0};
    bool read = json_read(json, strlen(json), &vars, error) &&
                (camber_kind_of(camber_value_in(&vars)) == CAMBER_MAP ||
                 error_set(error, CAMBER_INVALID, "must be a map, such as {\"ammo\": 5}")) &&
                (token_set_vars(claims, camber_value_in(&vars)) ||
                 error_set(error, CAMBER_INVALID, "may take %d bytes", TOKEN_VARS_BYTES));
    camber_buffer_free(&vars);
    return read || error_prefix(error, "--vars");
}

static bool token_claims_of(const token_arguments *given, token_claims *claims,
                            camber_error *error) {
    *claims = (token_claims){.role = (role)given->role,
                             .may_create = given->create,
                             .may_read_runs = given->runs,
                             .expires = (double)(time(NULL) + given->seconds)};
    char audience[RUN_NAME_SIZE];
    return (!given->audience ||
            token_copy_flag("--audience", given->audience, audience, sizeof audience, error)) &&
           token_copy_flag("--sub", given->account, claims->account, sizeof claims->account,
                           error) &&
           token_copy_flag("--room", given->room, claims->room, sizeof claims->room, error) &&
           (!given->seat ||
            token_copy_flag("--seat", given->seat, claims->seat, sizeof claims->seat, error)) &&
           (!given->class_name || token_copy_flag("--class", given->class_name, claims->class_name,
                                                  sizeof claims->class_name, error)) &&
           (!given->vars || token_read_vars(given->vars, claims, error));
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
        "library: the claims are sub, room, role, seat, class, vars, create, runs, aud and exp.",
    .example = "camber token --secret-file secret --sub ada\n"
               "camber token --secret-file secret --sub backend --room '*' --create --runs",
    .options = token_options,
    .size = sizeof(token_arguments),
    .environment = true,
    .run = token_run};
