#include "server/order/orders.h"

#include "server/order/chat.h"
#include "server/order/commands.h"
#include "server/order/kick.h"
#include "server/order/room_change.h"
#include "server/order/room_report.h"
#include "server/room/realtime/realtime.h"

static bool orders_roster(room_order *self, camber_value request, refusal *why) {
    (void)request, (void)why;
    return room_report_send(self);
}

static bool orders_start(room_order *self, camber_value request, refusal *why) {
    (void)request;
    room *target = self->room;
    bool is_host = self->sender && self->sender->seat != CLIENT_NO_SEAT &&
                   self->sender->seat == room_host_seat(target);
    if (!is_host && !self->directs)
        return refuse(why, REFUSAL_FORBIDDEN, "start: is for the room's host, maker and directors");
    if (!lobby_ask_start(realtime_lobby(target), target, self->directs, why))
        return false;
    return order_done_at(self, room_tick(target));
}

/* Its clients are released on the loop's next turn, and it closes behind the last. */
static bool orders_close(room_order *self, camber_value request, refusal *why) {
    (void)request;
    room *target = self->room;
    if (target->plan.permanent)
        return refuse(why, REFUSAL_NOT_NOW, "close: room \"%s\" never closes", target->plan.name);
    target->closed = true;
    directory_withdraw(&target->service->rooms, &target->listing);
    room_end_race(target, SCOREBOARD_STOPPED);
    order_done_at(self, room_tick(target));
    LIST_EACH (client, member, &target->clients)
        client_bye(member, NULL, "closed");
    return true;
}

const order_kind orders_kinds[] = {
    {"roster", "roster", ORDER_ONLY_READS, orders_roster},
    {"configure", "roster", ORDER_FOR_REALTIME, room_change_configure},
    {"next", "roster", ORDER_FOR_REALTIME, room_change_next},
    {"start", "ok", ORDER_FOR_REALTIME | ORDER_FOR_ANYONE, orders_start},
    {"say", "ok", ORDER_FOR_REALTIME | ORDER_FOR_ANYONE, chat_say},
    {"command", "ok", 0, commands_obey},
    {"kick", "ok", 0, kick_obey},
    {"close", "ok", 0, orders_close},
    {0}};

const order_kind *orders_find(const char *type) {
    for (const order_kind *kind = orders_kinds; kind->type; kind++)
        if (strcmp(kind->type, type) == 0)
            return kind;
    return NULL;
}
