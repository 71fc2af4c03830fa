#include "server/batch/batch_vary.h"

#include "core/world/roster.h"
#include "server/batch/batch_draw.h"

typedef struct variation {
    const camber_world *world;
    camber_frame *frame;
    uint64_t stream;
} variation;

static bool vary_is_numeric(const field *row) {
    return (row->type == FIELD_NUMBER || row->type == FIELD_INTEGER) && !row->fixed;
}

static bool vary_prop(variation *self, const reader *at, const field_table *table,
                      camber_value given, camber_buffer *out) {
    const field *row = field_find(table, at->key, at->rules);
    draw_range range;
    if (!row || !vary_is_numeric(row)) {
        text_guess guess = {.wanted = at->key};
        FIELD_EACH (each, table, at->rules)
            if (vary_is_numeric(each))
                text_guess_offer(&guess, each->name);
        return guess.best ? reader_fail(at, "is no live number; the nearest is \"%s\"", guess.best)
                          : reader_fail(at, "is no live number");
    }
    if (!draw_read_range(at, row, given, &range))
        return false;
    camber_put_number(
        out, at->key,
        (row->type == FIELD_INTEGER ? draw_integer : draw_number)(&self->stream, range));
    return true;
}

static bool vary_component(variation *self, const reader *at, const entity *e, camber_value given) {
    static const char *const modelled[] = {
        "grip", "maxSpeed", "acceleration", "braking", "steerRate", "mass", NULL};
    int part = component_find(at->key, at->rules);
    if (part < 0 || part >= PART_COUNT || !entity_has(e, (component_id)part))
        return reader_fail(at, "\"%s\" has no such component with live props", e->identity.id);
    if (part == PART_CAR_DRIVE && entity_runs(e, PART_SINGLE_TRACK))
        CAMBER_EACH (item, given)
            if (item.key && field_choice(modelled, item.key) >= 0)
                return reader_fail(at, "the car's SingleTrack decides its %s, so vary that",
                                   item.key);
    if (camber_kind_of(given) != CAMBER_MAP)
        return reader_expected(at, "a map from props to ranges", given);
    camber_buffer command = {0};
    size_t map = camber_open_map(&command, NULL);
    camber_put_text(&command, "command", "set");
    camber_put_text(&command, "entityId", e->identity.id);
    camber_put_text(&command, "component", at->key);
    size_t props = camber_open_map(&command, "props");
    CAMBER_EACH (item, given) {
        reader inner = reader_item(at, &item);
        if (!vary_prop(self, &inner, components[part].props, item.value, &command)) {
            camber_buffer_free(&command);
            return false;
        }
    }
    camber_close(&command, props);
    return draw_add_command(self->frame, &command, map, at->error) ||
           error_prefix(at->error, "vary.%s", e->identity.id);
}

static bool vary_entity(variation *self, const reader *at, const entity *e, camber_value given) {
    if (camber_kind_of(given) != CAMBER_MAP)
        return reader_expected(at, "a map from components to their props", given);
    CAMBER_EACH (item, given) {
        reader inner = reader_item(at, &item);
        if (!vary_component(self, &inner, e, item.value))
            return false;
    }
    return true;
}

/* The seats that are clones of the first draw from its ranges, unless they have their own. */
static bool vary_clones(variation *self, const reader *at, camber_value all, camber_value given) {
    const camber_world *world = self->world;
    for (uint32_t seat = world->scene->seat_count; seat < world->seats; seat++) {
        const entity *clone = world_entity(world, seat);
        if (!camber_get(all, clone->identity.id).at && !vary_entity(self, at, clone, given))
            return false;
    }
    return true;
}

bool batch_vary_draw(camber_value given, const camber_world *world, camber_frame *frame,
                     camber_error *error) {
    reader root = {.error = error, .rules = world->rules}, at = reader_key(&root, "vary");
    variation self = {world, frame, draw_stream(world->seed, DRAW_VARY)};
    if (given.at && camber_kind_of(given) != CAMBER_MAP)
        return reader_expected(&at, "a map from entities to their components", given);
    CAMBER_EACH (item, given) {
        reader inner = reader_item(&at, &item);
        const entity *e = roster_find(world, item.key);
        if (!e) {
            text_guess guess = {.wanted = item.key};
            for (uint32_t number = 0; number < world->first_pooled; number++)
                text_guess_offer(&guess, world_entity(world, number)->identity.id);
            return reader_fail(&inner, "no such entity; the nearest is \"%s\"", guess.best);
        }
        if (!vary_entity(&self, &inner, e, item.value) ||
            (e->slot == 0 && !vary_clones(&self, &inner, given, item.value)))
            return false;
    }
    return true;
}
