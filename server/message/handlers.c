#include "server/message/handlers.h"

#include "core/command/button_names.h"
#include "core/command/input.h"
#include "server/access/access.h"
#include "server/message/follow.h"
#include "server/message/inspection.h"
#include "server/message/join.h"
#include "server/message/mark_requests.h"
#include "server/message/rename.h"
#include "server/room/admission.h"
#include "server/room/lockstep/lockstep.h"

bool handlers_take_input(client *driver, compact_input input, uint32_t ticks, refusal *why) {
    room *host = driver->room;
    seat *own = &host->seats[driver->seat];
    uint16_t sent = input.axes.buttons;
    if (own->stale_buttons && loop_now_ms(host->loop) < own->stale_until_ms)
        input.axes.buttons &= (uint16_t)~own->stale_buttons;
    uint16_t held = input.axes.buttons;
    if (held && held > button_names_mask(room_buttons(host)))
        return refuse(why, REFUSAL_INVALID,
                      "input.buttons: must be at most %u, since the room has %zu buttons, got %u",
                      button_names_mask(room_buttons(host)), camber_count(room_buttons(host)),
                      held);
    if (!host->plan.clock->input(driver, input, ticks, why))
        return false;
    button_tally_note(&own->buttons_received, sent);
    metrics_add(&host->loop->metrics, METRIC_INPUTS, 1);
    return true;
}

typedef struct input_request {
    int64_t tick, ticks;
} input_request;

static const field input_rows[] = {REQUEST_TICK(input_request, tick, "tick"),
                                   FIELD(INTEGER, input_request, ticks, "ticks", .preset = 1,
                                         .min = 1, .max = LOCKSTEP_MAX_TICKS)};

static bool handlers_input(client *driver, camber_value message, refusal *why) {
    static const field_table table = REQUEST_TABLE(input_request, input_rows);
    reader at = {.error = &why->error, .rules = room_rules(driver->room)};
    input_request asked;
    camber_input axes;
    driver->room->seats[driver->seat].stale_buttons = 0; /* names are never stale */
    return input_read(&at, message, NULL, driver->room->world, &axes) &&
           request_read(&table, message, &asked, why) &&
           handlers_take_input(driver, (compact_input){(uint64_t)asked.tick, axes},
                               (uint32_t)asked.ticks, why);
}

/* Whoever may ask questions outside a room may keep a connection for them. */
static bool handlers_stay(client *sender, camber_value message, refusal *why) {
    camber_value stay = camber_get(message, "stay"), token = camber_get(message, "token");
    token_claims claims;
    if (!request_check_kind("stay", stay, CAMBER_BOOL, why) ||
        !request_check_kind("token", token, CAMBER_TEXT, why))
        return false;
    if (!camber_bool(stay))
        return true;
    if (!access_claims(&sender->service->settings, camber_text(token), &claims, why))
        return false;
    peer_expect(sender->peer);
    return true;
}

static bool handlers_ping(client *sender, camber_value message, refusal *why) {
    const room *host = sender->room;
    if (!host && !sender->batch && !handlers_stay(sender, message, why))
        return false;
    if (sender->seat != CLIENT_NO_SEAT && host && host->plan.clock->pinged &&
        !host->plan.clock->pinged(sender, message, why))
        return false;
    camber_buffer *out = client_message(sender, "pong", &sender->asked);
    camber_put_number(out, "tick", host ? (double)room_tick(host) : 0);
    camber_put_number(out, "phase",
                      host && host->plan.clock->phase ? host->plan.clock->phase(host) : 0);
    client_send(sender);
    return true;
}

static bool handlers_leave(client *sender, camber_value message, refusal *why) {
    (void)message, (void)why;
    if (sender->marks.unanswered) { /* The seat is free at once, but `bye` is the last word. */
        if (sender->seat != CLIENT_NO_SEAT)
            room_vacate(sender->room, (uint32_t)sender->seat);
        sender->marks.leaves = true;
        sender->marks.leave_id = sender->asked;
        return true;
    }
    client_bye(sender, &sender->asked, "left");
    if (sender->room)
        admission_leave(sender, false);
    return true;
}

const client_request handlers_requests[] = {{"input", NEEDS_SEAT, handlers_input},
                                            {"ping", NEEDS_NO_TURN, handlers_ping},
                                            {"join", 0, join_handle},
                                            {"leave", NEEDS_NO_TURN, handlers_leave},
                                            {"mark", NEEDS_ROOM, mark_requests_mark},
                                            {"note", NEEDS_ROOM, mark_requests_note},
                                            {"desync", NEEDS_ROOM, mark_requests_desync},
                                            {"follow", NEEDS_ROOM, follow_handle},
                                            {"inspect", NEEDS_ROOM, inspection_handle},
                                            {"rename", NEEDS_SEAT, rename_handle},
                                            {0}};
