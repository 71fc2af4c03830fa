#include "server/message/dispatch.h"

#include "server/batch/batch_session.h"
#include "server/message/handlers.h"
#include "server/message/order_requests.h"
#include "server/message/questions.h"
#include "server/message/stray_keys.h"
#include "server/order/order.h"
#include "server/playback/playback_room.h"
#include "server/room/admission.h"
#include "server/room/lockstep/lockstep.h"
#include "server/room/realtime/realtime.h"

#include <stdlib.h>

enum { DISPATCH_METERED_BYTES = 1024 }; /* so much of a message counts as one more */

typedef enum dispatch_outcome { DISPATCH_DONE, DISPATCH_REFUSED, DISPATCH_WAITS } dispatch_outcome;

static const client_request *dispatch_find(const client_request *table, const char *type) {
    for (; table->type; table++)
        if (strcmp(table->type, type) == 0)
            return table;
    return NULL;
}

static void dispatch_refuse_type(const char *type, refusal *why) {
    static const room_clock *const clocks[] = {&realtime_clock, &lockstep_clock,
                                               &playback_room_clock};
    text_guess guess = {.wanted = type};
    order_requests_offer(&guess);
    for (const client_request *each = handlers_requests; each->type; each++)
        text_guess_offer(&guess, each->type);
    for (const client_request *each = questions_requests; each->type; each++)
        text_guess_offer(&guess, each->type);
    for (const client_request *each = batch_session_requests; each->type; each++)
        text_guess_offer(&guess, each->type);
    for (size_t i = 0; i < COUNT_OF(clocks); i++)
        for (const client_request *each = clocks[i]->requests; each->type; each++) {
            text_guess_offer(&guess, each->type);
            if (strcmp(each->type, type) == 0) {
                refuse(why, REFUSAL_NOT_NOW, "%s: is for clients in a %s room", type,
                       clocks[i]->name);
                return;
            }
        }
    refuse(why, REFUSAL_INVALID, "type: unknown message \"%.64s\"; the nearest known is \"%s\"",
           type, guess.best);
}

static bool dispatch_allowed(const client *sender, const char *type, unsigned needs, refusal *why) {
    if (needs & NEEDS_BATCH && !sender->batch)
        return refuse(why, REFUSAL_NOT_NOW, "%s: send `batch.create` first", type);
    if (needs & NEEDS_ROOM && !sender->room)
        return refuse(why, REFUSAL_NOT_NOW, "%s: send `join` first", type);
    if ((needs & NEEDS_SEAT) == NEEDS_SEAT && sender->seat == CLIENT_NO_SEAT)
        return refuse(why, REFUSAL_FORBIDDEN, "%s: is for drivers", type);
    if ((needs & NEEDS_DIRECTOR) == NEEDS_DIRECTOR && !client_directs(sender))
        return refuse(why, REFUSAL_FORBIDDEN, "%s: is for directors and the room's maker", type);
    return true;
}

static uint32_t dispatch_rules(const client *sender) {
    return sender->room ? room_rules(sender->room) : CAMBER_RULES;
}

static bool dispatch_must_wait(const client *sender) {
    const room_clock *clock = sender->room ? sender->room->plan.clock : NULL;
    return sender->order || (clock && clock->makes_wait && clock->makes_wait(sender));
}

static dispatch_outcome dispatch_input(client *sender, compact_input input, refusal *why) {
    if (dispatch_must_wait(sender))
        return DISPATCH_WAITS;
    return dispatch_allowed(sender, "input", NEEDS_SEAT, why) &&
                   handlers_take_input(sender, input, 1, why)
               ? DISPATCH_DONE
               : DISPATCH_REFUSED;
}

static dispatch_outcome dispatch_readable(client *sender, camber_value message, refusal *why) {
    uint8_t names[REQUEST_IGNORED_BYTES];
    camber_buffer ignored = {.data = names, .capacity = sizeof names, .fixed = true};
    bool sound = stray_keys_check(message, &ignored, why);
    if (!request_read_id(message, camber_value_in(&ignored), &sender->asked, why))
        return DISPATCH_REFUSED;
    const char *type = camber_text(camber_get(message, "type"));
    const client_request *kind =
        sender->room ? dispatch_find(sender->room->plan.clock->requests, type) : NULL;
    kind = kind ? kind : dispatch_find(handlers_requests, type);
    kind = kind ? kind : dispatch_find(questions_requests, type);
    kind = kind ? kind : dispatch_find(batch_session_requests, type);
    kind = kind ? kind : order_requests_find(type);
    if (!(kind && kind->needs & NEEDS_NO_TURN) && dispatch_must_wait(sender))
        return DISPATCH_WAITS;
    if (!type[0])
        refuse(why, REFUSAL_INVALID,
               "a message must be a msgpack map with `type`, or an array led by a code");
    else if (!kind)
        dispatch_refuse_type(type, why);
    else if (dispatch_allowed(sender, type, kind->needs, why) && sound &&
             kind->handle(sender, message, why))
        return DISPATCH_DONE;
    return DISPATCH_REFUSED;
}

/* Unpacks a message into the loop's scratch, less any keys that are nil. */
static camber_value dispatch_unpack(loop *owner, const uint8_t *bytes, size_t size, refusal *why) {
    camber_buffer_clear(&owner->request);
    if (!pack_read(&owner->unpacker, bytes, size, &owner->request, &why->error))
        return (camber_value){0};
    camber_value message = camber_value_in(&owner->request);
    CAMBER_EACH (item, message)
        if (item.key && camber_kind_of(item.value) == CAMBER_NULL) {
            camber_buffer copy = owner->reply;
            camber_buffer_clear(&copy);
            request_copy(message, NULL, &copy);
            owner->reply = owner->request;
            owner->request = copy;
            if (copy.failed)
                error_no_memory(&why->error);
            break;
        }
    return camber_value_in(&owner->request);
}

static dispatch_outcome dispatch_message(client *sender, const uint8_t *bytes, size_t size,
                                         refusal *why) {
    camber_value message = dispatch_unpack(peer_loop(sender->peer), bytes, size, why);
    compact_input input;
    if (!message.at)
        return DISPATCH_REFUSED;
    if (camber_kind_of(message) != CAMBER_LIST)
        return dispatch_readable(sender, message, why);
    return compact_input_read(message, dispatch_rules(sender), &input, &why->error)
               ? dispatch_input(sender, input, why)
               : DISPATCH_REFUSED;
}

static bool dispatch_meter(client *sender, size_t size) {
    size_t extra = sender->room ? size / DISPATCH_METERED_BYTES : 0;
    return sender->batch || (sender->room && !sender->room->plan.clock->metered) ||
           peer_meter(sender->peer, (double)(1 + extra));
}

static bool dispatch_receive(void *owner, peer_message message) {
    client *sender = owner;
    if (!dispatch_meter(sender, message.size))
        return false;
    refusal why;
    why.code = REFUSAL_BY_STATUS;
    compact_input input;
    sender->asked.size = 0;
    sender->asked_ns = message.arrived_ns;
    dispatch_outcome outcome =
        compact_input_scan(message.bytes, message.size, dispatch_rules(sender), &input)
            ? dispatch_input(sender, input, &why)
            : dispatch_message(sender, message.bytes, message.size, &why);
    if (outcome == DISPATCH_REFUSED)
        client_refuse(sender, &sender->asked, &why);
    return outcome != DISPATCH_WAITS;
}

static void dispatch_dismiss(void *owner, const refusal *why) {
    if (why)
        client_expel(owner, NULL, why);
    else
        client_bye(owner, NULL, "shutdown");
}

static void dispatch_release(void *owner) {
    client *gone = owner;
    order_forget(gone);
    if (gone->room)
        admission_leave(gone, !room_is_closing(gone->room));
    questions_drop(gone);
    batch_session_end(gone);
    camber_sensors_destroy(gone->sensors);
    camber_buffer_free(&gone->extras);
    free(gone);
}

void dispatch_adopt(connection *link) {
    static const peer_handler handler = {dispatch_receive, dispatch_dismiss, dispatch_release};
    client *stranger = malloc(sizeof *stranger);
    net_peer *far_end = peer_open(link, &handler, stranger);
    if (!far_end) {
        free(stranger);
        return;
    }
    *stranger = (client){.peer = far_end, .service = service_of(link), .seat = CLIENT_NO_SEAT};
    list_init(&stranger->link);
    refusal why;
    if (!service_check_connection(link, &why))
        peer_dismiss(far_end, &why);
}
