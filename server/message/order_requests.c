#include "server/message/order_requests.h"

#include "server/access/access.h"
#include "server/order/office.h"
#include "server/order/orders.h"

static const char *order_requests_type(camber_value message) {
    return camber_text(camber_get(message, "type"));
}

static void order_requests_answer(void *asker, const char *type, camber_value body,
                                  const refusal *why) {
    client *sender = asker;
    client_answer(sender, &sender->asked, type, body, why);
    if (!sender->room) {
        peer_expect(sender->peer);
        peer_resume(sender->peer);
    }
}

static bool order_requests_claims(const client *sender, camber_value message, token_claims *claims,
                                  refusal *why) {
    camber_value token = camber_get(message, "token");
    if (sender->batch)
        return refuse(why, REFUSAL_NOT_NOW, "%s: this connection has a batch",
                      order_requests_type(message));
    return request_check_kind("token", token, CAMBER_TEXT, why) &&
           access_claims(&sender->service->settings, camber_text(token), claims, why);
}

/* The handler gets the request without the keys that say where it goes. */
static bool order_requests_order(client *sender, camber_value message, refusal *why) {
    static const char *const address[] = {"room", "token", NULL};
    const order_kind *kind = orders_find(order_requests_type(message));
    camber_value name = camber_get(message, "room");
    token_claims claims;
    if (!sender->room && !name.at)
        return refuse(why, REFUSAL_NOT_NOW, "%s: send `join` first, or name a `room`", kind->type);
    if (!request_check_kind("room", name, CAMBER_TEXT, why))
        return false;
    if (sender->room && name.at && strcmp(camber_text(name), sender->room->plan.name) != 0)
        return refuse(why, REFUSAL_NOT_NOW, "room: this connection is in room \"%s\"",
                      sender->room->plan.name);
    camber_buffer request = {0};
    request_copy(message, address, &request);
    bool taken = !request.failed || error_no_memory(&why->error);
    if (taken && sender->room)
        taken = order_give(sender, kind, camber_value_in(&request), why);
    else if ((taken = taken && order_requests_claims(sender, message, &claims, why) &&
                      order_send(sender->service, kind, &claims, camber_text(name),
                                 camber_value_in(&request),
                                 (order_return){order_requests_answer, sender}, why)))
        peer_pin(sender->peer);
    camber_buffer_free(&request);
    return taken;
}

static bool order_requests_office(client *sender, camber_value message, refusal *why) {
    const office_kind *kind = office_find(order_requests_type(message));
    token_claims claims = {0};
    office_visit visit = {sender->service, &claims, message, {order_requests_answer, sender}};
    if (sender->room && !kind->anywhere)
        return refuse(why, REFUSAL_NOT_NOW, "%s: is for a connection that is in no room",
                      kind->type);
    if (sender->room) {
        if (sender->wish.may_bar)
            claims = (token_claims){.room = TOKEN_ANY_ROOM, .role = ROLE_DIRECTOR};
        return office_serve(kind, &visit, why);
    }
    if (!order_requests_claims(sender, message, &claims, why))
        return false;
    peer_pin(sender->peer);
    if (office_serve(kind, &visit, why))
        return true;
    peer_resume(sender->peer);
    return false;
}

const client_request *order_requests_find(const char *type) {
    static const client_request to_room = {"", 0, order_requests_order};
    static const client_request to_office = {"", 0, order_requests_office};
    return orders_find(type) ? &to_room : office_find(type) ? &to_office : NULL;
}

void order_requests_offer(text_guess *guess) {
    for (const order_kind *kind = orders_kinds; kind->type; kind++)
        text_guess_offer(guess, kind->type);
    for (const office_kind *kind = office_kinds; kind->type; kind++)
        text_guess_offer(guess, kind->type);
}
