#include "server/room/realtime/lobby_news.h"

#include "server/room/send/roster.h"

void lobby_news_begin(lobby_news *self) {
    for (size_t i = 0; i < COUNT_OF(self->packed); i++)
        camber_buffer_clear(&self->packed[i]);
    self->overspent -=
        self->overspent < LOBBY_NEWS_BYTES_A_TICK ? self->overspent : LOBBY_NEWS_BYTES_A_TICK;
    self->rests = self->overspent > 0;
}

static uint32_t lobby_news_edition(const client *member) {
    return member->room->roster + (member->role == ROLE_DIRECTOR ? member->room->audience : 0);
}

bool lobby_news_is_due(const lobby_news *self, const client *member) {
    return member->lobby_seen != lobby_news_edition(member) && !self->rests;
}

void lobby_news_skip(client *member) {
    member->lobby_seen = member->room->roster;
}

static void lobby_news_write(const lobby *hall, const client *member, camber_buffer *out) {
    camber_buffer_clear(out);
    size_t map = camber_open_map(out, NULL);
    camber_put_text(out, "type", "lobby");
    lobby_write(hall, member->room, out);
    roster_write_players(member->room, roster_reader_of(member), out);
    if (member->role == ROLE_DIRECTOR)
        roster_write_spectators(member->room, roster_reader_of(member), out);
    camber_close(out, map);
}

static bool lobby_news_is_personal(const client *member) {
    const room *host = member->room;
    if (client_sees_accounts(member))
        return member->role == ROLE_DIRECTOR;
    for (uint32_t i = 0; member->who.account[0] && i < host->plan.seats; i++)
        if (strcmp(host->seats[i].who.account, member->who.account) == 0)
            return true;
    return false;
}

void lobby_news_send(lobby_news *self, const lobby *hall, client *member) {
    if (!lobby_news_is_due(self, member))
        return;
    bool personal = lobby_news_is_personal(member);
    camber_buffer *packed = &self->packed[client_sees_accounts(member)];
    if (personal || !packed->size) {
        camber_buffer *message = &member->room->loop->reply;
        lobby_news_write(hall, member, message);
        camber_buffer_clear(packed);
        pack_write(camber_value_in(message), packed);
        packed->failed |= message->failed;
    }
    client_send_packed(member, packed);
    self->overspent += packed->size;
    if (personal)
        camber_buffer_clear(packed);
    member->lobby_seen = lobby_news_edition(member);
}

void lobby_news_free(lobby_news *self) {
    for (size_t i = 0; i < COUNT_OF(self->packed); i++)
        camber_buffer_free(&self->packed[i]);
}
