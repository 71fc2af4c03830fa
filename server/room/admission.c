#include "server/room/admission.h"

#include "server/room/class_choice.h"
#include "server/room/seat_vars.h"

#include <openssl/crypto.h>
#include <stdio.h>

static bool admission_belongs_to_someone(const seat *candidate) {
    return candidate->holder == SEAT_DRIVER || candidate->holder == SEAT_AWAY;
}

static bool admission_find_resumed(const room *target, const client *guest, uint32_t *index,
                                   refusal *why) {
    for (*index = 0; *index < target->plan.seats; ++*index) {
        const seat *each = &target->seats[*index];
        if (admission_belongs_to_someone(each) &&
            (CRYPTO_memcmp(each->resume, guest->wish.resume, sizeof each->resume) == 0 ||
             CRYPTO_memcmp(each->last_resume, guest->wish.resume, sizeof each->resume) == 0) &&
            strcmp(each->who.account, guest->who.account) == 0)
            return true;
    }
    return refuse(why, REFUSAL_BAD_RESUME,
                  "no seat waits for this resume token: it is used, or its grace period is over");
}

/* The seat that a token names, by id or by number. */
static bool admission_find_named(const room *target, const char *name, uint32_t *index,
                                 refusal *why) {
    for (*index = 0; *index < target->plan.seats; ++*index) {
        char number[16];
        snprintf(number, sizeof number, "%u", *index);
        if (strcmp(name, number) == 0 ||
            strcmp(name, camber_world_seat_id(target->world, *index)) == 0)
            return target->seats[*index].holder == SEAT_FREE ||
                   refuse(why, REFUSAL_SEAT_TAKEN, "the token's seat \"%s\" is held", name);
    }
    return refuse(why, REFUSAL_NOT_FOUND, "room \"%s\" has no seat \"%s\", which the token names",
                  target->plan.name, name);
}

/* How well a seat suits a newcomer; 0 for not at all. A car that has finished cannot race again
 * until the rematch, so it is the last choice, except for the account that drove it. */
static int admission_suitability(const seat *candidate, const char *account) {
    if (candidate->holder != SEAT_FREE)
        return 0;
    if (!candidate->finisher.left)
        return 2;
    return account[0] && strcmp(candidate->finisher.who.account, account) == 0 ? 3 : 1;
}

static bool admission_find_free(const room *target, const char *account, uint32_t *index,
                                refusal *why) {
    int best = 0;
    for (uint32_t i = 0; i < target->plan.seats; i++) {
        int suitability = admission_suitability(&target->seats[i], account);
        if (suitability > best) {
            best = suitability;
            *index = i;
        }
    }
    return best ||
           refuse(why, REFUSAL_ROOM_FULL, "room \"%s\" is full: all %u of its seats are held",
                  target->plan.name, target->plan.seats);
}

static bool admission_find_seat(const room *target, const client *guest, uint32_t *index,
                                refusal *why) {
    const char *account = guest->who.account;
    if (guest->wish.resume[0])
        return admission_find_resumed(target, guest, index, why);
    for (*index = 0; *index < target->plan.seats && account[0]; ++*index) {
        const seat *each = &target->seats[*index];
        if (admission_belongs_to_someone(each) && strcmp(each->who.account, account) == 0)
            return each->holder == SEAT_AWAY ||
                   refuse(why, REFUSAL_SEAT_TAKEN, "\"%.200s\" already drives in this room",
                          account);
    }
    if (guest->wish.seat[0])
        return admission_find_named(target, guest->wish.seat, index, why);
    return admission_find_free(target, account, index, why);
}

static bool admission_mint_resume(char resume[CLIENT_RESUME_DIGITS + 1], refusal *why) {
    uint8_t bits[CLIENT_RESUME_DIGITS / 2];
    if (uv_random(NULL, NULL, bits, sizeof bits, 0, NULL) != 0)
        return refuse(why, REFUSAL_INTERNAL, "the system gives no random numbers");
    for (size_t i = 0; i < sizeof bits; i++)
        snprintf(resume + 2 * i, 3, "%02x", bits[i]);
    return true;
}

/* Parts a driver from its seat, which keeps its stream for when it comes back. */
static void admission_park(seat *kept) {
    kept->subscriber = kept->driver->subscriber;
    kept->stream = kept->driver->stream;
    kept->driver->subscriber = NULL;
    kept->driver->seat = CLIENT_NO_SEAT;
    kept->driver = NULL;
}

/* A driver who asks for the stream that it had gets the events that it missed. */
static void admission_unpark(const room *host, seat *kept, client *driver) {
    if (kept->subscriber && !stream_overrun(kept->subscriber) &&
        kept->stream.kind == driver->stream.kind && kept->stream.rate == driver->stream.rate) {
        driver->subscriber = kept->subscriber;
        stream_follow(driver->subscriber, driver->seat);
        stream_restart(driver->subscriber);
        if (driver->wish.heard >= 0)
            stream_resend(driver->subscriber, room_is_in_run(host, driver->wish.run_number)
                                                  ? (uint64_t)driver->wish.heard
                                                  : 0);
    } else {
        stream_unsubscribe(kept->subscriber);
    }
    kept->subscriber = NULL;
}

static bool admission_seat(room *target, client *guest, refusal *why) {
    uint32_t index = 0;
    if (!class_choice_check(target, guest, why) ||
        !admission_find_seat(target, guest, &index, why) ||
        !admission_mint_resume(target->seats[index].resume, why))
        return false;
    seat *given = &target->seats[index];
    bool returning = given->holder != SEAT_FREE;
    if (!returning && !seat_vars_accept(target, guest, index, why))
        return false;
    if (given->driver) {
        client_bye(given->driver, NULL, "replaced");
        admission_park(given);
    }
    if (returning) {
        guest->who = given->who;
        guest->maker = given->maker;
    }
    given->holder = SEAT_DRIVER;
    given->driver = guest;
    given->awaits_car = true;
    given->awaits_vars |= !returning;
    given->who = guest->who;
    given->maker = guest->maker;
    guest->seat = (int)index;
    guest->returning = returning;
    if (!returning)
        class_choice_seat(target, guest);
    admission_unpark(target, given, guest);
    /* This welcome may be lost too. A client that sends `heard` says so again once it has come. */
    memset(given->last_resume, 0, sizeof given->last_resume);
    if (guest->wish.heard >= 0 && target->plan.clock->pinged)
        memcpy(given->last_resume, guest->wish.resume, sizeof given->last_resume);
    target->held_until_ms = 0;
    room_note_seat(target, index, returning ? RECORDING_RESUMED : RECORDING_JOINED);
    return true;
}

/* A driver follows its own car, and anyone else the first that somebody holds. */
static int admission_followed_seat(const room *target, const client *guest) {
    if (guest->seat != CLIENT_NO_SEAT)
        return guest->seat;
    for (uint32_t i = 0; i < target->plan.seats; i++)
        if (target->seats[i].holder != SEAT_FREE)
            return (int)i;
    return target->plan.seats ? 0 : CAMBER_EVERY_SEAT;
}

typedef struct ban_request {
    double seconds;
} ban_request;

static const field ban_rows[] = {
    FIELD(NUMBER, ban_request, seconds, "seconds", .preset = 3600, .max = MAX_WAIT_SECONDS)};

bool admission_ban(room *host, const client_identity *who, camber_value kick, refusal *why) {
    static const field_table table = REQUEST_TABLE(ban_request, ban_rows);
    ban_request asked;
    if (!request_read(&table, kick, &asked, why))
        return false;
    return !who->account[0] ||
           ban_list_add(&host->bans, who->account, loop_now_ms(host->loop),
                        loop_after_seconds(host->loop, asked.seconds)) ||
           error_no_memory(&why->error);
}

/* A join's sensors were read before its room was known, under the newest rules. */
static bool admission_fit_sensors(const room *target, client *guest, refusal *why) {
    if (!guest->sensors)
        return true;
    if (room_rules(target) != CAMBER_RULES) {
        camber_value asked = camber_get(camber_value_in(&guest->extras), "sensors");
        camber_sensors_destroy(guest->sensors);
        guest->sensors = camber_sensors_create_under(asked, room_rules(target), &why->error);
    }
    return guest->sensors && camber_sensors_check(guest->sensors, target->world, &why->error);
}

bool admission_enter(room *target, client *guest, refusal *why) {
    const room_clock *clock = target->plan.clock;
    if (!room_check_open(target, why))
        return false;
    if (target->loop->overloaded && !guest->wish.resume[0]) {
        metrics_add(&target->loop->metrics, METRIC_OVERLOAD_REFUSALS, 1);
        return refuse(why, REFUSAL_OVERLOADED,
                      "the server is overloaded, and takes nobody for now");
    }
    uint64_t banned_ms =
        ban_list_left_ms(&target->bans, guest->who.account, loop_now_ms(target->loop));
    if (banned_ms && guest->role != ROLE_DIRECTOR)
        return refuse(why, REFUSAL_FORBIDDEN,
                      "this account was kicked from room \"%s\", and may come back in %.0f s",
                      target->plan.name, ceil((double)banned_ms / 1000));
    if (!admission_fit_sensors(target, guest, why) || (clock->admit && !clock->admit(guest, why)))
        return false;
    if (guest->stream.kind == STREAM_MIRROR &&
        guest->wish.rules < camber_world_rules(target->world))
        guest->stream.kind = STREAM_DELTA;
    guest->stream.rate = real_min(guest->stream.rate, room_tick_rate(target));
    if (guest->role == ROLE_DRIVER && !admission_seat(target, guest, why))
        return false;
    guest->stream.seat = admission_followed_seat(target, guest);
    guest->stream.backlog_bytes = clock->backlog_bytes;
    guest->room = target;
    guest->needs_welcome = guest->behind = true;
    list_append(&target->clients, &guest->link);
    target->client_count++;
    metrics_add(&target->loop->metrics, METRIC_SPECTATORS + guest->role, 1);
    peer_admit(guest->peer, PEER_WATCHES, clock->max_message);
    room_relist(target);
    clock->changed(target, guest);
    return true;
}

void admission_leave(client *member, bool keep_seat) {
    room *left = member->room;
    int index = member->seat;
    if (index != CLIENT_NO_SEAT && keep_seat) {
        seat *kept = &left->seats[index];
        admission_park(kept);
        kept->holder = SEAT_AWAY;
        kept->kept_until_ms = loop_after_seconds(left->loop, left->service->settings.grace_seconds);
        room_note_seat(left, (uint32_t)index, RECORDING_DISCONNECTED);
    } else if (index != CLIENT_NO_SEAT) {
        room_vacate(left, (uint32_t)index);
    }
    stream_unsubscribe(member->subscriber);
    member->subscriber = NULL;
    member->room = NULL;
    list_remove(&member->link);
    left->client_count--;
    metrics_add(&left->loop->metrics, METRIC_SPECTATORS + member->role, -1);
    room_relist(left);
    left->plan.clock->changed(left, NULL);
    room_close_if_empty(left);
}
