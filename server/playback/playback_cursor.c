#include "server/playback/playback_cursor.h"

static void playback_cursor_jump(playback_cursor *self) {
    room *host = self->room;
    camber_world *old = host->world;
    host->world = self->block.opening;
    self->block.opening = NULL;
    stream_source_open(host->source, host->world, self->block.frame.inputs);
    room_outdate_scene(host);
    camber_listener streams = stream_source_listener(host->source);
    camber_event event;
    for (size_t at = 0; event_log_next(&self->block.events, &at, &event);)
        streams.hear(streams.context, &event);
    LIST_EACH (client, member, &host->clients)
        member->needs_welcome |= self->block.new_scene;
    self->news = true;
    room_relist(host); /* before the scene that was listed can go */
    camber_world_destroy(old);
}

static void playback_cursor_seat(room *host, const catalog_seat *seating) {
    for (uint32_t i = 0; i < host->plan.seats; i++) {
        const char *name = seating[i].driver;
        seat given = {.holder = seating[i].bot ? SEAT_BOT : SEAT_RECORDED}, *old = &host->seats[i];
        size_t length = text_valid_prefix(name, strnlen(name, sizeof given.who.name - 1));
        memcpy(given.who.name, name, length);
        text_make_printable(given.who.name); /* the file may come from anywhere */
        if (!seating[i].held)
            given.holder = SEAT_FREE;
        host->roster += given.holder != old->holder || strcmp(given.who.name, old->who.name) != 0;
        *old = given;
    }
    room_relist(host);
}

void playback_cursor_next_block(playback_cursor *self) {
    read_ahead *source = self->room->plan.read_ahead;
    frame_block_free(&self->block);
    self->block = source->block;
    source->block = (frame_block){0};
    if (self->block.opening)
        playback_cursor_jump(self);
    if (self->block.seating.size)
        playback_cursor_seat(self->room, (const catalog_seat *)(void *)self->block.seating.data);
    if (self->block.trouble.status) {
        self->trouble = self->block.trouble;
        self->news = true;
    }
    self->next_read = !self->block.last;
    if (self->next_read)
        read_ahead_read_on(source);
}

static size_t playback_cursor_unplayed_bytes(const playback_cursor *self) {
    return self->block.frames.size - self->block.played;
}

bool playback_cursor_has_next_block(const playback_cursor *self) {
    return self->next_read && !self->room->plan.read_ahead->busy;
}

bool playback_cursor_settle(playback_cursor *self) {
    while (!playback_cursor_unplayed_bytes(self) && playback_cursor_has_next_block(self) &&
           !self->room->plan.read_ahead->block.opening)
        playback_cursor_next_block(self);
    return self->block.last;
}

/* Memory has run out, so the run ends here until the next seek. */
static void playback_cursor_give_up(playback_cursor *self) {
    frame_block_free(&self->block);
    self->block.last = self->news = true;
    self->next_read = false;
}

bool playback_cursor_play_frame(playback_cursor *self) {
    room *host = self->room;
    frame_block *block = &self->block;
    if (!playback_cursor_unplayed_bytes(self))
        return false;
    size_t size =
        camber_frame_decode(&block->frame, host->plan.seats, block->frames.data + block->played,
                            playback_cursor_unplayed_bytes(self), &self->trouble);
    if (!size) {
        playback_cursor_give_up(self);
        return true;
    }
    block->played += size;
    camber_listener streams = stream_source_listener(host->source);
    room_advance(host, &block->frame, &streams);
    LIST_EACH (client, member, &host->clients)
        member->behind = true;
    if (host->listing.status.phase != room_phase_name(host)) {
        host->roster++;
        room_relist(host);
    }
    return true;
}
