#include "server/room/send/welcome.h"

#include "server/message/put.h"
#include "server/room/class_choice.h"
#include "server/room/send/roster.h"

#include <stdio.h>

static const char *welcome_car(const room *self, int index) {
    return index < 0 ? "" : camber_world_seat_id(self->world, (uint32_t)index);
}

static void welcome_write_seat(const client *member, camber_buffer *out) {
    const room *self = member->room;
    char resume[CLIENT_RESUME_DIGITS + 1 + sizeof(field_text)] = "";
    if (member->seat != CLIENT_NO_SEAT)
        snprintf(resume, sizeof resume, "%s.%s", self->seats[member->seat].resume, self->plan.name);
    put_text_or_null(out, "car", welcome_car(self, member->seat));
    put_number_or_null(out, "seat", member->seat != CLIENT_NO_SEAT, member->seat);
    put_text_or_null(out, "follow", welcome_car(self, member->stream.seat));
    put_text_or_null(out, "resume", resume);
}

static void welcome_write_buttons(const client *member, camber_buffer *out) {
    const room *self = member->room;
    size_t count = camber_count(room_buttons(self));
    if (count)
        camber_put(out, "buttons", room_buttons(self));
    if (count && member->seat != CLIENT_NO_SEAT)
        button_tally_write(&self->seats[member->seat].buttons_received, count, "buttonChanges",
                           out);
}

static void welcome_write_head(const client *member, camber_buffer *out) {
    const room *self = member->room;
    const camber_world *world = self->world;
    camber_put_number(out, "protocol", PROTOCOL_VERSION);
    camber_put_number(out, "rules", camber_world_rules(world));
    camber_put_text(out, "room", self->plan.name);
    put_text_or_null(out, "run", recording_id(self->recording));
    camber_put_text(out, "clock", self->plan.clock->name);
    camber_put_number(out, "seed", (double)camber_world_seed(world));
    camber_put_number(out, "seats", self->plan.seats);
    camber_put_number(out, "tick", (double)room_tick(self));
    camber_put_number(out, "tickRate", room_tick_rate(self));
    board_key board =
        member->seat == CLIENT_NO_SEAT ? self->board : room_board_of(self, (uint32_t)member->seat);
    if (board.text[0])
        camber_put_text(out, "board", board.text);
    camber_put_text(out, "role", role_names[member->role]);
    camber_put_text(out, "stream", stream_kind_names[member->stream.kind]);
    camber_put_number(out, "rate", member->stream.rate);
    welcome_write_seat(member, out);
    welcome_write_buttons(member, out);
    class_choice_offer(member, out);
    roster_write_players(self, roster_reader_of(member), out);
    if (member->wish.udp && self->plan.clock->pinged)
        peer_offer_datagrams(member->peer, out);
    if (self->plan.clock->greet)
        self->plan.clock->greet(self, out);
}

void welcome_pack(const client *member, camber_buffer *out) {
    camber_buffer message = {0};
    size_t map = camber_open_map(&message, NULL);
    camber_put_text(&message, "type", "welcome");
    if (member->owes)
        request_write_id(&member->owed, &message);
    welcome_write_head(member, &message);
    camber_put_null(&message, "scene");
    camber_close(&message, map);
    pack_write(camber_value_in(&message), out);
    out->failed |= message.failed;
    out->size -= !out->failed; /* the one byte of that nil */
    camber_buffer_free(&message);
}
