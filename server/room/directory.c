#include "server/room/directory.h"

#include "server/message/put.h"

#include <xxhash.h>

bool directory_open(directory *rooms, camber_error *error) {
    list_init(&rooms->listings);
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

void directory_add(directory *rooms, listing *entry) {
    list_init(&entry->link);
    uv_mutex_lock(&rooms->lock);
    list_append(&rooms->listings, &entry->link);
    *directory_place(rooms, entry->name) = entry;
    rooms->count++;
    uv_mutex_unlock(&rooms->lock);
}

bool directory_has(directory *rooms, const char *name) {
    uv_mutex_lock(&rooms->lock);
    bool found = *directory_place(rooms, name) != NULL;
    uv_mutex_unlock(&rooms->lock);
    return found;
}

listing *directory_reserve(directory *rooms, const char *name) {
    uv_mutex_lock(&rooms->lock);
    listing *entry = *directory_place(rooms, name);
    if (entry)
        entry->reservations++;
    uv_mutex_unlock(&rooms->lock);
    return entry;
}

void directory_unreserve(directory *rooms, listing *entry) {
    uv_mutex_lock(&rooms->lock);
    entry->reservations--;
    uv_mutex_unlock(&rooms->lock);
}

void directory_update(directory *rooms, listing *entry, const listing_status *status) {
    uv_mutex_lock(&rooms->lock);
    entry->status = *status;
    uv_mutex_unlock(&rooms->lock);
}

bool directory_retire(directory *rooms, listing *entry) {
    uv_mutex_lock(&rooms->lock);
    bool unwanted = entry->reservations == 0;
    if (unwanted) {
        list_remove(&entry->link);
        *directory_place(rooms, entry->name) = entry->next_in_bucket;
        rooms->count--;
    }
    uv_mutex_unlock(&rooms->lock);
    return unwanted;
}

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
    put_text_or_null(out, "run", status->run);
    camber_put_text(out, "scene", entry->scene_name);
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
