#include "server/room/bot_seats.h"

#include "server/room/class_choice.h"

bool bot_seats_can_hand_over(const room *host, uint32_t index) {
    camber_race race;
    camber_standing standing;
    if (!host->plan.terms.handover || !room_tick(host) ||
        !camber_world_seat_taken(host->world, index))
        return false;
    return !camber_world_race(host->world, &race) ||
           (race.phase == CAMBER_RACE_RUNNING &&
            camber_world_standing(host->world, index, &standing) && !standing.finished &&
            !standing.eliminated);
}

void bot_seats_take_over(room *host) {
    for (uint32_t i = 0; i < host->plan.seats; i++) {
        seat *each = &host->seats[i];
        if (each->holder != SEAT_FREE || !each->vacated || !each->past.left_by_person ||
            !bot_seats_can_hand_over(host, i))
            continue;
        room_seat_bot(host, i);
        class_choice_keep_car(host, i);
        each->vacated = false;
        room_note_seat(host, i, RECORDING_TOOK_OVER);
        room_relist(host);
    }
}

static bool bot_seats_field_is_open(const room *host) {
    camber_race race;
    return !room_tick(host) || !camber_world_race(host->world, &race) ||
           race.phase < CAMBER_RACE_RUNNING;
}

static void bot_seats_remove_newest(room *host) {
    const seat *newest = NULL;
    for (const seat *each = host->seats; each < host->seats + host->plan.seats; each++)
        if (each->holder == SEAT_BOT && (!newest || each->number > newest->number))
            newest = each;
    if (newest)
        room_evict(host, (uint32_t)(newest - host->seats), RECORDING_LEFT);
}

/* They get the last seats that are free, so that people start in front. */
static void bot_seats_add(room *host, uint32_t count) {
    uint32_t first = host->plan.seats;
    while (count && first)
        count -= host->seats[--first].holder == SEAT_FREE;
    for (uint32_t i = first; i < host->plan.seats; i++)
        if (host->seats[i].holder == SEAT_FREE) {
            room_seat_bot(host, i);
            host->seats[i].awaits_car = host->seats[i].awaits_vars = true;
            room_note_seat(host, i, RECORDING_JOINED);
        }
}

void bot_seats_settle(room *host) {
    const room_terms *terms = &host->plan.terms;
    uint32_t roster = host->roster, bots = 0;
    uint32_t wanted = terms->fills ? host->plan.seats : terms->bots;
    bot_seats_take_over(host);
    for (const seat *each = host->seats; each < host->seats + host->plan.seats; each++)
        bots += each->holder == SEAT_BOT;
    if (bot_seats_field_is_open(host)) {
        /* With no race, a bot that has taken over stays until someone takes over from it. */
        bool keeps_all = terms->handover && room_tick(host) && !host->scoreboard;
        for (; bots > wanted && !keeps_all; bots--)
            bot_seats_remove_newest(host);
        bot_seats_add(host, wanted > bots ? wanted - bots : 0);
    }
    if (roster != host->roster)
        room_relist(host);
}
