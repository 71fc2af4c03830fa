#include "server/room/send/own_table.h"

#include "core/run/own_props.h"

#include <string.h>

enum { PAST_LAST_SLOT = CAMBER_MAX_ENTITIES + 1 };

void own_table_outdate(own_table *self) {
    self->stale = true;
}

static bool own_same(camber_value a, camber_value b) {
    size_t size = camber_value_size(a);
    return size == camber_value_size(b) && memcmp(a.at, b.at, size) == 0;
}

/* Moves to an edition's next entity, and returns its slot. */
static uint32_t own_next(const own_edition *edition, camber_item *item) {
    return camber_next(item) ? ((const uint16_t *)(void *)edition->slots.data)[item->index]
                             : PAST_LAST_SLOT;
}

/* Leaves `out` empty if a slot has changed its id, as it may in a world of another scene. */
static void own_write_change(const own_edition *from, const own_edition *to, camber_buffer *out) {
    camber_item was = camber_items(camber_value_in(&from->props));
    camber_item now = camber_items(camber_value_in(&to->props));
    size_t whole = camber_open_map(out, NULL), map = camber_open_map(out, "entities");
    for (uint32_t old = own_next(from, &was), fresh = own_next(to, &now);
         old != PAST_LAST_SLOT || fresh != PAST_LAST_SLOT;) {
        bool goes = old < fresh, comes = fresh < old;
        if (old == fresh && strcmp(was.key, now.key) != 0) {
            camber_buffer_clear(out);
            return;
        }
        if (goes)
            camber_put_null(out, was.key);
        else if (comes || !own_same(was.value, now.value))
            camber_put(out, now.key, now.value);
        old = comes ? old : own_next(from, &was);
        fresh = goes ? fresh : own_next(to, &now);
    }
    camber_close(out, map);
    camber_close(out, whole);
}

/* An instance may go back to its pool on any tick, so a table that has anything is looked over. */
static bool own_table_refresh(own_table *self, const camber_world *world) {
    if (!self->stale && (!self->latest.slots.size || self->tick == camber_world_tick(world)))
        return true;
    own_edition fresh = self->scratch;
    camber_buffer_clear(&fresh.props);
    camber_buffer_clear(&fresh.slots);
    own_props_write(world, &fresh.props, &fresh.slots);
    self->scratch = fresh;
    if (fresh.props.failed || fresh.slots.failed)
        return false;
    self->stale = false;
    self->tick = camber_world_tick(world);
    if (fresh.slots.size == self->latest.slots.size &&
        (!fresh.slots.size ||
         own_same(camber_value_in(&fresh.props), camber_value_in(&self->latest.props))))
        return true;
    camber_buffer_clear(&self->change);
    own_write_change(&self->latest, &fresh, &self->change);
    self->scratch = self->latest;
    self->latest = fresh;
    self->number++;
    return true;
}

static camber_value own_table_whole(own_table *self, const camber_world *world, bool welcomed) {
    camber_value props = camber_value_in(&self->latest.props);
    camber_buffer *out = &self->whole;
    camber_buffer_clear(out);
    size_t whole = camber_open_map(out, NULL);
    camber_put_bool(out, "whole", true);
    camber_put(out, "entities", props);
    if (welcomed) {
        size_t authored = camber_open_map(out, "authored");
        own_props_write_authored(world, props, out);
        camber_close(out, authored);
    }
    camber_close(out, whole);
    return camber_value_in(out);
}

bool own_table_news(own_table *self, const camber_world *world, bool welcomed, uint64_t *seen,
                    camber_value *news) {
    *news = (camber_value){0};
    if (!own_table_refresh(self, world))
        return false;
    uint64_t missed = self->number - *seen;
    *seen = self->number;
    if (welcomed ? !self->latest.slots.size : !missed)
        return true;
    if (!welcomed && missed == 1)
        *news = camber_value_in(&self->change);
    if (!news->at)
        *news = own_table_whole(self, world, welcomed);
    return news->at;
}

void own_table_free(own_table *self) {
    camber_buffer *buffers[] = {&self->latest.props,  &self->latest.slots, &self->scratch.props,
                                &self->scratch.slots, &self->change,       &self->whole};
    for (size_t i = 0; i < sizeof buffers / sizeof buffers[0]; i++)
        camber_buffer_free(buffers[i]);
}
