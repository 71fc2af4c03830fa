/* Writing the binary form of a state. */
#include "core/run/save.h"

#include "core/run/saved_form.h"
#include "core/world/extras.h"
#include "core/world/records.h"
#include "core/world/timers.h"

typedef struct saver {
    uint32_t rules;
    camber_buffer *out;
} saver;

static void save_record(void *context, const record *one) {
    const saver *job = context;
    field_save(one->table, one->data, job->rules, job->out);
}

static void save_scene(const camber_scene *scene, bool whole, camber_buffer *out) {
    camber_buffer encoded = {0};
    if (whole)
        camber_scene_encode(scene, &encoded);
    bytes_put_block(out, encoded.data, encoded.size);
    out->failed |= encoded.failed;
    camber_buffer_free(&encoded);
}

static void save_world(const camber_world *world, bool with_scene, bool with_extras,
                       camber_buffer *out) {
    size_t mark = envelope_begin(STATE_ENVELOPE, out);
    bytes_put_varint(out, world->rules);
    bytes_put_varint(out, world->seed);
    bytes_put_varint(out, world->seats);
    bytes_put(out, scene_digest(world->scene), 8);
    save_scene(world->scene, with_scene, out);
    field_save(&world_state_table, &world->state, world->rules, out);
    EACH_WITH (e, world, ROSTER_ALL) {
        bytes_put_varint(out, e->slot + 1U);
        bytes_put_varint(out, e->parts);
        bytes_put_block(out, e->tags, camber_value_size(entity_tags(e)));
        records_visit(world, e, save_record, &(saver){world->rules, out});
        for (uint32_t place = 0; place < records_slab_count(e); place++)
            bytes_put_varint(out, world_slab_order(world, e)[place]);
    }
    bytes_put_varint(out, 0);
    for (const touch_set *set = world->touches; set < world->touches + TOUCH_SET_COUNT; set++) {
        bytes_put_varint(out, set->count);
        for (uint32_t i = 0; i < set->count; i++)
            bytes_put_varint(out, set->pairs[i]);
    }
    bool extras = with_extras && extras_any(world);
    if (world->timers.size || extras)
        timers_save(world, out);
    if (extras)
        extras_save(world, out);
    bytes_put(out, camber_world_hash(world), 8);
    envelope_end(out, mark);
}

void camber_world_save(const camber_world *world, bool with_scene, camber_buffer *out) {
    save_world(world, with_scene, true, out);
}

void save_for_mirror(const camber_world *world, camber_buffer *out) {
    save_world(world, true, extras_affect_commands(world), out);
}
