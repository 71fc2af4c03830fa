/* The world's buffer has records end to end, each a slot's number and a value. A record counts only
 * while that slot's entity points at it, so an entity that goes or is overwritten frees its own. */
#include "core/world/extras.h"

#include "core/data/merge.h"

enum { SLOT_BYTES = 2, SWEEP_SLACK_BYTES = 1024 };

static const struct extras_policy {
    bool refuses;
    uint16_t since, until;
} extras_policies[] = {{false, .until = 1}, {true, .since = 2}};

bool extras_affect_commands(const camber_world *world) {
    return RULES_ROW(extras_policies, world->rules)->refuses;
}

camber_value extras_of(const camber_world *world, const entity *e) {
    return (camber_value){e->extras ? world->extras.data + e->extras : NULL};
}

camber_value extras_of_part(const camber_world *world, const entity *e, component_id part) {
    return camber_get(camber_get(extras_of(world, e), "components"), components[part].name);
}

/* Closes the gaps that records which no longer count have left. */
static void extras_sweep(camber_world *world) {
    camber_buffer *all = &world->extras;
    size_t kept = 0;
    for (size_t at = 0, size; at < all->size; at += size) {
        uint32_t number = (uint32_t)bytes_load(all->data + at, SLOT_BYTES);
        size = SLOT_BYTES + camber_value_size((camber_value){all->data + at + SLOT_BYTES});
        entity *e = world_entity(world, number);
        if (world_occupied(world, number) && e->extras == at + SLOT_BYTES) {
            memmove(all->data + kept, all->data + at, size);
            e->extras = (uint32_t)(kept + SLOT_BYTES);
            kept += size;
        }
    }
    all->size = world->extras_swept = kept;
}

static bool extras_replace(camber_world *world, entity *e, camber_value value) {
    camber_buffer *all = &world->extras;
    size_t size = SLOT_BYTES + camber_value_size(value);
    size_t own = e->extras ? SLOT_BYTES + camber_value_size(extras_of(world, e)) : 0;
    if (all->size + size > all->capacity ||
        all->size > 2 * world->extras_swept + SWEEP_SLACK_BYTES) {
        extras_sweep(world);
        if (all->size - own + size > all->capacity)
            return false;
        e->extras = 0;
        extras_sweep(world);
    }
    bytes_put(all, e->slot, SLOT_BYTES);
    e->extras = (uint32_t)all->size;
    camber_put(all, NULL, value);
    return true;
}

bool extras_add(camber_world *world, entity *e, camber_value more, camber_error *refusal) {
    uint8_t bytes[EXTRAS_ENTITY_BYTES];
    camber_buffer merged = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    merge_put(&merged, NULL, extras_of(world, e), more, MERGE_ENTITY);
    if ((!merged.failed && extras_replace(world, e, camber_value_in(&merged))) ||
        !extras_affect_commands(world))
        return true;
    return error_set(refusal, CAMBER_LIMIT,
                     "data and renderers' props from commands may take %d bytes on one entity, and "
                     "%zu in all; Rules.reserve raises the latter",
                     EXTRAS_ENTITY_BYTES, world->extras.capacity);
}

bool extras_any(const camber_world *world) {
    if (world->extras.size)
        EACH_WITH (e, world, ROSTER_ALL)
            if (e->extras)
                return true;
    return false;
}

void extras_save(const camber_world *world, camber_buffer *out) {
    EACH_WITH (e, world, ROSTER_ALL) {
        if (e->extras) {
            camber_value own = extras_of(world, e);
            bytes_put_varint(out, e->slot);
            bytes_put_block(out, own.at, camber_value_size(own));
        }
    }
}

/* They go on until only the hash is left. */
bool extras_restore(camber_world *world, bytes_reader *in) {
    for (uint64_t next = 0; in->left > 8;) {
        uint64_t number = bytes_get_varint(in);
        size_t size;
        const uint8_t *bytes = bytes_get_block(in, &size);
        camber_value own = camber_value_check(bytes, size);
        if (in->failed || number < next || number >= world->slot_count ||
            !world_occupied(world, (uint32_t)number) || size > EXTRAS_ENTITY_BYTES ||
            camber_kind_of(own) != CAMBER_MAP || !field_nests_within(own, CAMBER_MAX_DEPTH - 7) ||
            !field_check_any(&(reader){0}, own) ||
            !extras_replace(world, world_entity(world, (uint32_t)number), own))
            return false;
        next = number + 1;
    }
    return true;
}

void extras_copy(camber_world *to, const camber_world *from) {
    to->extras.size = from->extras.size;
    to->extras_swept = from->extras_swept;
    memcpy(to->extras.data, from->extras.data, from->extras.size);
}
