#include "tests/core/rig.h"

#include <stdio.h>

void rig_free(rig *r) {
    camber_world_destroy(r->world);
    camber_frame_free(&r->frame);
    camber_buffer_free(&r->events);
}

void rig_hear(void *context, const camber_event *event) {
    camber_put(context, NULL, event->body);
}

static void rig_tick(rig *r) {
    for (uint32_t seat = 0; seat < r->bot_count; seat++)
        r->frame.inputs[seat] = camber_bot_drive(&r->bots[seat], r->world, seat);
    camber_world_step(r->world, &r->frame, &(camber_listener){rig_hear, &r->events});
    camber_frame_clear_commands(&r->frame);
}

void rig_run(rig *r, int ticks) {
    camber_error error;
    for (int tick = 0; tick < ticks; tick++)
        rig_tick(r);
    ck_assert_msg(camber_world_check(r->world, &error), "%s", error.message);
}

/* The next event of `type` at or after `*offset`, which is left just past it. */
static camber_value rig_next(const rig *r, const char *type, size_t *offset) {
    while (*offset < r->events.size) {
        camber_value event = {r->events.data + *offset};
        *offset += camber_value_size(event);
        if (!type || strcmp(text_at(event, "type"), type) == 0)
            return event;
    }
    return (camber_value){0};
}

camber_value rig_await(rig *r, const char *type, int ticks) {
    size_t offset = r->events.size;
    for (int tick = 0; tick < ticks; tick++) {
        rig_tick(r);
        camber_value event = rig_next(r, type, &offset);
        if (event.at) {
            rig_run(r, 0);
            return event;
        }
    }
    ck_abort_msg("no %s in %d ticks", type, ticks);
}

void rig_move(rig *r, const char *id, double x, double z) {
    rig_do(r, "{'command': 'entity.move', 'entityId': '%s', 'x': %.17g, 'z': %.17g}", id, x, z);
}

void rig_launch(rig *r, const char *id, double x, double z, double yaw, double speed) {
    fixture_command(&r->frame,
                    "{'command': 'entity.move', 'entityId': '%s', 'x': %.17g, 'z': %.17g, 'yaw': "
                    "%.17g, 'speed': %.17g}",
                    id, x, z, yaw, speed);
}

void rig_drive(rig *r, double throttle, double brake, double steer) {
    r->frame.inputs[0] = camber_input_of(throttle, brake, steer);
}

camber_entity rig_entity(const rig *r, const char *id) {
    camber_entity found;
    if (!camber_world_find(r->world, id, &found))
        ck_abort_msg("%s is not in the world", id);
    return found;
}

bool rig_has(const rig *r, const char *id) {
    return camber_world_find(r->world, id, &(camber_entity){0});
}

size_t rig_count(const rig *r, unsigned roles) {
    size_t count = 0;
    for (uint32_t at = 0; camber_world_next(r->world, roles, &at, &(camber_entity){0});)
        count++;
    return count;
}

size_t rig_events(const rig *r, const char *type) {
    size_t count = 0;
    for (size_t offset = 0; rig_next(r, type, &offset).at;)
        count++;
    return count;
}

camber_value rig_event(const rig *r, const char *type, size_t index) {
    camber_value event = {0};
    for (size_t offset = 0, i = 0; i <= index; i++)
        event = rig_next(r, type, &offset);
    ck_assert_msg(event.at, "there is no %s number %zu", type, index);
    return event;
}

void rig_forget(rig *r) {
    camber_buffer_clear(&r->events);
}

const char *rig_types(const rig *r, const char *prefix) {
    static char types[4096];
    types[0] = '\0';
    camber_value event;
    for (size_t offset = 0; (event = rig_next(r, NULL, &offset)).at;) {
        size_t used = strlen(types);
        if (strncmp(text_at(event, "type"), prefix, strlen(prefix)) == 0)
            snprintf(types + used, sizeof types - used, "%s%s", used ? " " : "",
                     text_at(event, "type"));
    }
    return types;
}
