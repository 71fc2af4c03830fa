#include "proto/stream/delta.h"

#include <stdlib.h>

#include "core/road/slab_stamp.h"
#include "proto/pack/pack.h"

struct delta_feed {
    delta_feed *next;
    size_t clients;
    double rate;
    int seat;
    ledger ledger;
    uint64_t step; /* how many it has taken */
    uint64_t beat; /* in which it took the last */
    camber_buffer edits;
    ledger_journal journal; /* of those, in a crowd */
    uint64_t stamp;         /* of its slabs, at the last step */
    bool resting;           /* that step changed none of them */
};

void delta_room_free(delta_room *room) {
    snapshot_tables_free(&room->now);
    ledger_free(&room->lone);
    camber_buffer_free(&room->scratch);
    camber_buffer_free(&room->own);
}

void delta_room_stepped(delta_room *room) {
    room->taken = false;
}

void delta_room_reopen(delta_room *room) {
    room->taken = room->crowded = false;
    for (delta_feed *feed = room->feeds; feed; feed = feed->next) {
        ledger_clear(&feed->ledger);
        feed->step = 0;
    }
}

static void delta_feed_release(delta_room *room, delta_feed *feed) {
    if (!feed || --feed->clients > 0)
        return;
    delta_feed **link = &room->feeds;
    while (*link != feed)
        link = &(*link)->next;
    *link = feed->next;
    ledger_free(&feed->ledger);
    camber_buffer_free(&feed->edits);
    ledger_journal_free(&feed->journal);
    free(feed);
}

static bool delta_feed_serves(const delta_feed *feed, ledger_part part, double rate, int seat) {
    return feed->ledger.part == part && feed->rate == rate && feed->seat == seat;
}

static delta_feed *delta_feed_acquire(delta_room *room, ledger_part part, double rate, int seat) {
    delta_feed *feed = room->feeds;
    while (feed && !delta_feed_serves(feed, part, rate, seat))
        feed = feed->next;
    if (!feed) {
        feed = malloc(sizeof *feed);
        if (!feed)
            return NULL;
        *feed = (delta_feed){.next = room->feeds, .rate = rate, .seat = seat, .ledger.part = part};
        room->feeds = feed;
    }
    feed->clients++;
    return feed;
}

void delta_client_forget(delta_client *client) {
    for (ledger_part part = 0; part < LEDGER_PARTS; part++)
        client->steps[part] = 0;
}

void delta_client_leave(delta_room *room, delta_client *client) {
    for (ledger_part part = 0; part < LEDGER_PARTS; part++)
        delta_feed_release(room, client->feeds[part]);
    ledger_window_free(&client->window);
    *client = (delta_client){0};
}

static bool delta_feed_passed(const delta_feed *feed, uint64_t tick, uint64_t beat) {
    return feed->step > 0 && feed->beat == beat && feed->ledger.tick != tick;
}

bool delta_client_missed(const delta_client *client, uint64_t tick, uint64_t beat) {
    return client->feeds[LEDGER_WORLD] &&
           delta_feed_passed(client->feeds[LEDGER_WORLD], tick, beat);
}

static bool delta_room_take(delta_room *room, const camber_world *world) {
    if (room->taken)
        return true;
    room->taken = snapshot_tables_take(&room->now, world);
    size_t entities = 0;
    for (snapshot_table table = 0; snapshot_table_holds_entities(table); table++)
        entities += snapshot_tables_count(&room->now, table);
    room->crowded |= entities > DELTA_CROWD_ENTITIES ||
                     snapshot_tables_count(&room->now, TABLE_CARS) > DELTA_CROWD_CARS;
    return room->taken;
}

static const camber_entity *delta_room_car(const delta_room *room, int seat) {
    for (size_t i = 0; seat >= 0 && i < snapshot_tables_count(&room->now, TABLE_CARS); i++) {
        const camber_entity *car = snapshot_tables_at(&room->now, TABLE_CARS, i);
        if (car->seat == seat)
            return car;
    }
    return NULL;
}

static bool delta_room_advance(delta_room *room, const camber_world *world, int seat, ledger *book,
                               ledger_journal *journal, camber_buffer *edits) {
    camber_buffer_clear(edits);
    if (book->part == LEDGER_SLABS && !snapshot_tables_take_slabs(&room->now, world, seat))
        return false;
    return ledger_advance(book, &room->now, journal, &room->scratch, edits);
}

/* Each driver has slabs of its own, so they would be most of the work. But they seldom move. */
static bool delta_feed_step(delta_room *room, delta_feed *feed, const camber_world *world) {
    if (feed->ledger.part == LEDGER_SLABS) {
        uint64_t stamp = slab_stamp(world, feed->seat);
        bool rested = feed->resting;
        feed->resting = feed->step > 0 && stamp == feed->stamp;
        feed->stamp = stamp;
        if (rested && feed->resting) {
            camber_buffer_clear(&feed->edits);
            return ledger_rest(&feed->ledger, room->now.tick, &feed->edits);
        }
    }
    bool has_windows = feed->ledger.part == LEDGER_WORLD && room->crowded;
    return delta_room_advance(room, world, feed->seat, &feed->ledger,
                              has_windows ? &feed->journal : NULL, &feed->edits);
}

/* Brings a client from the feed's step `*held` to the present. Returns false for no memory. */
static bool delta_feed_reach(delta_room *room, delta_feed *feed, uint64_t *held,
                             const delta_request *request, ledger_step *step) {
    uint64_t tick = room->now.tick;
    if (feed->clients > 1 && *held != feed->step && delta_feed_passed(feed, tick, request->beat)) {
        /* To step the feed now would put the others out of step. */
        *held = 0;
        *step = (ledger_step){.book = &room->lone, .now = &room->now};
        ledger_clear(&room->lone);
        room->lone.part = feed->ledger.part;
        return delta_room_advance(room, request->world, feed->seat, &room->lone, NULL, &room->own);
    }
    if (feed->step == 0 || feed->ledger.tick != tick) {
        if (!delta_feed_step(room, feed, request->world))
            return false;
        feed->step++;
        feed->beat = request->beat;
    }
    bool in_step = *held > 0 && *held + 1 == feed->step;
    *held = feed->step;
    *step = (ledger_step){&feed->ledger, &room->now, &feed->edits, in_step ? &feed->journal : NULL};
    return true;
}

/* Returns NULL for no memory. */
static const camber_buffer *delta_client_edits(delta_room *room, delta_client *client,
                                               ledger_part part, const delta_request *request) {
    ledger_step step;
    if (!delta_feed_reach(room, client->feeds[part], &client->steps[part], request, &step))
        return NULL;
    bool windowed = part == LEDGER_WORLD && client->windowed;
    if (step.journal && !windowed)
        return step.edits;
    camber_buffer_clear(&room->own);
    if (!windowed)
        ledger_write_whole(step.book, &room->own);
    else if (!ledger_window_advance(&client->window, &step, delta_room_car(room, request->seat),
                                    &room->scratch, &room->own))
        return NULL;
    return room->own.failed ? NULL : &room->own;
}

bool delta_client_pack(delta_room *room, delta_client *client, const delta_request *request,
                       camber_buffer *out) {
    if (!delta_room_take(room, request->world))
        return false;
    bool windowed = room->crowded && request->seat != CAMBER_EVERY_SEAT;
    if (windowed != client->windowed)
        client->steps[LEDGER_WORLD] = 0;
    client->windowed = windowed;
    msgpack_packer packer = pack_into(out);
    for (ledger_part part = 0; part < LEDGER_PARTS; part++) {
        int seat = part == LEDGER_SLABS ? request->seat : CAMBER_EVERY_SEAT;
        delta_feed **feed = &client->feeds[part];
        if (!*feed || !delta_feed_serves(*feed, part, request->rate, seat)) {
            delta_feed_release(room, *feed);
            *feed = delta_feed_acquire(room, part, request->rate, seat);
            client->steps[part] = 0;
        }
        const camber_buffer *edits = *feed ? delta_client_edits(room, client, part, request) : NULL;
        if (!edits)
            return false;
        msgpack_pack_bin_with_body(&packer, edits->data, edits->size);
    }
    return true;
}
