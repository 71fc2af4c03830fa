#include "server/playback/playback_cursor.h"

static void screen_jump(screen *self) {
    room *host = self->room;
    camber_world *old = host->world;
    host->world = self->reel.opening;
    self->reel.opening = NULL;
    stream_source_open(host->source, host->world, self->reel.frame.inputs);
    world_cache_outdate(&host->cache);
    camber_listener streams = stream_source_listener(host->source);
    camber_event event;
    for (size_t at = 0; event_log_next(&self->reel.events, &at, &event);)
        streams.hear(streams.context, &event);
    LIST_EACH (client, member, &host->clients)
        member->needs_welcome |= self->reel.restaged;
    self->news = true;
    room_relist(host); /* before the scene that was listed can go */
    camber_world_destroy(old);
}

static void screen_seat_cast(room *host, const catalog_seat *cast) {
    for (uint32_t i = 0; i < host->plan.seats; i++) {
        const char *name = cast[i].driver;
        seat given = {.holder = cast[i].bot ? SEAT_BOT : SEAT_RECORDED}, *old = &host->seats[i];
        size_t length = text_valid_prefix(name, strnlen(name, sizeof given.who.name - 1));
        memcpy(given.who.name, name, length);
        text_make_printable(given.who.name); /* the file may come from anywhere */
        if (!cast[i].held)
            given.holder = SEAT_FREE;
        host->roster += given.holder != old->holder || strcmp(given.who.name, old->who.name) != 0;
        *old = given;
    }
    room_relist(host);
}

void screen_change_reel(screen *self) {
    projector *source = self->room->plan.projector;
    reel_free(&self->reel);
    self->reel = source->reel;
    source->reel = (reel){0};
    if (self->reel.opening)
        screen_jump(self);
    if (self->reel.cast.size)
        screen_seat_cast(self->room, (const catalog_seat *)(void *)self->reel.cast.data);
    if (self->reel.trouble.status) {
        self->trouble = self->reel.trouble;
        self->news = true;
    }
    self->next_read = !self->reel.last;
    if (self->next_read)
        projector_read_on(source);
}

static size_t screen_unplayed_bytes(const screen *self) {
    return self->reel.frames.size - self->reel.played;
}

bool screen_has_next_reel(const screen *self) {
    return self->next_read && !self->room->plan.projector->busy;
}

bool screen_settle(screen *self) {
    while (!screen_unplayed_bytes(self) && screen_has_next_reel(self) &&
           !self->room->plan.projector->reel.opening)
        screen_change_reel(self);
    return self->reel.last;
}

/* Memory has run out, so the run ends here until the next seek. */
static void screen_give_up(screen *self) {
    reel_free(&self->reel);
    self->reel.last = self->news = true;
    self->next_read = false;
}

bool screen_play_frame(screen *self) {
    room *host = self->room;
    reel *film = &self->reel;
    if (!screen_unplayed_bytes(self))
        return false;
    size_t size =
        camber_frame_decode(&film->frame, host->plan.seats, film->frames.data + film->played,
                            screen_unplayed_bytes(self), &self->trouble);
    if (!size) {
        screen_give_up(self);
        return true;
    }
    film->played += size;
    camber_listener streams = stream_source_listener(host->source);
    room_advance(host, &film->frame, &streams);
    LIST_EACH (client, member, &host->clients)
        member->behind = true;
    if (host->listing.status.phase != room_phase_name(host)) {
        host->roster++;
        room_relist(host);
    }
    return true;
}
