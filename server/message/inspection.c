#include "server/message/inspection.h"

#include "core/run/inspect.h"
#include "server/room/room.h"

typedef struct inspection_request {
    field_text entity;
    field_flag ranges;
} inspection_request;

static const field inspection_rows[] = {
    FIELD(TEXT, inspection_request, entity, "entity", .required = true),
    FIELD(BOOL, inspection_request, ranges, "ranges")};

/* It takes no options, so that its cost stays that of one small reading. */
static camber_sensors *inspection_open_ranges(const room *host, camber_error *error) {
    uint8_t bytes[32];
    camber_buffer request = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    size_t names = camber_open_list(&request, NULL);
    camber_put_text(&request, NULL, "ranges");
    camber_close(&request, names);
    return camber_sensors_create_under(camber_value_in(&request), room_rules(host), error);
}

bool inspection_handle(client *sender, camber_value message, refusal *why) {
    static const field_table table = REQUEST_TABLE(inspection_request, inspection_rows);
    const room *host = sender->room;
    inspection_request asked;
    camber_entity found;
    camber_sensors *sensors = NULL;
    if (!request_read(&table, message, &asked, why))
        return false;
    if (!camber_world_find(host->world, asked.entity, &found))
        return refuse(why, REFUSAL_NOT_FOUND, "entity: nothing in the world is called \"%s\"",
                      asked.entity);
    if (asked.ranges && found.seat < 0)
        return refuse(why, REFUSAL_INVALID, "ranges: \"%s\" is no seat, and so has no sensors",
                      asked.entity);
    if (asked.ranges && !(sensors = inspection_open_ranges(host, &why->error)))
        return false;
    camber_buffer *out = client_message(sender, "inspect", &sender->asked);
    camber_put_number(out, "tick", (double)room_tick(host));
    camber_put_text(out, "entity", found.id);
    inspect_slot(host->world, found.slot, "state", out);
    if (sensors)
        camber_sensors_write(sensors, host->world, (uint32_t)found.seat, out);
    client_send(sender);
    camber_sensors_destroy(sensors);
    return true;
}
