#include "server/room/seat_choice.h"

#include "server/room/bot_seats.h"
#include "server/room/class_choice.h"

#include <openssl/crypto.h>
#include <stdio.h>

/* How well a seat suits a newcomer. A car that has finished cannot race again until the rematch, so
 * it is the last choice, except for the account that drove it. */
typedef enum seat_fit {
    FIT_NONE,
    FIT_FINISHED_BOT,
    FIT_FINISHED,
    FIT_BOT,
    FIT_FREE,
    FIT_HANDOVER,
    FIT_OWN
} seat_fit;

bool seat_choice_takes_over(const room *target, const client *guest, uint32_t index) {
    const seat *candidate = &target->seats[index];
    return candidate->holder == SEAT_BOT && !candidate->vacated &&
           bot_seats_can_hand_over(target, index) && class_choice_may_drive(target, guest, index);
}

static seat_fit seat_choice_fit(const room *target, const client *guest, uint32_t index) {
    const seat *candidate = &target->seats[index];
    bool was_own = guest->who.account[0] && !strcmp(candidate->past.account, guest->who.account);
    camber_standing standing;
    if (candidate->holder == SEAT_FREE)
        return !candidate->past.finished ? FIT_FREE : was_own ? FIT_OWN : FIT_FINISHED;
    if (seat_choice_takes_over(target, guest, index))
        return was_own ? FIT_OWN : FIT_HANDOVER;
    if (candidate->holder != SEAT_BOT || !target->plan.terms.fills)
        return FIT_NONE;
    return camber_world_standing(target->world, index, &standing) &&
                   (standing.finished || standing.eliminated)
               ? FIT_FINISHED_BOT
               : FIT_BOT;
}

/* Of the bots in a race that is running, the one in last place gives way first. */
static uint32_t seat_choice_place(const room *target, uint32_t index) {
    camber_race race;
    camber_standing standing;
    return target->seats[index].holder == SEAT_BOT && camber_world_race(target->world, &race) &&
                   race.phase == CAMBER_RACE_RUNNING &&
                   camber_world_standing(target->world, index, &standing)
               ? standing.position
               : 0;
}

static bool seat_choice_best(const room *target, const client *guest, uint32_t *index,
                             refusal *why) {
    seat_fit best = FIT_NONE;
    uint32_t last_place = 0;
    for (uint32_t i = 0; i < target->plan.seats; i++) {
        seat_fit fit = seat_choice_fit(target, guest, i);
        uint32_t place = fit ? seat_choice_place(target, i) : 0;
        if (fit > best || (fit == best && place > last_place)) {
            best = fit;
            last_place = place;
            *index = i;
        }
    }
    return best ||
           refuse(why, REFUSAL_ROOM_FULL, "room \"%s\" is full: all %u of its seats are held",
                  target->plan.name, target->plan.seats);
}

static bool seat_choice_resumed(const room *target, const client *guest, uint32_t *index,
                                refusal *why) {
    for (*index = 0; *index < target->plan.seats; ++*index) {
        const seat *each = &target->seats[*index];
        if (seat_is_a_persons(each) &&
            (CRYPTO_memcmp(each->resume, guest->wish.resume, sizeof each->resume) == 0 ||
             CRYPTO_memcmp(each->last_resume, guest->wish.resume, sizeof each->resume) == 0) &&
            strcmp(each->who.account, guest->who.account) == 0)
            return true;
    }
    return refuse(why, REFUSAL_BAD_RESUME,
                  "no seat waits for this resume token: it is used, or its grace period is over");
}

/* The seat that a token names, by id or by number. */
static bool seat_choice_named(const room *target, const client *guest, uint32_t *index,
                              refusal *why) {
    const char *name = guest->wish.seat;
    for (*index = 0; *index < target->plan.seats; ++*index) {
        char number[16];
        snprintf(number, sizeof number, "%u", *index);
        if (strcmp(name, number) == 0 ||
            strcmp(name, camber_world_seat_id(target->world, *index)) == 0)
            return seat_choice_fit(target, guest, *index) ||
                   refuse(why, REFUSAL_SEAT_TAKEN, "the token's seat \"%s\" is held", name);
    }
    return refuse(why, REFUSAL_NOT_FOUND, "room \"%s\" has no seat \"%s\", which the token names",
                  target->plan.name, name);
}

bool seat_choice_find(const room *target, const client *guest, uint32_t *index, refusal *why) {
    const char *account = guest->who.account;
    if (guest->wish.resume[0])
        return seat_choice_resumed(target, guest, index, why);
    for (*index = 0; *index < target->plan.seats && account[0]; ++*index) {
        const seat *each = &target->seats[*index];
        if (seat_is_a_persons(each) && strcmp(each->who.account, account) == 0)
            return each->holder == SEAT_AWAY ||
                   refuse(why, REFUSAL_SEAT_TAKEN, "\"%.200s\" already drives in this room",
                          account);
    }
    return guest->wish.seat[0] ? seat_choice_named(target, guest, index, why)
                               : seat_choice_best(target, guest, index, why);
}
