#include "core/run/own_props.h"

#include "core/scene/classes.h"
#include "core/world/extras.h"

/* Opens the maps of an entity and of its part only once something goes in them. */
typedef struct own_writer {
    const camber_world *world;
    const entity *e;
    camber_buffer *out;
    size_t entity_map, part_map; /* 0 until open */
} own_writer;

static camber_buffer *own_in_entity(own_writer *self) {
    if (!self->entity_map)
        self->entity_map = camber_open_map(self->out, self->e->identity.id);
    return self->out;
}

static camber_buffer *own_in_part(own_writer *self, component_id part) {
    if (!self->part_map)
        self->part_map = camber_open_map(own_in_entity(self), components[part].name);
    return self->out;
}

static bool own_differs(const field *row, const void *record, const void *original) {
    const void *own = field_of(row, record), *other = field_of(row, original);
    if (row->type == FIELD_TEXT)
        return strcmp(own, other) != 0;
    size_t size =
        row->type == FIELD_COLOR ? camber_value_size((camber_value){own}) : field_size(row);
    return memcmp(own, other, size ? size : 1) != 0;
}

static void own_write_part(own_writer *self, component_id part, const entity *source) {
    const field_table *table = components[part].props;
    const void *record = entity_part(self->e, part);
    const void *original = entity_has(source, part) ? entity_part(source, part) : NULL;
    camber_value set = extras_of_part(self->world, self->e, part);
    self->part_map = 0;
    FIELD_EACH (row, table, self->world->rules) {
        bool differs = !original || (own_differs(row, record, original) &&
                                     !entity_varies_in(self->e, row->name));
        if (!camber_get(set, row->name).at && (row->optional || !differs))
            continue;
        if (row->type == FIELD_COLOR && !*(const uint8_t *)field_of(row, record))
            camber_put_null(own_in_part(self, part), row->name);
        else
            field_write_one(row, record, own_in_part(self, part));
    }
    CAMBER_EACH (item, set)
        if (!field_find(table, item.key, self->world->rules))
            camber_put(own_in_part(self, part), item.key, item.value);
    if (self->part_map)
        camber_close(self->out, self->part_map);
}

/* Returns whether it has any. */
static bool own_write_entity(const camber_world *world, const entity *e, camber_buffer *out) {
    const entity *source = world_entity(world, e->source);
    if (world_is_seat(world, source))
        source = classes_plain_seat(world->scene, source);
    own_writer writer = {world, e, out, 0, 0};
    uint32_t parts = (e->parts | source->parts) & ~(BIT(PART_VARS) | BIT(PART_POOL));
    for (; parts; parts &= parts - 1) {
        component_id part = (component_id)__builtin_ctz(parts);
        if (entity_has(e, part))
            own_write_part(&writer, part, source);
        else
            camber_put_null(own_in_entity(&writer), components[part].name);
    }
    if (writer.entity_map)
        camber_close(out, writer.entity_map);
    return writer.entity_map;
}

void own_props_write(const camber_world *world, camber_buffer *out, camber_buffer *slots) {
    size_t map = camber_open_map(out, NULL);
    EACH_WITH (e, world, ROSTER_ALL)
        if ((world_is_seat(world, e) || e->pooled) && own_write_entity(world, e, out))
            camber_buffer_append(slots, &e->slot, sizeof e->slot);
    camber_close(out, map);
}

void own_props_write_authored(const camber_world *world, camber_value own, camber_buffer *out) {
    CAMBER_EACH (item, scene_entities_of(camber_scene_document(world->scene)))
        if (scene_is_seat(world->scene->entities[item.index]) && camber_get(own, item.key).at)
            camber_put(out, item.key, camber_get(item.value, "components"));
}
