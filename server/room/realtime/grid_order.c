#include "server/room/realtime/grid_order.h"

static void grid_order_add(grid_order *order, int index) {
    for (uint32_t i = 0; i < order->count; i++)
        if ((int)order->from[i] == index)
            return;
    if (index >= 0)
        order->from[order->count++] = (uint32_t)index;
}

static int grid_order_held(const room *host, const char *car) {
    int index = camber_world_seat_of(host->world, car);
    return index >= 0 && host->seats[index].holder != SEAT_FREE ? index : -1;
}

/* A name counts last, and only for those with no account, since anyone may pick any. */
static int grid_order_find(const room *host, const char *wanted) {
    int by_name = -1;
    for (uint32_t i = 0; i < host->plan.seats; i++) {
        const client_identity *who = &host->seats[i].who;
        if (strcmp(who->account, wanted) == 0)
            return (int)i;
        if (by_name < 0 && !who->account[0] && strcmp(who->name, wanted) == 0)
            by_name = (int)i;
    }
    int by_car = grid_order_held(host, wanted);
    return by_car >= 0 ? by_car : by_name;
}

static bool grid_order_of_list(const room *host, const reader *at, camber_value drivers,
                               grid_order *order) {
    if (camber_count(drivers) > 2 * (size_t)CAMBER_MAX_SEATS)
        return reader_fail(at, "may name %d drivers", 2 * CAMBER_MAX_SEATS);
    CAMBER_EACH (item, drivers) {
        reader inner = reader_item(at, &item);
        if (!camber_text(item.value)[0])
            return reader_expected(&inner, "an account, a car's id or a bot's name", item.value);
        grid_order_add(order, grid_order_find(host, camber_text(item.value)));
    }
    return true;
}

/* The seat of whoever has this result, or -1 if they have left. */
static int grid_order_seat_of_row(const room *host, const scoreboard_row *row) {
    if (row->driver.account[0])
        return grid_order_find(host, row->driver.account);
    int index = row->ending < SCOREBOARD_LEFT ? grid_order_held(host, row->car) : -1;
    return index >= 0 && !host->seats[index].past.finished ? index : -1;
}

static bool grid_order_of_results(const room *host, bool reversed, grid_order *order,
                                  refusal *why) {
    if (scoreboard_outcome_of(host->scoreboard) <= SCOREBOARD_RACING)
        return refuse(why, REFUSAL_NOT_NOW, "grid: this race has no results to go by");
    const scoreboard_row *row;
    for (uint32_t position = 1; (row = scoreboard_placed(host->scoreboard, position)); position++)
        grid_order_add(order, grid_order_seat_of_row(host, row));
    for (uint32_t i = 0; reversed && i < order->count / 2; i++) {
        uint32_t front = order->from[i];
        order->from[i] = order->from[order->count - 1 - i];
        order->from[order->count - 1 - i] = front;
    }
    return true;
}

bool grid_order_read(const room *host, camber_value grid, grid_order *order, refusal *why) {
    static const char *const words[] = {"results", "reversed", NULL};
    reader root = {.error = &why->error}, at = reader_key(&root, "grid");
    int word = field_choice(words, camber_text(grid));
    order->count = 0;
    if (grid.at && word < 0 && camber_kind_of(grid) != CAMBER_LIST)
        return reader_expected(&at, "\"results\", \"reversed\" or a list of drivers", grid);
    if (word < 0 ? !grid_order_of_list(host, &at, grid, order)
                 : !grid_order_of_results(host, word == 1, order, why))
        return false;
    for (uint32_t i = 0; grid.at && i < host->plan.seats; i++)
        if (host->seats[i].holder != SEAT_FREE)
            grid_order_add(order, (int)i);
    for (uint32_t i = 0; i < host->plan.seats; i++)
        grid_order_add(order, (int)i);
    return true;
}

void grid_order_apply(room *host, const grid_order *order) {
    int to[CAMBER_MAX_SEATS];
    for (uint32_t i = 0; i < order->count; i++)
        to[order->from[i]] = (int)i;
    LIST_EACH (client, member, &host->clients) {
        if (member->seat != CLIENT_NO_SEAT)
            member->seat = to[member->seat];
        if (member->stream.seat >= 0)
            member->stream.seat = to[member->stream.seat];
        if (member->subscriber)
            stream_follow(member->subscriber, member->stream.seat);
    }
    for (uint32_t i = 0; i < order->count; i++)
        while (to[i] != (int)i) {
            int place = to[i];
            seat moved = host->seats[place];
            host->seats[place] = host->seats[i];
            host->seats[i] = moved;
            to[i] = to[place];
            to[place] = place;
        }
}
