/* Every hashed field of a world as a document, to find where two worlds differ. */
#include "core/run/inspect.h"

#include "core/world/records.h"

typedef struct inspector {
    uint32_t rules;
    camber_buffer *out;
    const char *group; /* the one whose map is open, or NULL */
    size_t mark;
} inspector;

static void inspect_group(inspector *job, const char *group) {
    if (job->group == group)
        return;
    if (job->group)
        camber_close(job->out, job->mark);
    job->group = group;
    if (group)
        job->mark = camber_open_map(job->out, group);
}

static void inspect_record(void *context, const record *one) {
    inspector *job = context;
    inspect_group(job, one->group);
    if (one->table->write)
        one->table->write(one->data, job->out);
    FIELD_EACH (row, one->table, job->rules) {
        char key[64], *end = key;
        if (one->seat >= 0)
            end = text_append(text_append_number(text_append(end, "seat["), (unsigned)one->seat),
                              "].");
        text_append(end, row->name);
        field renamed = *row;
        renamed.name = key;
        if (!field_only_draws(row))
            field_write_one(&renamed, one->data, job->out);
    }
}

static void inspect_touches(const camber_world *world, const entity *e, camber_buffer *out) {
    static const char *const names[] = {
        [TOUCH_CONTACTS] = "contacts", [TOUCH_PATCHES] = "patches", [TOUCH_TRIGGERS] = "triggers"};
    for (int which = 0; which < TOUCH_SET_COUNT; which++) {
        const touch_set *set = &world->touches[which];
        size_t list = camber_open_list(out, names[which]);
        for (uint32_t i = 0; i < set->count; i++) {
            uint32_t other = touch_other(set->pairs[i]);
            if (touch_car(set->pairs[i]) == e->slot)
                camber_put_text(out, NULL,
                                other == TOUCH_WALL ? "" : world_entity(world, other)->identity.id);
        }
        camber_close(out, list);
    }
}

void inspect_slot(const camber_world *world, uint32_t index, const char *key, camber_buffer *out) {
    const entity *e = world_entity(world, index);
    inspector job = {.rules = world->rules, .out = out};
    size_t map = camber_open_map(out, key);
    records_visit(world, e, inspect_record, &job);
    inspect_group(&job, "lists");
    camber_put(out, "tags", entity_tags(e));
    if (entity_has(e, PART_CAR_DRIVE))
        inspect_touches(world, e, out);
    if (entity_has(e, PART_TREADMILL)) {
        size_t list = camber_open_list(out, "slabs");
        for (uint32_t place = 0; place < records_slab_count(e); place++)
            camber_put_number(out, NULL, world_slab_order(world, e)[place]);
        camber_close(out, list);
    }
    inspect_group(&job, NULL);
    camber_close(out, map);
}

void camber_world_inspect(const camber_world *world, camber_buffer *out) {
    inspector job = {.rules = world->rules, .out = out};
    size_t whole = camber_open_map(out, NULL), own = camber_open_map(out, "");
    inspect_record(&job, &(record){"world", -1, &world_state_table, (void *)&world->state});
    camber_put_number(out, "seed", (double)world->seed);
    /* The rules, the track, the tick rate and the handedness. */
    field_write_one(&(field){.name = "founding", .type = FIELD_BITS}, &world->founding_hash, out);
    camber_put(out, "timers", camber_value_in(&world->timers));
    inspect_group(&job, NULL);
    camber_close(out, own);
    EACH_WITH (e, world, ROSTER_ALL)
        if (!world_is_inert(world, e))
            inspect_slot(world, e->slot, e->identity.id, out);
    camber_close(out, whole);
}
