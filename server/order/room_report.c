#include "server/order/room_report.h"

#include "server/message/put.h"
#include "server/room/match_tag.h"
#include "server/room/realtime/realtime.h"

/* The listing needs no lock here, since only this thread changes it. */
bool room_report_send(room_order *asked) {
    room *host = asked->room;
    const listing_status *status = &host->listing.status;
    camber_buffer *out = &asked->reply;
    camber_put_text(out, "room", host->plan.name);
    put_text_or_null(out, "run", status->run);
    camber_put_text(out, "scene", status->scene_name);
    camber_put_number(out, "seed", (double)status->seed);
    if (status->board.text[0])
        camber_put_text(out, "board", status->board.text);
    camber_put_number(out, "seats", host->plan.seats);
    if (asked->sees_accounts) /* A room's maker may be a player. */
        match_tag_write(&host->plan.tag, out);
    if (host->plan.clock == &realtime_clock)
        lobby_write(realtime_lobby(host), host, out);
    roster_write_players(host, order_reader(asked), out);
    roster_write_spectators(host, order_reader(asked), out);
    return order_done_at(asked, room_tick(host));
}
