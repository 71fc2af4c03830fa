#include "server/room/send/roster.h"

#include "server/message/put.h"
#include "server/room/class_choice.h"

void roster_write_identity(const char *name, const char *account, roster_reader told,
                           camber_buffer *out) {
    bool shown = told.sees_accounts || strcmp(account, told.account) == 0;
    put_text_or_null(out, "name", name);
    put_text_or_null(out, "account", shown ? account : "");
}

void roster_write_driver(const recording_driver *driver, roster_reader told, camber_buffer *out) {
    camber_put_text(out, "car", driver->car);
    roster_write_identity(driver->name ? driver->name : "", driver->account ? driver->account : "",
                          told, out);
    camber_put_bool(out, "bot", driver->bot);
}

void roster_write_players(const room *host, roster_reader told, camber_buffer *out) {
    int host_seat = room_host_seat(host);
    size_t players = camber_open_list(out, "players");
    for (uint32_t i = 0; i < host->plan.seats; i++) {
        const seat *each = &host->seats[i];
        if (each->holder == SEAT_FREE)
            continue;
        size_t player = camber_open_map(out, NULL);
        recording_driver driver = room_driver(host, i);
        roster_write_driver(&driver, told, out);
        camber_put_bool(out, "connected", each->holder != SEAT_AWAY);
        camber_put_bool(out, "ready", each->ready || each->holder == SEAT_BOT);
        if ((int)i == host_seat)
            camber_put_bool(out, "host", true);
        if (class_choice_of(host, i)[0])
            camber_put_text(out, "class", class_choice_of(host, i));
        camber_put(out, "data", camber_get(camber_value_in(&each->profile), "data"));
        camber_close(out, player);
    }
    camber_close(out, players);
}

void roster_write_spectators(const room *host, roster_reader told, camber_buffer *out) {
    size_t spectators = camber_open_list(out, "spectators"), count = 0;
    LIST_EACH (client, member, &host->clients) {
        if (member->role == ROLE_DRIVER || !peer_is_open(member->peer) ||
            count++ >= ROSTER_MAX_SPECTATORS)
            continue;
        size_t map = camber_open_map(out, NULL);
        camber_put_number(out, "client", member->number);
        roster_write_identity(member->who.name, member->who.account, told, out);
        camber_put_text(out, "role", role_names[member->role]);
        camber_close(out, map);
    }
    camber_close(out, spectators);
}
