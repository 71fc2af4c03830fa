#include "proto/stream/snapshot_tables.h"

#include "core/data/field.h"

void snapshot_tables_free(snapshot_tables *self) {
    for (snapshot_table table = 0; table < TABLE_COUNT; table++)
        camber_buffer_free(&self->tables[table]);
    snapshot_vars_free(&self->vars);
    camber_buffer_free(&self->texts);
}

static bool snapshot_tables_whole(const snapshot_tables *self) {
    for (snapshot_table table = 0; table < TABLE_COUNT; table++)
        if (self->tables[table].failed)
            return false;
    return snapshot_vars_whole(&self->vars);
}

void *snapshot_tables_add(snapshot_tables *self, snapshot_table table) {
    void *record = camber_buffer_extend(&self->tables[table], snapshot_layouts[table].size);
    return record ? memset(record, 0, snapshot_layouts[table].size) : NULL;
}

void snapshot_column_set(const snapshot_column *column, void *record, double number) {
    void *member = (char *)record + column->offset;
    if (column->type == COLUMN_REAL) {
        *(double *)member = number;
    } else if (column->type == COLUMN_FLAG) {
        *(bool *)member = number != 0;
    } else {
        uint32_t most = UINT32_MAX;
        if (column->choices)
            for (most = 0; column->choices[most + 1];)
                most++;
        *(uint32_t *)member = (uint32_t)real_clamp(number, 0, most);
    }
}

const char *snapshot_column_get_text(const snapshot_column *column, const void *record) {
    const void *member = (const char *)record + column->offset;
    const char *text = column->type == COLUMN_NAME ? member : *(const char *const *)member;
    return text ? text : "";
}

void snapshot_column_set_text(const snapshot_column *column, void *record, const char *text) {
    void *member = (char *)record + column->offset;
    if (column->type == COLUMN_TEXT) {
        *(const char **)member = column->optional && !text[0] ? NULL : text;
        return;
    }
    size_t size = strnlen(text, CAMBER_MAX_ID_BYTES);
    memcpy(member, text, size);
    ((char *)member)[size] = '\0';
}

/* ---- From a world ---- */

/* Leaves out the measures that the shape does not use, as a plain snapshot does. */
static void snapshot_tables_trim(camber_footprint *footprint) {
    if (footprint->disc)
        footprint->half_width = footprint->half_depth = 0;
    else
        footprint->radius = 0;
}

static void snapshot_tables_take_entities(snapshot_tables *self, const camber_world *world) {
    static const unsigned roles[] = {CAMBER_ROLE_CAR, CAMBER_ROLE_PATCH, CAMBER_ROLE_OBSTACLE,
                                     CAMBER_ROLE_TRIGGER, CAMBER_ROLE_PROP};
    bool on_track = camber_scene_about(camber_world_scene(world)).track;
    camber_entity entity;
    for (uint32_t at = 0; camber_world_next(world, CAMBER_ROLE_ANY, &at, &entity);) {
        if (!on_track)
            entity.along = entity.across = 0;
        if (!entity.has_handling)
            entity.handling = (camber_handling){0};
        snapshot_tables_trim(&entity.patch);
        snapshot_tables_trim(&entity.trigger);
        for (snapshot_table table = 0; snapshot_table_holds_entities(table); table++) {
            if (!(entity.roles & roles[table]))
                continue;
            camber_entity *record =
                (void *)camber_buffer_extend(&self->tables[table], sizeof entity);
            if (!record)
                return;
            *record = entity;
        }
    }
}

static void snapshot_tables_take_race(snapshot_tables *self, const camber_world *world) {
    camber_race race;
    if (!camber_world_race(world, &race))
        return;
    camber_buffer_append(&self->tables[TABLE_RACE], &race, sizeof race);

    standing_record order[CAMBER_MAX_SEATS];
    size_t count = 0;
    for (uint32_t seat = 0; seat < camber_world_seats(world); seat++) {
        standing_record entry = {.id = camber_world_seat_id(world, seat)};
        if (!camber_world_standing(world, seat, &entry.standing))
            continue;
        size_t at = count++;
        for (; at > 0 && order[at - 1].standing.position > entry.standing.position; at--)
            order[at] = order[at - 1];
        order[at] = entry;
    }
    camber_buffer_append(&self->tables[TABLE_STANDINGS], order, count * sizeof order[0]);
}

bool snapshot_tables_take(snapshot_tables *self, const camber_world *world) {
    for (snapshot_table table = 0; table < TABLE_COUNT; table++)
        camber_buffer_clear(&self->tables[table]);
    self->tick = camber_world_tick(world);
    self->rules = camber_world_rules(world);
    snapshot_tables_take_entities(self, world);
    snapshot_tables_take_race(self, world);
    snapshot_vars_take(&self->vars, world);
    return snapshot_tables_whole(self);
}

bool snapshot_tables_take_slabs(snapshot_tables *self, const camber_world *world, int seat) {
    camber_buffer *slabs = &self->tables[TABLE_SLABS];
    camber_buffer_clear(slabs);
    camber_slab slab;
    for (uint64_t at = 0; camber_world_next_slab(world, seat, &at, &slab);)
        camber_buffer_append(slabs, &slab, sizeof slab);
    return !slabs->failed;
}

/* ---- From a plain snapshot ---- */

static double snapshot_tables_number_of(const snapshot_column *column, camber_value value) {
    if (column->choices)
        return real_max(field_choice(column->choices, camber_text(value)), 0);
    if (column->type == COLUMN_FLAG)
        return camber_bool(value) || camber_kind_of(value) == CAMBER_MAP ||
               camber_kind_of(value) == CAMBER_NUMBER;
    return camber_number(value);
}

/* A plain snapshot lists a car's effects, where a record has them as one text. */
static void snapshot_tables_join_effects(snapshot_tables *self, camber_value cars) {
    camber_buffer_clear(&self->texts);
    field_text *joined =
        (void *)camber_buffer_extend(&self->texts, camber_count(cars) * sizeof *joined);
    CAMBER_EACH (car, joined ? cars : (camber_value){0}) {
        char *text = joined[car.index], *end = text;
        CAMBER_EACH (name, camber_get(car.value, "effects"))
            if ((size_t)(end - text) + (end > text) + strlen(camber_text(name.value)) <
                sizeof *joined)
                end = text_append(text_append(end, end > text ? " " : ""), camber_text(name.value));
        if (end > text && car.index < snapshot_tables_count(self, TABLE_CARS))
            ((camber_entity *)snapshot_tables_at(self, TABLE_CARS, car.index))->effects = text;
    }
}

static void snapshot_tables_read_record(snapshot_tables *self, snapshot_table table,
                                        camber_value map) {
    const snapshot_layout *layout = &snapshot_layouts[table];
    void *record = snapshot_tables_add(self, table);
    if (!record)
        return;
    for (size_t i = 0; i < layout->text_count; i++)
        snapshot_column_set_text(&layout->texts[i], record,
                                 camber_text(camber_get(map, layout->texts[i].key)));
    for (size_t i = 0; i < layout->number_count; i++) {
        const snapshot_column *column = &layout->numbers[i];
        camber_value holder = column->within ? camber_get(map, column->within) : map;
        snapshot_column_set(column, record,
                            snapshot_tables_number_of(column, camber_get(holder, column->key)));
    }
    camber_entity *entity = snapshot_table_holds_entities(table) ? record : NULL;
    if (entity && !entity->source[0])
        entity->source = entity->id;
}

bool snapshot_tables_read(snapshot_tables *self, camber_value snapshot) {
    camber_value race = camber_get(snapshot, "race");
    for (snapshot_table table = 0; table < TABLE_COUNT; table++) {
        camber_buffer_clear(&self->tables[table]);
        if (table == TABLE_RACE)
            continue;
        camber_value holder = table == TABLE_STANDINGS ? race : snapshot;
        CAMBER_EACH (item, camber_get(holder, snapshot_layouts[table].key))
            snapshot_tables_read_record(self, table, item.value);
    }
    if (camber_kind_of(race) == CAMBER_MAP)
        snapshot_tables_read_record(self, TABLE_RACE, race);
    snapshot_vars_set(&self->vars, camber_get(snapshot, "vars"));
    snapshot_tables_join_effects(self, camber_get(snapshot, "cars"));
    return snapshot_tables_whole(self) && !self->texts.failed;
}

/* ---- From other tables ---- */

/* Adds up the room that the borrowed texts take, and moves them to `room` unless it is NULL. */
static size_t snapshot_tables_gather_texts(snapshot_tables *self, char *room) {
    size_t used = 0;
    for (snapshot_table table = 0; table < TABLE_SLABS; table++) {
        const snapshot_layout *layout = &snapshot_layouts[table];
        for (size_t i = 0; i < snapshot_tables_count(self, table) * layout->text_count; i++) {
            void *record = snapshot_tables_at(self, table, i / layout->text_count);
            const snapshot_column *column = &layout->texts[i % layout->text_count];
            const char *text = snapshot_column_get_text(column, record);
            size_t size = strlen(text) + 1;
            if (room)
                snapshot_column_set_text(column, record, memcpy(room + used, text, size));
            used += size;
        }
    }
    return used;
}

bool snapshot_tables_copy(snapshot_tables *to, const snapshot_tables *from) {
    to->tick = from->tick;
    snapshot_vars_set(&to->vars, camber_value_in(&from->vars.map));
    for (snapshot_table table = 0; table < TABLE_COUNT; table++) {
        camber_buffer_clear(&to->tables[table]);
        camber_buffer_append(&to->tables[table], from->tables[table].data,
                             from->tables[table].size);
    }
    for (size_t i = 0; i < snapshot_tables_count(to, TABLE_SLABS); i++)
        ((camber_slab *)snapshot_tables_at(to, TABLE_SLABS, i))->treadmill = NULL;
    camber_buffer_clear(&to->texts);
    char *room = (char *)camber_buffer_extend(&to->texts, snapshot_tables_gather_texts(to, NULL));
    snapshot_tables_gather_texts(to, room);
    return room && snapshot_tables_whole(to);
}
