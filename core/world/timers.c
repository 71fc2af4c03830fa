#include "core/world/timers.h"

#include "core/math/mix.h"
#include "core/world/event.h"
#include "core/world/roster.h"

/* Where the list's items begin: after its tag and its size. */
enum { TIMERS_MARK = 5, TIMER_BYTES = CAMBER_MAX_COMMAND_BYTES };

static double timers_tick_of(camber_value timer) {
    return camber_number(camber_get(timer, "tick"));
}

/* Makes the list end at `size`. */
static void timers_close(camber_world *world, size_t size) {
    camber_buffer *all = &world->timers;
    all->size = size > TIMERS_MARK ? size : 0;
    if (all->size)
        camber_close(all, TIMERS_MARK);
    world->timers_digest = all->size ? mix_bytes(0, all->data, all->size) : 0;
}

static const entity *timers_entity_of(const camber_world *world, camber_value data) {
    camber_value id = camber_get(data, "entityId");
    const entity *e = id.at ? roster_find(world, camber_text(id)) : NULL;
    return e && e->identity.held ? e : NULL;
}

static bool timers_is_orphan(const camber_world *world, camber_value timer) {
    camber_value birth = camber_get(timer, "birth");
    const entity *e = birth.at ? timers_entity_of(world, camber_get(timer, "data")) : NULL;
    return birth.at && (!e || (double)e->identity.birth != camber_number(birth));
}

static void timers_drop_orphans(camber_world *world) {
    camber_buffer *all = &world->timers;
    size_t kept = TIMERS_MARK;
    for (size_t at = TIMERS_MARK, size; at < all->size; at += size) {
        size = camber_value_size((camber_value){all->data + at});
        if (!timers_is_orphan(world, (camber_value){all->data + at})) {
            memmove(all->data + kept, all->data + at, size);
            kept += size;
        }
    }
    timers_close(world, kept);
}

bool timers_add(camber_world *world, int64_t tick, const char *name, camber_value data) {
    uint8_t bytes[TIMER_BYTES];
    camber_buffer timer = {.data = bytes, .capacity = sizeof bytes, .fixed = true},
                  *all = &world->timers;
    const entity *owner = timers_entity_of(world, data);
    size_t map = camber_open_map(&timer, NULL);
    camber_put_number(&timer, "tick", (double)tick);
    if (owner)
        camber_put_number(&timer, "birth", (double)owner->identity.birth);
    camber_put_text(&timer, "name", name);
    camber_put(&timer, "data", data);
    camber_close(&timer, map);
    if (all->size + timer.size > all->capacity)
        timers_drop_orphans(world);
    if (timer.failed || all->size + timer.size > all->capacity)
        return false;

    if (!all->size)
        camber_open_list(all, NULL);
    size_t at = TIMERS_MARK;
    while (at < all->size && timers_tick_of((camber_value){all->data + at}) <= (double)tick)
        at += camber_value_size((camber_value){all->data + at});
    if (at < all->size)
        memmove(all->data + at + timer.size, all->data + at, all->size - at);
    memcpy(all->data + at, bytes, timer.size);
    timers_close(world, all->size + timer.size);
    return true;
}

void timers_fire(camber_world *world) {
    camber_buffer *all = &world->timers;
    size_t fired = 0;
    CAMBER_EACH (timer, camber_value_in(all)) {
        if (timers_tick_of(timer.value) > (double)world->state.tick)
            break;
        fired += camber_value_size(timer.value);
        if (!timers_is_orphan(world, timer.value))
            EMIT(world, EVENT_GAME, VALUE(camber_get(timer.value, "name")),
                 VALUE(camber_get(timer.value, "data")));
    }
    if (!fired)
        return;
    memmove(all->data + TIMERS_MARK, all->data + TIMERS_MARK + fired,
            all->size - TIMERS_MARK - fired);
    timers_close(world, all->size - fired);
}

void timers_save(const camber_world *world, camber_buffer *out) {
    bytes_put_block(out, world->timers.data, world->timers.size);
}

/* They are there if more than the hash is left. */
bool timers_restore(camber_world *world, bytes_reader *in) {
    size_t size = 0;
    const uint8_t *bytes = in->left > 8 ? bytes_get_block(in, &size) : NULL;
    camber_value list = size ? camber_value_check(bytes, size) : (camber_value){0};
    if (size &&
        (camber_kind_of(list) != CAMBER_LIST || size > world->timers.capacity ||
         !field_nests_within(list, CAMBER_MAX_DEPTH - 8) || !field_check_any(&(reader){0}, list)))
        return false;
    CAMBER_EACH (timer, list)
        if (camber_value_size(timer.value) > TIMER_BYTES ||
            camber_kind_of(camber_get(timer.value, "name")) != CAMBER_TEXT)
            return false;
    if (size)
        memcpy(world->timers.data, bytes, size);
    timers_close(world, size);
    return true;
}

void timers_copy(camber_world *to, const camber_world *from) {
    to->timers.size = from->timers.size;
    to->timers_digest = from->timers_digest;
    if (from->timers.size)
        memcpy(to->timers.data, from->timers.data, from->timers.size);
}
