#include "core/world/records.h"

#include "core/world/effects.h"

static const field world_state_rows[] = {
    FIELD(INTEGER, world_state, tick, "tick", .max = 1e14),
    FIELD(INTEGER, world_state, births, "births", .max = 1e14),
    FIELD(BOOL, world_state, surfaces_enabled, "surfacesEnabled"),
    FIELD(BITS, world_state, game_draws, "gameDraws", .since = 2),
};

FIELD_STATE_TABLE(world_state_table, world_state, world_state_rows);

/* A state that is being restored may claim any number. */
static void records_visit_effects(const camber_world *world, const entity *car,
                                  record_visitor *visit, void *context) {
    static const char *const groups[CAMBER_MAX_EFFECTS] = {
        "effect1", "effect2", "effect3", "effect4", "effect5", "effect6", "effect7", "effect8"};
    for (int i = 0; i < car->identity.effect_count && i < CAMBER_MAX_EFFECTS; i++)
        visit(context, &(record){groups[i], -1, &effect_table, &effects_of(world, car)->items[i]});
}

void records_visit(const camber_world *world, const entity *e, record_visitor *visit,
                   void *context) {
    visit(context, &(record){"identity", -1, &identity_table, (void *)&e->identity});
    visit(context, &(record){"body", -1, &body_table, (void *)&e->body});
    if (entity_has(e, PART_CAR_DRIVE))
        records_visit_effects(world, e, visit, context);
    for (component_id part = 0; part < PART_COUNT; part++) {
        const component *kind = &components[part];
        if (!entity_has(e, part))
            continue;
        visit(context, &(record){kind->name, -1, kind->props, entity_part(e, part)});
        if (kind->state)
            visit(context, &(record){kind->name, -1, kind->state, entity_part_state(e, part)});
        for (uint32_t row = 0; kind->seat_state && row < world_annex_rows(world->seats); row++)
            visit(context,
                  &(record){kind->name, (int)row, kind->seat_state,
                            (char *)world_annex(world, e, part) + row * kind->seat_state->size});
    }
}

/* Later rows only ever follow earlier ones. */
static uint8_t records_width(const field_table *table, uint32_t rules) {
    size_t width = table ? table->count : 0;
    while (width && table->rows[width - 1].since > rules)
        width--;
    return (uint8_t)width;
}

state_widths records_widths(uint32_t rules) {
    state_widths widths = {.world = records_width(&world_state_table, rules),
                           .body = records_width(&body_table, rules)};
    for (component_id part = 0; part < PART_COUNT; part++) {
        widths.states[part] = records_width(components[part].state, rules);
        widths.seat_states[part] = records_width(components[part].seat_state, rules);
    }
    return widths;
}

uint32_t records_slab_count(const entity *e) {
    const treadmill *slabs = entity_has(e, PART_TREADMILL) ? entity_part(e, PART_TREADMILL) : NULL;
    return slabs && slabs->state.laid ? (uint32_t)slabs->segment_count : 0;
}
