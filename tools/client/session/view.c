#include "tools/client/session/view.h"

#include <string.h>

static const void *client_view_table(const snapshot_tables *from, snapshot_table table) {
    return snapshot_tables_count(from, table) > 0 ? from->tables[table].data : NULL;
}

static camber_client_entities client_view_entities(const snapshot_tables *from,
                                                   snapshot_table table) {
    return (camber_client_entities){client_view_table(from, table),
                                    snapshot_tables_count(from, table)};
}

bool client_view_show(client_view *view, const snapshot_tables *from, const char *car) {
    camber_buffer_clear(&view->standings);
    for (size_t i = 0; i < snapshot_tables_count(from, TABLE_STANDINGS); i++) {
        const standing_record *entry = snapshot_tables_at(from, TABLE_STANDINGS, i);
        camber_client_standing standing = {.id = entry->id, .standing = entry->standing};
        camber_buffer_append(&view->standings, &standing, sizeof standing);
    }
    view->shown = (camber_client_view){
        .tick = (double)from->tick,
        .cars = client_view_entities(from, TABLE_CARS),
        .patches = client_view_entities(from, TABLE_PATCHES),
        .obstacles = client_view_entities(from, TABLE_OBSTACLES),
        .triggers = client_view_entities(from, TABLE_TRIGGERS),
        .props = client_view_entities(from, TABLE_PROPS),
        .slabs = client_view_table(from, TABLE_SLABS),
        .slab_count = snapshot_tables_count(from, TABLE_SLABS),
        .race = client_view_table(from, TABLE_RACE),
        .standings = (const void *)view->standings.data,
        .standing_count = view->standings.size / sizeof(camber_client_standing),
        .vars = camber_value_in(&from->vars.map),
    };
    for (size_t i = 0; car && !view->shown.car && i < view->shown.cars.count; i++)
        if (strcmp(view->shown.cars.items[i].id, car) == 0)
            view->shown.car = &view->shown.cars.items[i];
    return !view->standings.failed;
}

void client_view_free(client_view *view) {
    camber_buffer_free(&view->standings);
}
