#include "server/order/chat.h"

#include "server/message/put.h"

typedef struct chat_request {
    camber_value text, to;
    field_text kind;
} chat_request;

static const field chat_rows[] = {FIELD(ANY, chat_request, text, "text", .required = true),
                                  FIELD(TEXT, chat_request, kind, "kind", .preset_text = "chat"),
                                  FIELD(ANY, chat_request, to, "to")};

typedef struct chat_line {
    char text[CHAT_TEXT_BYTES + 1];
    field_text kind;
    int to; /* a seat, or CLIENT_NO_SEAT for everyone */
} chat_line;

static bool chat_read(const room *host, camber_value request, chat_line *line, refusal *why) {
    static const field_table table = REQUEST_TABLE(chat_request, chat_rows);
    chat_request given;
    if (!request_read(&table, request, &given, why) ||
        !request_check_kind("text", given.text, CAMBER_TEXT, why) ||
        !request_check_kind("to", given.to, CAMBER_TEXT, why))
        return false;
    size_t length = strlen(camber_text(given.text));
    if (!length || length > CHAT_TEXT_BYTES)
        return refuse(why, REFUSAL_INVALID, "text: must have 1 to %d bytes, got %zu",
                      CHAT_TEXT_BYTES, length);
    text_append(line->text, camber_text(given.text));
    text_append(line->kind, given.kind);
    text_make_printable(line->text);
    text_make_printable(line->kind);
    line->to =
        given.to.at ? camber_world_seat_of(host->world, camber_text(given.to)) : CLIENT_NO_SEAT;
    return !given.to.at || (line->to >= 0 && host->seats[line->to].driver) ||
           refuse(why, REFUSAL_NOT_FOUND, "to: no connected driver has a car called \"%.64s\"",
                  camber_text(given.to));
}

/* The room's maker is a player like the rest here, and from outside a spectator. What is refused
 * does not count. */
static bool chat_allow(const room_order *asked, refusal *why) {
    room *host = asked->room;
    if (asked->is_director)
        return true;
    int index = asked->sender ? asked->sender->seat : CLIENT_NO_SEAT;
    if (host->plan.terms.chat == CHAT_OFF)
        return refuse(why, REFUSAL_FORBIDDEN, "say: chat is off in this room");
    if (host->plan.terms.chat == CHAT_DRIVERS && index == CLIENT_NO_SEAT)
        return refuse(why, REFUSAL_FORBIDDEN, "say: chat is for drivers in this room");
    meter *share = index == CLIENT_NO_SEAT ? &host->chatter : &host->seats[index].chatter;
    meter after = *share;
    if (!meter_count(&after, 1, CHAT_A_SECOND, loop_now_ms(host->loop)))
        return refuse(why, REFUSAL_QUOTA, "say: %s may send %d messages a second, and %d at once",
                      index == CLIENT_NO_SEAT ? "all spectators together" : "a driver",
                      CHAT_A_SECOND, CHAT_A_SECOND * METER_BURST_SECONDS);
    *share = after;
    return true;
}

static void chat_pack(const room_order *asked, const chat_line *line, bool with_account,
                      camber_buffer *packed) {
    const room *host = asked->room;
    const client *sender = asked->sender;
    bool seated = sender && sender->seat != CLIENT_NO_SEAT;
    role outsider = asked->is_director ? ROLE_DIRECTOR : ROLE_SPECTATOR;
    camber_buffer *out = &host->loop->reply;
    camber_buffer_clear(out);
    size_t map = camber_open_map(out, NULL);
    camber_put_text(out, "type", "said");
    camber_put_text(out, "kind", line->kind);
    camber_put_text(out, "text", line->text);
    camber_put_text(out, "role", role_names[sender ? sender->role : outsider]);
    put_number_or_null(out, "client", sender, sender ? sender->number : 0);
    put_text_or_null(out, "car",
                     seated ? camber_world_seat_id(host->world, (uint32_t)sender->seat) : "");
    roster_write_identity(sender ? sender->who.name : "", asked->account,
                          (roster_reader){"", with_account}, out);
    if (line->to != CLIENT_NO_SEAT)
        camber_put_text(out, "to", camber_world_seat_id(host->world, (uint32_t)line->to));
    camber_close(out, map);
    pack_write(camber_value_in(out), packed);
    packed->failed |= out->failed;
}

static void chat_deliver(client *member, const camber_buffer *packed) {
    member->unread_chat = peer_is_congested(member->peer) ? member->unread_chat + packed->size : 0;
    if (member->subscriber && member->unread_chat <= CHAT_UNREAD_BYTES)
        client_send_packed(member, packed);
}

bool chat_say(room_order *asked, camber_value request, refusal *why) {
    room *host = asked->room;
    chat_line line = {0};
    if (!chat_read(host, request, &line, why) || !chat_allow(asked, why))
        return false;
    camber_buffer packed[2] = {0};
    chat_pack(asked, &line, false, &packed[false]);
    chat_pack(asked, &line, true, &packed[true]);
    bool whole = !packed[false].failed && !packed[true].failed;
    LIST_EACH (client, member, &host->clients) {
        bool is_own = strcmp(member->who.account, asked->account) == 0;
        if (whole &&
            (line.to == CLIENT_NO_SEAT || member->seat == line.to || member == asked->sender))
            chat_deliver(member, &packed[is_own || client_sees_accounts(member)]);
    }
    camber_buffer_free(&packed[false]);
    camber_buffer_free(&packed[true]);
    return whole ? order_done_at(asked, room_tick(host)) : error_no_memory(&why->error);
}
