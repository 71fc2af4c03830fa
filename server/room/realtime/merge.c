#include "server/room/realtime/merge.h"

#include "server/room/admission.h"

/* One who came by the room's name has chosen it, and one who is away cannot be told. */
static bool merge_may_move(const client *driver) {
    return driver && driver->wish.search.begin && !driver->owes && !driver->order &&
           !driver->questions && !driver->marks.unanswered && peer_is_open(driver->peer);
}

static void merge_move(room *host, seat *place) {
    client *driver = place->driver;
    struct client_search *search = &driver->wish.search;
    memcpy(driver->wish.class_name, place->class_name, sizeof place->class_name);
    search->moved = true;
    search->ready = place->ready;
    search->buttons = place->buttons_received;
    search->tries = 0;
    admission_leave(driver, false);
    peer_hold(driver->peer);
    peer_move(driver->peer, host->service->front, search->begin);
}

void merge_tend(room *host) {
    directory *rooms = &host->service->rooms;
    uint32_t people = 0;
    if (!room_vacancies(host) || !host->scoreboard || host->changing || room_is_closing(host))
        return;
    for (const seat *each = host->seats; each < host->seats + host->plan.seats; each++)
        if (seat_is_a_persons(each) &&
            (++people >= real_max((double)host->plan.terms.min_drivers, 2) ||
             !merge_may_move(each->driver) ||
             !directory_has_better_room(rooms, &host->listing, each->driver->wish.search.shunned)))
            return;
    if (!people)
        return;
    directory_hold(rooms, &host->listing); /* lest it close under the loop */
    for (seat *each = host->seats; each < host->seats + host->plan.seats; each++)
        if (each->driver)
            merge_move(host, each);
    directory_unreserve(rooms, &host->listing);
}
