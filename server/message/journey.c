#include "server/message/journey.h"

#include "server/room/admission.h"

enum { JOURNEY_MOST_TRIES = 16 };

void journey_turn_away(client *guest, const refusal *why) {
    guest->owes = false;
    if (guest->wish.search.moved) /* it has asked for nothing, and is now in no room */
        client_expel(guest, NULL, why);
    else
        client_refuse(guest, &guest->owed, why);
    peer_resume(guest->peer);
}

/* A race may have started, or a seat gone to someone who named the room, since the promise. */
static bool journey_promise_holds(const room *target, client *guest, refusal *why) {
    if (admission_check_bans(target, guest, why))
        return room_vacancies(target) ||
               refuse(why, REFUSAL_OVERLOADED, "match: each room has filled too soon; try again");
    memcpy(guest->wish.search.shunned, target->plan.name, sizeof target->plan.name);
    return false;
}

static void journey_enter(task *entry) {
    client *guest = OWNER_OF(entry, client, entry);
    struct client_search *search = &guest->wish.search;
    room *target = OWNER_OF(guest->wish.reserved, room, listing);
    refusal why = {0};
    peer_resume(guest->peer); /* to unpin it */
    peer_hold(guest->peer);
    directory_unreserve(&target->service->rooms, &target->listing);
    target->promises_kept += search->begin != NULL;
    bool let_down = search->begin && !journey_promise_holds(target, guest, &why);
    if (let_down && ++search->tries < JOURNEY_MOST_TRIES) {
        peer_move(guest->peer, target->service->front, search->begin);
    } else if (peer_is_open(guest->peer) && (let_down || !admission_enter(target, guest, &why))) {
        journey_turn_away(guest, &why);
        peer_move(guest->peer, target->service->front, NULL);
    }
    if (search->begin && !guest->room)
        room_relist(target);
    room_close_if_empty(target);
}

static void journey_arrive(void *owner) {
    client *guest = owner;
    const room *target = OWNER_OF(guest->wish.reserved, room, listing);
    peer_pin(guest->peer);
    task_init(&guest->entry, journey_enter);
    if (target->plan.clock->metered && !guest->wish.resume[0])
        loop_let_in(target->loop, &guest->entry);
    else
        journey_enter(&guest->entry);
}

void journey_set_out(client *guest, listing *reserved) {
    guest->wish.reserved = reserved;
    peer_hold(guest->peer);
    peer_move(guest->peer, reserved->loop, journey_arrive);
}
