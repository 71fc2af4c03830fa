#include "server/room/directory.h"

#include "server/message/put.h"

#include <xxhash.h>

bool directory_open(directory *rooms, camber_error *error) {
    list_init(&rooms->listings);
    list_init(&rooms->lingering);
    list_init(&rooms->vacant);
    return uv_mutex_init(&rooms->lock) == 0 || error_no_memory(error);
}

void directory_close(directory *rooms) {
    uv_mutex_destroy(&rooms->lock);
}

/* The pointer to the room of this name, or the NULL where it would go. */
static listing **directory_place(directory *rooms, const char *name) {
    listing **place = &rooms->buckets[XXH3_64bits(name, strlen(name)) % DIRECTORY_BUCKETS];
    while (*place && strcmp((*place)->name, name) != 0)
        place = &(*place)->next_in_bucket;
    return place;
}

static void directory_file(directory *rooms, listing *entry) {
    if (entry->named && entry->lingers)
        return;
    if (entry->named && entry->status.vacancies)
        list_append(&rooms->vacant, &entry->spare);
    else if (entry->named)
        list_remove(&entry->spare);
}

static void directory_unname(directory *rooms, listing *entry) {
    if (!entry->named)
        return;
    list_remove(&entry->link);
    list_remove(&entry->spare);
    *directory_place(rooms, entry->name) = entry->next_in_bucket;
    entry->named = false;
    rooms->named--;
}

static void directory_wake(directory *rooms, listing *entry) {
    entry->reservations++;
    entry->lingers = false;
    directory_file(rooms, entry);
}

void directory_add(directory *rooms, listing *entry) {
    list_init(&entry->link);
    list_init(&entry->spare);
    uv_mutex_lock(&rooms->lock);
    list_append(&rooms->listings, &entry->link);
    *directory_place(rooms, entry->name) = entry;
    entry->named = true;
    entry->number = rooms->added++;
    directory_file(rooms, entry);
    rooms->named++;
    rooms->count++;
    uv_mutex_unlock(&rooms->lock);
}

bool directory_free_name(directory *rooms, const char *name) {
    uv_mutex_lock(&rooms->lock);
    listing *entry = *directory_place(rooms, name);
    bool vacant = !entry || entry->lingers;
    if (entry && vacant)
        directory_unname(rooms, entry);
    uv_mutex_unlock(&rooms->lock);
    return vacant;
}

bool directory_make_space(directory *rooms, uint32_t most) {
    uv_mutex_lock(&rooms->lock);
    if (rooms->named >= most && !list_empty(&rooms->lingering))
        directory_unname(rooms, OWNER_OF(rooms->lingering.next, listing, spare));
    bool has_space = rooms->named < most;
    uv_mutex_unlock(&rooms->lock);
    return has_space;
}

bool directory_lingers(directory *rooms, const char *name) {
    uv_mutex_lock(&rooms->lock);
    const listing *entry = *directory_place(rooms, name);
    bool lingers = entry && entry->lingers;
    uv_mutex_unlock(&rooms->lock);
    return lingers;
}

listing *directory_reserve(directory *rooms, const char *name) {
    uv_mutex_lock(&rooms->lock);
    listing *entry = *directory_place(rooms, name);
    if (entry)
        directory_wake(rooms, entry);
    uv_mutex_unlock(&rooms->lock);
    return entry;
}

void directory_hold(directory *rooms, listing *entry) {
    uv_mutex_lock(&rooms->lock);
    directory_wake(rooms, entry);
    uv_mutex_unlock(&rooms->lock);
}

void directory_unreserve(directory *rooms, listing *entry) {
    uv_mutex_lock(&rooms->lock);
    entry->reservations--;
    uv_mutex_unlock(&rooms->lock);
}

void directory_update(directory *rooms, listing *entry, const listing_status *status) {
    uv_mutex_lock(&rooms->lock);
    entry->status = *status;
    directory_file(rooms, entry);
    uv_mutex_unlock(&rooms->lock);
}

bool directory_linger(directory *rooms, listing *entry) {
    uv_mutex_lock(&rooms->lock);
    bool named = entry->named;
    if (named && !entry->lingers && !entry->reservations) {
        entry->lingers = true;
        list_append(&rooms->lingering, &entry->spare);
    }
    uv_mutex_unlock(&rooms->lock);
    return named;
}

void directory_withdraw(directory *rooms, listing *entry) {
    uv_mutex_lock(&rooms->lock);
    directory_unname(rooms, entry);
    uv_mutex_unlock(&rooms->lock);
}

bool directory_retire(directory *rooms, listing *entry) {
    uv_mutex_lock(&rooms->lock);
    bool unwanted = entry->reservations == 0;
    if (unwanted) {
        directory_unname(rooms, entry);
        rooms->count--;
    }
    uv_mutex_unlock(&rooms->lock);
    return unwanted;
}

/* ---- Queues ---- */

void directory_queue_of(directory *rooms, const char *name, field_text queue) {
    uv_mutex_lock(&rooms->lock);
    const listing *entry = *directory_place(rooms, name);
    text_append(queue, entry ? entry->queue : "");
    uv_mutex_unlock(&rooms->lock);
}

static uint32_t directory_expected(const listing *entry) {
    return entry->promises - entry->status.promises_kept;
}

static uint32_t directory_crowd(const listing *entry) {
    return entry->status.drivers + directory_expected(entry);
}

static bool directory_is_better(const listing *entry, const listing *than) {
    return directory_crowd(entry) != directory_crowd(than)
               ? directory_crowd(entry) > directory_crowd(than)
               : entry->number < than->number;
}

static listing *directory_best_room(directory *rooms, const char *queue, const char *shunned,
                                    uint32_t seats) {
    listing *best = NULL;
    for (list *at = rooms->vacant.next; at != &rooms->vacant; at = at->next) {
        listing *each = OWNER_OF(at, listing, spare);
        if (directory_crowd(each) && each->status.vacancies >= directory_expected(each) + seats &&
            strcmp(each->queue, queue) == 0 && strcmp(each->name, shunned) != 0 &&
            (!best || directory_is_better(each, best)))
            best = each;
    }
    return best;
}

listing *directory_promise_seat(directory *rooms, const char *queue, const char *shunned) {
    uv_mutex_lock(&rooms->lock);
    listing *best = directory_best_room(rooms, queue, shunned, 1);
    if (best) {
        best->reservations++;
        best->promises++;
    }
    uv_mutex_unlock(&rooms->lock);
    return best;
}

bool directory_has_better_room(directory *rooms, const listing *entry, const char *shunned) {
    uv_mutex_lock(&rooms->lock);
    const listing *best = directory_best_room(rooms, entry->queue, shunned, entry->status.drivers);
    bool found = best && !directory_expected(entry) && directory_is_better(best, entry);
    uv_mutex_unlock(&rooms->lock);
    return found;
}

uint32_t directory_count_waiting(directory *rooms, const char *queue) {
    uint32_t count = 0;
    uv_mutex_lock(&rooms->lock);
    for (list *at = rooms->vacant.next; at != &rooms->vacant; at = at->next) {
        const listing *each = OWNER_OF(at, listing, spare);
        count += strcmp(each->queue, queue) == 0 ? each->status.drivers : 0;
    }
    uv_mutex_unlock(&rooms->lock);
    return count;
}

/* ---- Reading ---- */

uint32_t directory_count_racing(directory *rooms) {
    uint32_t count = 0;
    uv_mutex_lock(&rooms->lock);
    LIST_EACH (listing, entry, &rooms->listings)
        count += entry->status.racing;
    uv_mutex_unlock(&rooms->lock);
    return count;
}

camber_scene *directory_scene(directory *rooms, directory_view view, const char *name) {
    uv_mutex_lock(&rooms->lock);
    listing *entry = *directory_place(rooms, name);
    bool shown = entry && view.shows(entry, view.reader);
    camber_scene *scene = shown ? camber_scene_retain(entry->status.scene) : NULL;
    uv_mutex_unlock(&rooms->lock);
    return scene;
}

void directory_write_one(const listing *entry, camber_buffer *out) {
    const listing_status *status = &entry->status;
    size_t map = camber_open_map(out, NULL);
    camber_put_text(out, "room", entry->name);
    if (entry->queue[0])
        camber_put_text(out, "match", entry->queue);
    put_text_or_null(out, "run", status->run);
    camber_put_text(out, "scene", status->scene_name);
    camber_put_number(out, "seed", (double)status->seed);
    if (status->board.text[0])
        camber_put_text(out, "board", status->board.text);
    camber_put_text(out, "clock", entry->clock);
    camber_put_text(out, "phase", status->phase);
    camber_put_number(out, "tick", (double)entry->tick);
    camber_put_number(out, "tickRate", camber_scene_about(status->scene).tick_rate);
    camber_put_number(out, "seats", entry->seats);
    camber_put_number(out, "bots", status->bots);
    camber_put_number(out, "drivers", status->drivers);
    camber_put_number(out, "spectators", status->spectators);
    camber_close(out, map);
}

uint32_t directory_write(directory *rooms, directory_view view, const char *name,
                         camber_buffer *out) {
    uint32_t count = 0;
    uv_mutex_lock(&rooms->lock);
    LIST_EACH (listing, entry, &rooms->listings)
        if ((!name || strcmp(entry->name, name) == 0) && view.shows(entry, view.reader)) {
            directory_write_one(entry, out);
            count++;
        }
    uv_mutex_unlock(&rooms->lock);
    return count;
}
