#include "server/room/admission.h"

#include "server/room/bot_seats.h"
#include "server/room/class_choice.h"
#include "server/room/seat_choice.h"
#include "server/room/seat_vars.h"

#include <stdio.h>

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

/* Makes a seat that is free or a bot's the newcomer's, and says how they came by it. */
static bool admission_furnish(room *target, client *guest, uint32_t index, recording_change *how,
                              refusal *why) {
    seat *given = &target->seats[index];
    bool takes_over = seat_choice_takes_over(target, guest, index);
    camber_buffer vars = {0}, profile = {0};
    camber_put(&profile, NULL, client_profile(guest));
    if (!seat_vars_accept(target, guest, index, &vars, why) ||
        (profile.failed && !error_no_memory(&why->error)) ||
        (target->plan.queue[0] &&
         !seat_tally_take(&target->service->queued_seats, guest->who.account, why))) {
        camber_buffer_free(&vars);
        camber_buffer_free(&profile);
        return false;
    }
    if (given->holder == SEAT_BOT)
        room_evict(target, index, takes_over ? RECORDING_GAVE_WAY : RECORDING_LEFT);
    given->first_vars = vars;
    given->profile = profile;
    given->who = guest->who;
    given->maker = guest->maker;
    given->number = guest->number;
    given->past.left_by_person = false;
    given->vacated &= !takes_over;
    given->awaits_vars = !takes_over;
    if (takes_over)
        class_choice_keep_car(target, index);
    class_choice_seat(target, guest, index);
    *how = takes_over ? RECORDING_TOOK_OVER : RECORDING_JOINED;
    return true;
}

static bool admission_seat(room *target, client *guest, refusal *why) {
    uint32_t index = 0;
    char resume[CLIENT_RESUME_DIGITS + 1];
    recording_change how = RECORDING_RESUMED;
    bot_seats_take_over(target);
    if (!class_choice_check(target, guest, why) || !seat_choice_find(target, guest, &index, why) ||
        !admission_mint_resume(resume, why))
        return false;
    seat *given = &target->seats[index];
    guest->returning = seat_is_a_persons(given);
    if (!guest->returning && !admission_furnish(target, guest, index, &how, why))
        return false;
    if (given->driver) {
        client_bye(given->driver, NULL, "replaced");
        admission_park(given);
    }
    memcpy(given->resume, resume, sizeof resume);
    given->holder = SEAT_DRIVER;
    given->driver = guest;
    given->awaits_car = true;
    guest->who = given->who;
    guest->maker = given->maker;
    guest->seat = (int)index;
    admission_unpark(target, given, guest);
    /* This welcome may be lost too. A client that sends `heard` says so again once it has come. */
    memset(given->last_resume, 0, sizeof given->last_resume);
    if (guest->wish.heard >= 0 && target->plan.clock->pinged)
        memcpy(given->last_resume, guest->wish.resume, sizeof given->last_resume);
    target->held_until_ms = 0;
    room_note_seat(target, index, how);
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

bool admission_check_account(const room *target, const char *account, refusal *why) {
    uint64_t left_ms = ban_list_left_ms(&target->bans, account, loop_now_ms(target->loop));
    return !left_ms ||
           refuse(why, REFUSAL_FORBIDDEN,
                  "this account was kicked from room \"%s\", and may come back in %.0f s",
                  target->plan.name, ceil((double)left_ms / 1000));
}

bool admission_check_bans(const room *target, const client *guest, refusal *why) {
    return guest->role == ROLE_DIRECTOR || admission_check_account(target, guest->who.account, why);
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
    if (!admission_check_bans(target, guest, why) ||
        (guest->role != ROLE_DIRECTOR &&
         !bars_check(&target->service->bars, guest->who.account, why)))
        return false;
    guest->number = ++target->clients_ever;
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
    target->audience += guest->seat == CLIENT_NO_SEAT;
    target->lingers = false;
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
    left->audience += member->role != ROLE_DRIVER;
    room_linger(left);
    metrics_add(&left->loop->metrics, METRIC_SPECTATORS + member->role, -1);
    room_relist(left);
    left->plan.clock->changed(left, NULL);
    room_close_if_empty(left);
}
