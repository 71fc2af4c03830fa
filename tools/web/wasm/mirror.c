#include "tools/web/wasm/mirror.h"

#include "core/camber/rollback.h"
#include "core/data/error.h"
#include "proto/snapshot/snapshot.h"

#include <string.h>

static struct {
    camber_rollback *rollback;
    event_log events;
    snapshot_common common;
    camber_buffer in, out;
    camber_error error;
} mirror;

static bool mirror_fail(void) {
    camber_buffer_clear(&mirror.out);
    camber_buffer_append(&mirror.out, mirror.error.message, strlen(mirror.error.message));
    return false;
}

static bool mirror_check_memory(bool enough) {
    return enough || error_no_memory(&mirror.error) || mirror_fail();
}

int mirror_rules(void) {
    return CAMBER_RULES;
}

uint8_t *mirror_input(size_t size) {
    camber_buffer_clear(&mirror.in);
    return camber_buffer_extend(&mirror.in, size);
}

const uint8_t *mirror_output(void) {
    return mirror.out.data;
}

size_t mirror_output_size(void) {
    return mirror.out.size;
}

bool mirror_open(size_t state_size, int seat) {
    camber_rollback_destroy(mirror.rollback);
    mirror.rollback = NULL;
    event_log_clear(&mirror.events);

    camber_world *world = camber_world_restore(NULL, mirror.in.data, state_size, &mirror.error);
    camber_frame frame = {.rules = world ? camber_world_rules(world) : 0};
    if (world && camber_frame_decode(&frame, camber_world_seats(world), mirror.in.data + state_size,
                                     mirror.in.size - state_size, &mirror.error))
        mirror.rollback = camber_rollback_create(world, &frame, seat, &mirror.error);
    camber_frame_free(&frame);
    camber_world_destroy(world);
    return mirror.rollback || mirror_fail();
}

bool mirror_confirm(void) {
    camber_listener listener = event_log_listener(&mirror.events);
    if (!camber_rollback_confirm(mirror.rollback, mirror.in.data, mirror.in.size, &listener,
                                 &mirror.error))
        return mirror_fail();
    return mirror_check_memory(!mirror.events.bytes.failed);
}

bool mirror_predict(double tick, int throttle, int brake, int steer) {
    camber_input input = {
        .throttle = (int8_t)throttle, .brake = (uint8_t)brake, .steer = (int8_t)steer};
    return camber_rollback_predict(mirror.rollback, (uint64_t)tick, input);
}

bool mirror_snapshot(bool predicted, int followed) {
    const camber_world *world = predicted ? camber_rollback_predicted(mirror.rollback)
                                          : camber_rollback_confirmed(mirror.rollback);
    if (followed < CAMBER_EVERY_SEAT || followed >= (int)camber_world_seats(world))
        return error_set(&mirror.error, CAMBER_DAMAGED, "it follows a seat that the world lacks") ||
               mirror_fail();
    snapshot_view view = {.seat = followed, .events = predicted ? NULL : &mirror.events};
    camber_buffer_clear(&mirror.out);
    camber_buffer_clear(&mirror.common.bytes);
    snapshot_pack(world, &view, &mirror.common, &mirror.out);
    if (!predicted)
        event_log_clear(&mirror.events);
    return mirror_check_memory(!mirror.out.failed);
}

bool mirror_save(void) {
    camber_buffer_clear(&mirror.out);
    camber_world_save(camber_rollback_confirmed(mirror.rollback), false, &mirror.out);
    return mirror_check_memory(!mirror.out.failed);
}
