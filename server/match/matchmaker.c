#include "server/match/matchmaker.h"

#include "server/message/journey.h"
#include "server/room/creation.h"

#include <stdio.h>

static void matchmaker_search(void *owner) {
    matchmaker_seat(owner);
}

/* Stops if one of them begins another room, since the rest would only wait again. */
static void matchmaker_wake(list *waiting, const bool *making) {
    while (!list_empty(waiting) && !*making) {
        client *next = OWNER_OF(waiting->next, client, link);
        list_remove(&next->link);
        peer_resume(next->peer); /* to unpin it */
        matchmaker_seat(next);
    }
}

static void matchmaker_made(void *asker, room *made, const refusal *why) {
    client *guest = asker;
    match_queue *queue =
        queues_find(&guest->service->queues, guest->wish.search.queue, &(refusal){0});
    peer_resume(guest->peer);
    if (made) {
        room_launch(made, 1);
        journey_set_out(guest, &made->listing);
    } else {
        journey_turn_away(guest, why);
    }
    if (queue) {
        queue->making = false;
        matchmaker_wake(&queue->waiting, &queue->making);
    }
}

static bool matchmaker_make_room(match_queue *queue, client *guest, refusal *why) {
    char id[RUN_ID_SIZE];
    field_text name;
    token_claims maker = {0};
    if (!seat_tally_check(&guest->service->queued_seats, guest->who.account, why))
        return false;
    run_mint_id(id);
    snprintf(name, sizeof name, "%.*s-%.32s", QUEUE_NAME_BYTES, queue->name, id);
    memcpy(maker.account, queue->maker, sizeof maker.account);
    creation_order order = {&maker,
                            name,
                            camber_value_in(&queue->create),
                            .queue = queue->name,
                            .done = matchmaker_made,
                            .asker = guest};
    return queue->making = creation_begin(guest->service, &order, why);
}

void matchmaker_seat(client *guest) {
    service *host = guest->service;
    struct client_search *search = &guest->wish.search;
    refusal why = {0};
    search->begin = matchmaker_search;
    if (!peer_is_open(guest->peer))
        return;
    match_queue *queue = queues_find(&host->queues, search->queue, &why);
    /* A queue's rooms outlive it, and one who is moved has given up a seat already. */
    listing *found = queue || search->moved
                         ? directory_promise_seat(&host->rooms, search->queue, search->shunned)
                         : NULL;
    if (found) {
        journey_set_out(guest, found);
    } else if (queue && queue->making) {
        list_append(&queue->waiting, &guest->link);
        peer_pin(guest->peer);
    } else if (queue && matchmaker_make_room(queue, guest, &why)) {
        peer_pin(guest->peer);
    } else {
        journey_turn_away(guest, &why);
    }
}

void matchmaker_remove_queue(service *host, match_queue *queue) {
    list waiting;
    list_move_all(&waiting, &queue->waiting);
    queues_remove(&host->queues, queue);
    matchmaker_wake(&waiting, &(bool){false});
}
