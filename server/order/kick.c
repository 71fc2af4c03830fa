#include "server/order/kick.h"

#include <stdio.h>

typedef struct kick_request {
    double seconds;
    camber_value account;
} kick_request;

static const field kick_rows[] = {
    FIELD(NUMBER, kick_request, seconds, "seconds", .preset = 3600, .max = MAX_WAIT_SECONDS),
    FIELD(ANY, kick_request, account, "account")};

/* Whom it is aimed at. Everyone with the account goes too. */
typedef struct kick_target {
    int seat;
    const client *member;
    char account[RUN_NAME_SIZE];
} kick_target;

bool kick_read_bar(camber_value request, const char **account, double *seconds, refusal *why) {
    static const field_table table = REQUEST_TABLE(kick_request, kick_rows);
    kick_request given;
    if (!request_read(&table, request, &given, why))
        return false;
    *account = camber_text(given.account);
    *seconds = given.seconds;
    return !given.account.at || (**account && strlen(*account) < RUN_NAME_SIZE) ||
           refuse(why, REFUSAL_INVALID, "account: must be text of 1 to %d bytes",
                  RUN_NAME_SIZE - 1);
}

static bool kick_find_car(const room *host, camber_value request, kick_target *target,
                          refusal *why) {
    if (host->plan.read_ahead)
        return refuse(why, REFUSAL_NOT_NOW,
                      "kick: a recording cannot be changed; `takeover` drives on");
    if (!room_read_seat(host, request, &target->seat, why))
        return false;
    const seat *held = &host->seats[target->seat];
    memcpy(target->account, held->who.account, sizeof target->account);
    target->member = held->driver;
    return held->holder != SEAT_FREE ||
           refuse(why, REFUSAL_NOT_FOUND, "car: nobody holds \"%s\"",
                  camber_world_seat_id(host->world, (uint32_t)target->seat));
}

static bool kick_find_client(const room *host, camber_value number, kick_target *target,
                             refusal *why) {
    LIST_EACH (client, member, &host->clients)
        if (member->number == camber_number(number) && peer_is_open(member->peer))
            target->member = member;
    if (!target->member)
        return refuse(why, REFUSAL_NOT_FOUND,
                      "client: must be the number of someone in the room, as `roster` gives it");
    target->seat = target->member->seat;
    memcpy(target->account, target->member->who.account, sizeof target->account);
    return target->member->role != ROLE_DIRECTOR ||
           refuse(why, REFUSAL_FORBIDDEN, "client: a director cannot be kicked");
}

static bool kick_find(const room *host, camber_value request, const char *account,
                      kick_target *target, refusal *why) {
    camber_value car = camber_get(request, "car"), number = camber_get(request, "client");
    *target = (kick_target){.seat = CLIENT_NO_SEAT};
    if ((car.at != NULL) + (number.at != NULL) + (account[0] != '\0') != 1)
        return refuse(why, REFUSAL_INVALID,
                      "kick: needs just one of `car`, `client` and `account`");
    if (number.at)
        return kick_find_client(host, number, target, why);
    if (car.at)
        return kick_find_car(host, request, target, why);
    snprintf(target->account, sizeof target->account, "%s", account);
    return host->service->settings.secret.size ||
           refuse(why, REFUSAL_INVALID, "account: a server with no secret knows of none");
}

static bool kick_hits(const kick_target *target, const client_identity *who) {
    return target->account[0] && strcmp(target->account, who->account) == 0;
}

/* A realtime room would give the seat to another bot. */
static void kick_free_seat(room *host, uint32_t index) {
    uint32_t bots = 0;
    for (const seat *each = host->seats; each < host->seats + host->plan.seats; each++)
        bots += each->holder == SEAT_BOT;
    if (host->seats[index].holder == SEAT_BOT && bots <= host->plan.terms.bots &&
        !host->plan.clock->opens_full)
        host->plan.terms.bots--;
    room_evict(host, index, RECORDING_KICKED);
}

bool kick_obey(room_order *asked, camber_value request, refusal *why) {
    room *host = asked->room;
    const char *account;
    double seconds;
    kick_target target;
    if (!kick_read_bar(request, &account, &seconds, why) ||
        !kick_find(host, request, account, &target, why))
        return false;
    if (target.account[0] && !ban_list_add(&host->bans, target.account, loop_now_ms(host->loop),
                                           loop_after_seconds(host->loop, seconds)))
        return error_no_memory(&why->error);
    order_done_at(asked, room_tick(host));
    LIST_EACH (client, member, &host->clients)
        if (member == target.member ||
            (member->role != ROLE_DIRECTOR && kick_hits(&target, &member->who)))
            client_bye(member, NULL, "kicked");
    for (uint32_t i = 0; i < host->plan.seats; i++)
        if ((int)i == target.seat || kick_hits(&target, &host->seats[i].who))
            kick_free_seat(host, i);
    return true;
}
