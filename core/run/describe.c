/* The scene's document as it stands now, for clients that join late. */
#include "core/data/merge.h"
#include "core/scene/entity_document.h"
#include "core/world/extras.h"

static void describe_entity(const camber_world *world, const entity *e, camber_value given,
                            camber_buffer *out) {
    camber_buffer merged = {0};
    if (e->extras)
        merge_put(&merged, NULL, given, extras_of(world, e), MERGE_ENTITY);
    entity_write(e, e->extras ? camber_value_in(&merged) : given, world->rules, NULL, NULL, out);
    out->failed |= merged.failed;
    camber_buffer_free(&merged);
}

static void describe_entities(const camber_world *world, camber_value entities,
                              camber_buffer *out) {
    uint32_t next_seat = 0, next_other = world->seats;
    CAMBER_EACH (item, entities) {
        const entity *authored = world->scene->entities[item.index];
        bool seat = scene_is_seat(authored);
        uint32_t number = seat ? next_seat++ : next_other++;
        if (seat ? number >= world->seats : !world_occupied(world, number))
            continue;
        /* A seat with a class still says how its clones look without one. */
        const entity *e = world_entity(world, number);
        describe_entity(world, e->identity.class_number ? authored : e, item.value, out);
    }
    for (uint32_t number = world->first_spare; number < world->slot_count; number++)
        if (world_occupied(world, number))
            describe_entity(world, world_entity(world, number), (camber_value){0}, out);
}

void camber_world_describe(const camber_world *world, camber_buffer *out) {
    camber_value document = camber_scene_document(world->scene),
                 entities = scene_entities_of(document);
    size_t whole = camber_open_map(out, NULL), inner = whole;
    if (entities.at != document.at) {
        CAMBER_EACH (item, document)
            if (item.value.at != entities.at)
                camber_put(out, item.key, item.value);
        inner = camber_open_map(out, "entities");
    }
    describe_entities(world, entities, out);
    camber_close(out, inner);
    camber_close(out, whole);
}
