#include "server/message/join.h"

#include "proto/snapshot/snapshot.h"
#include "server/access/access.h"
#include "server/match/matchmaker.h"
#include "server/message/journey.h"
#include "server/room/creation.h"
#include "server/room/profile.h"

#include <stdio.h>

typedef struct join_request {
    int64_t protocol, rules, role, stream;
    field_text room, queue, name, class_name;
    double rate;
    field_flag udp, car_table;
    int64_t heard, run_number;
    camber_value token, resume, create, sensors, omit, vars, classes, data;
} join_request;

static const field join_rows[] = {
    FIELD(INTEGER, join_request, protocol, "protocol", .preset = 1, .min = 1,
          .max = PROTOCOL_VERSION),
    FIELD(INTEGER, join_request, rules, "rules", .preset = CAMBER_RULES, .max = UINT32_MAX),
    FIELD(TEXT, join_request, room, "room"),
    FIELD(TEXT, join_request, queue, "match"),
    FIELD(CHOICE, join_request, role, "role", .choices = role_names, .preset = ROLE_DRIVER),
    FIELD(CHOICE, join_request, stream, "stream", .choices = stream_kind_names),
    FIELD(NUMBER, join_request, rate, "rate", .preset = 20, .above_min = true, .max = DBL_MAX),
    FIELD(BOOL, join_request, udp, "udp"),
    FIELD(TEXT, join_request, name, "name"),
    FIELD(TEXT, join_request, class_name, "class"),
    FIELD(ANY, join_request, token, "token"),
    FIELD(ANY, join_request, resume, "resume"),
    REQUEST_TICK(join_request, heard, "heard", .preset = -1),
    REQUEST_TICK(join_request, run_number, "runNumber"),
    FIELD(ANY, join_request, create, "create"),
    FIELD(ANY, join_request, sensors, "sensors"),
    FIELD(ANY, join_request, omit, "omit"),
    FIELD(BOOL, join_request, car_table, "carTable"),
    FIELD(ANY, join_request, vars, "vars"),
    FIELD(ANY, join_request, classes, "classes"),
    FIELD(ANY, join_request, data, "data")};

static bool join_existing(client *guest) {
    listing *reserved = directory_reserve(&guest->service->rooms, guest->wish.room);
    if (reserved)
        journey_set_out(guest, reserved);
    return reserved != NULL;
}

static void join_created(void *asker, room *made, const refusal *why) {
    client *guest = asker;
    peer_resume(guest->peer);
    if (made) {
        guest->maker = true;
        room_launch(made, 1);
        journey_set_out(guest, &made->listing);
    } else if (directory_lingers(&guest->service->rooms, guest->wish.room) ||
               !join_existing(guest)) { /* someone else may have made it meanwhile */
        journey_turn_away(guest, why);
    }
}

/* A resume token is its digits, a dot and its room. */
static bool join_read_resume(const char *token, struct client_wish *wish, refusal *why) {
    if (strlen(token) <= CLIENT_RESUME_DIGITS || token[CLIENT_RESUME_DIGITS] != '.')
        return refuse(why, REFUSAL_BAD_RESUME, "resume: is not a token that a welcome gave");
    memcpy(wish->resume, token, CLIENT_RESUME_DIGITS);
    if (!wish->room[0])
        snprintf(wish->room, sizeof wish->room, "%s", token + CLIENT_RESUME_DIGITS + 1);
    return true;
}

/* A playback room under a fresh name is nobody else's, so the right to read its run is enough. */
static bool join_wants_own_playback(const join_request *asked) {
    return !asked->room[0] && !asked->resume.at && camber_get(asked->create, "replay").at;
}

static bool join_check_match(const client *guest, const join_request *asked,
                             const token_claims *claims, refusal *why) {
    if (asked->room[0] || asked->create.at)
        return refuse(why, REFUSAL_INVALID,
                      "match: finds the room, so it takes no `room` or `create`");
    if (guest->role != ROLE_DRIVER)
        return refuse(why, REFUSAL_INVALID, "match: is for drivers; others name a `room`");
    return strcmp(claims->room, TOKEN_ANY_ROOM) == 0 || access_names_queue(claims, asked->queue) ||
           refuse(why, REFUSAL_FORBIDDEN, "the token is not for queue \"%s\", nor for any room",
                  asked->queue);
}

/* A token for a queue is one for that queue's rooms too. It is told the same of any other room as
 * of one that is not there. */
static bool join_check_room(const client *guest, const token_claims *claims, refusal *why) {
    const char *name = guest->wish.room;
    field_text queue;
    if (!creation_check_name(name, why))
        return false;
    if (!claims->queue[0])
        return access_check_room(claims, name, why);
    directory_queue_of(&guest->service->rooms, name, queue);
    if (access_names_queue(claims, queue) || access_check_room(claims, name, &(refusal){0}))
        return true;
    return refuse(why, guest->wish.resume[0] ? REFUSAL_BAD_RESUME : REFUSAL_FORBIDDEN,
                  "the token is for queue \"%s\", which has no room \"%s\"", claims->queue, name);
}

/* Fills in what the client asks for, and checks that its token allows it. */
static bool join_read_wish(client *guest, const join_request *asked, const token_claims *claims,
                           refusal *why) {
    struct client_wish *wish = &guest->wish;
    const char *resume = camber_text(asked->resume);
    *wish =
        (struct client_wish){.rules = (uint32_t)asked->rules,
                             .rate = asked->rate,
                             .may_read_runs = claims->may_read_runs,
                             .may_bar = access_check_server(claims, "bar", &(refusal){0}),
                             .may_take_over = claims->may_create && claims->role >= ROLE_DRIVER &&
                                              strcmp(claims->room, TOKEN_ANY_ROOM) == 0};
    memcpy(wish->room, asked->room, sizeof wish->room);
    memcpy(wish->seat, claims->seat, sizeof wish->seat);
    memcpy(wish->class_name, asked->class_name, sizeof wish->class_name);
    if (!resume[0])
        memcpy(wish->search.queue, asked->queue, sizeof wish->search.queue);
    if (resume[0] && !join_read_resume(resume, wish, why))
        return false;
    if (!wish->room[0] && !asked->create.at)
        memcpy(wish->room, ROOM_MAIN, sizeof ROOM_MAIN);
    else if (!wish->room[0])
        creation_choose_name(join_wants_own_playback(asked) ? NULL : claims, wish->room);

    guest->maker = false;
    guest->role = resume[0] ? ROLE_DRIVER : (role)asked->role;
    guest->stream = (stream_options){.kind = (stream_kind)asked->stream, .rate = asked->rate};
    memcpy(guest->who.name, claims->name[0] ? claims->name : asked->name, sizeof guest->who.name);
    text_make_printable(guest->who.name);
    guest->who.name_is_claimed = claims->name[0];
    memcpy(guest->who.account, claims->account, sizeof guest->who.account);
    if (join_wants_own_playback(asked))
        return true;
    return (wish->search.queue[0] ? join_check_match(guest, asked, claims, why)
                                  : join_check_room(guest, claims, why)) &&
           (guest->role <= claims->role ||
            refuse(why, REFUSAL_FORBIDDEN, "the token is for a %s, not a %s",
                   role_names[claims->role], role_names[guest->role]));
}

static bool join_read_sensors(client *guest, camber_value asked, refusal *why) {
    camber_sensors_destroy(guest->sensors);
    guest->sensors = NULL;
    if (!asked.at || (camber_kind_of(asked) == CAMBER_BOOL && !camber_bool(asked)))
        return true;
    if (guest->stream.kind != STREAM_PLAIN)
        return refuse(why, REFUSAL_INVALID, "sensors: come with the plain stream alone");
    guest->sensors = camber_sensors_create(asked, &why->error);
    return guest->sensors != NULL;
}

static bool join_keep_extras(client *guest, const join_request *asked, const token_claims *claims,
                             refusal *why) {
    bool trusted = !guest->service->settings.secret.size;
    const char *claimed = asked->vars.at ? "vars" : asked->classes.at ? "classes" : "data";
    camber_value classes = trusted ? asked->classes : token_value_of(&claims->classes);
    camber_value data = trusted ? asked->data : token_value_of(&claims->data);
    if (!trusted && (asked->vars.at || asked->classes.at || asked->data.at))
        return refuse(why, REFUSAL_FORBIDDEN, "%s: on this server that comes from the token",
                      claimed);
    if (!profile_check(classes, data, &why->error))
        return !trusted && error_prefix(&why->error, "token");
    if (asked->vars.at && guest->role != ROLE_DRIVER)
        return refuse(why, REFUSAL_INVALID, "vars: are a driver's; a room's go in `create`");
    camber_buffer *out = &guest->extras;
    camber_buffer_clear(out);
    size_t map = camber_open_map(out, NULL);
    camber_put(out, "sensors", asked->sensors);
    camber_put(out, "vars", asked->vars);
    camber_put(out, "claimedVars", token_value_of(&claims->vars));
    profile_write(claims->class_name, classes, data, "profile", out);
    camber_close(out, map);
    return !out->failed || error_no_memory(&why->error);
}

static bool join_read_parts(client *guest, const join_request *asked, refusal *why) {
    if ((camber_count(asked->omit) || asked->car_table) && guest->stream.kind != STREAM_PLAIN)
        return refuse(why, REFUSAL_INVALID, "%s: is for the plain stream alone",
                      asked->car_table ? "carTable" : "omit");
    guest->stream.car_table = asked->car_table;
    CAMBER_EACH (item, asked->omit) {
        int part = field_choice(snapshot_part_names, camber_text(item.value));
        if (part < 0)
            return refuse(why, REFUSAL_INVALID,
                          "omit[%zu]: must be cars, handling, slabs, patches, obstacles, triggers, "
                          "props, race or vars",
                          item.index);
        guest->stream.omitted |= 1U << part;
    }
    return true;
}

/* A room that only lingers is as good as gone to someone who would make one. */
static bool join_by_name(client *guest, const join_request *asked, const token_claims *claims,
                         refusal *why) {
    bool replaces = asked->create.at && claims->may_create && !guest->wish.resume[0] &&
                    access_check_room(claims, guest->wish.room, &(refusal){0}) &&
                    directory_lingers(&guest->service->rooms, guest->wish.room);
    if (!replaces && join_existing(guest))
        return true;
    if (guest->wish.resume[0])
        return refuse(why, REFUSAL_BAD_RESUME, "room \"%s\" has closed", guest->wish.room);
    if (!asked->create.at)
        return refuse(why, REFUSAL_NOT_FOUND, "there is no room \"%s\"; `create` would make it",
                      guest->wish.room);
    if (!join_wants_own_playback(asked) &&
        !(access_check_create(claims, why) && access_check_room(claims, guest->wish.room, why)))
        return false;
    creation_order order = {claims,         guest->wish.room,
                            asked->create,  .done = join_created,
                            .asker = guest, .by_driver = guest->role == ROLE_DRIVER};
    if (!creation_begin(guest->service, &order, why))
        return error_prefix(&why->error, "create");
    peer_pin(guest->peer);
    return true;
}

static bool join_begin(client *guest, camber_value message, refusal *why) {
    static const field_table table = REQUEST_TABLE(join_request, join_rows);
    const settings *chosen = &guest->service->settings;
    join_request asked;
    token_claims claims;
    if (!request_read(&table, message, &asked, why) ||
        !request_check_kind("token", asked.token, CAMBER_TEXT, why) ||
        !request_check_kind("resume", asked.resume, CAMBER_TEXT, why) ||
        !request_check_kind("create", asked.create, CAMBER_MAP, why) ||
        !request_check_kind("omit", asked.omit, CAMBER_LIST, why) ||
        !request_check_kind("vars", asked.vars, CAMBER_MAP, why) ||
        !(camber_text(asked.resume)[0] ? access_claims_to_resume : access_claims)(
            chosen, camber_text(asked.token), &claims, why) ||
        !join_read_wish(guest, &asked, &claims, why) ||
        !join_read_sensors(guest, asked.sensors, why) || !join_read_parts(guest, &asked, why) ||
        !join_keep_extras(guest, &asked, &claims, why))
        return false;
    guest->wish.udp = asked.udp && guest->stream.kind != STREAM_PLAIN;
    guest->wish.heard = asked.heard;
    guest->wish.run_number = asked.run_number;
    if (guest->role != ROLE_DIRECTOR && !bars_check(&guest->service->bars, claims.account, why))
        return false;
    client_owe(guest);
    if (guest->wish.search.queue[0]) {
        matchmaker_seat(guest);
        return true;
    }
    return join_by_name(guest, &asked, &claims, why);
}

bool join_handle(client *guest, camber_value message, refusal *why) {
    if (guest->room)
        return refuse(why, REFUSAL_NOT_NOW, "join: this connection is already in room \"%s\"",
                      guest->room->plan.name);
    if (guest->batch)
        return refuse(why, REFUSAL_NOT_NOW, "join: this connection has a batch");
    if (join_begin(guest, message, why))
        return true;
    guest->owes = false;
    return false;
}
