#include "core/camber/rollback.h"

#include <stdlib.h>

#include "core/command/input.h"
#include "core/data/error.h"
#include "core/math/real.h"

/* Room for the commands of the fullest frame, and for the list that holds them. */
enum { ROLLBACK_COMMAND_ROOM = CAMBER_MAX_FRAME_COMMAND_BYTES + 64 };

typedef struct rollback_car {
    bool present;
    double x, y, z, yaw; /* as predicted before the last confirmation */
    camber_correction correction;
} rollback_car;

struct camber_rollback {
    camber_world *confirmed, *predicted;
    int seat;
    uint32_t seats;
    camber_rollback_listener listener;
    camber_frame frame; /* the last one confirmed */
    camber_frame guess; /* the last one predicted */
    /* The local inputs of the ticks after the confirmed, up to the predicted, as a ring by tick. */
    camber_input local[CAMBER_MAX_PREDICTION];
    rollback_car cars[]; /* by seat; the memory of frame.commands follows */
};

camber_rollback *camber_rollback_create(const camber_world *world, const camber_frame *frame,
                                        int seat, camber_error *error) {
    uint32_t seats = camber_world_seats(world);
    if (seat < -1 || seat >= (int)seats) {
        error_set(error, CAMBER_INVALID, "seat: must be from -1 to %d, got %d", (int)seats - 1,
                  seat);
        return NULL;
    }
    size_t size = sizeof(camber_rollback) + seats * sizeof(rollback_car);
    camber_rollback *rollback = malloc(size + ROLLBACK_COMMAND_ROOM);
    if (!rollback) {
        error_no_memory(error);
        return NULL;
    }
    memset(rollback, 0, size);
    rollback->seat = seat;
    rollback->seats = seats;
    rollback->frame.rules = rollback->guess.rules = camber_world_rules(world);
    rollback->frame.commands = (camber_buffer){
        .data = (uint8_t *)rollback + size, .capacity = ROLLBACK_COMMAND_ROOM, .fixed = true};
    if (frame) {
        memcpy(rollback->frame.inputs, frame->inputs, seats * sizeof(camber_input));
        memcpy(rollback->guess.inputs, frame->inputs, seats * sizeof(camber_input));
    }
    rollback->confirmed = camber_world_clone(world);
    rollback->predicted = seat < 0 ? rollback->confirmed : camber_world_clone(world);
    if (!rollback->confirmed || !rollback->predicted) {
        camber_rollback_destroy(rollback);
        error_no_memory(error);
        return NULL;
    }
    return rollback;
}

void camber_rollback_destroy(camber_rollback *rollback) {
    if (!rollback)
        return;
    if (rollback->predicted != rollback->confirmed)
        camber_world_destroy(rollback->predicted);
    camber_world_destroy(rollback->confirmed);
    free(rollback);
}

static void rollback_start_over(const camber_rollback *rollback) {
    if (rollback->listener.start_over)
        rollback->listener.start_over(rollback->listener.context);
}

void camber_rollback_listen(camber_rollback *rollback, camber_rollback_listener listener) {
    rollback->listener = listener;
    rollback_start_over(rollback);
}

static void rollback_step_to(camber_rollback *rollback, uint64_t tick) {
    camber_listener listener = {rollback->listener.hear, rollback->listener.context};
    for (uint64_t next = camber_world_tick(rollback->predicted) + 1; next <= tick; next++) {
        rollback->guess.inputs[rollback->seat] = rollback->local[next % CAMBER_MAX_PREDICTION];
        camber_world_step(rollback->predicted, &rollback->guess, listener.hear ? &listener : NULL);
    }
}

bool camber_rollback_predict(camber_rollback *rollback, uint64_t tick, camber_input input) {
    uint64_t predicted = camber_world_tick(rollback->predicted);
    if (rollback->seat < 0 || tick <= predicted ||
        tick - camber_world_tick(rollback->confirmed) > CAMBER_MAX_PREDICTION)
        return false;
    for (uint64_t skipped = predicted + 1; skipped < tick; skipped++)
        rollback->local[skipped % CAMBER_MAX_PREDICTION] = rollback->guess.inputs[rollback->seat];
    rollback->local[tick % CAMBER_MAX_PREDICTION] = input;
    rollback_step_to(rollback, tick);
    return true;
}

static void rollback_replay_to(camber_rollback *rollback, uint64_t tick) {
    rollback_start_over(rollback);
    camber_world_copy(rollback->predicted, rollback->confirmed);
    memcpy(rollback->guess.inputs, rollback->frame.inputs, rollback->seats * sizeof(camber_input));
    rollback_step_to(rollback, tick);
}

void camber_rollback_rewind(camber_rollback *rollback, uint64_t tick) {
    if (rollback->seat >= 0 && tick < camber_world_tick(rollback->predicted))
        rollback_replay_to(rollback, tick);
}

/* Whether the frame just confirmed is the one with which its tick was predicted. */
static bool rollback_guessed(const camber_rollback *rollback) {
    uint64_t tick = camber_world_tick(rollback->confirmed);
    if (tick > camber_world_tick(rollback->predicted) ||
        camber_count(camber_frame_commands(&rollback->frame)) > 0)
        return false;
    for (uint32_t seat = 0; seat < rollback->seats; seat++) {
        const camber_input *guess = (int)seat == rollback->seat
                                        ? &rollback->local[tick % CAMBER_MAX_PREDICTION]
                                        : &rollback->guess.inputs[seat];
        if (!input_same(guess, &rollback->frame.inputs[seat], rollback->frame.rules))
            return false;
    }
    return true;
}

static bool rollback_next_car(const camber_world *world, uint32_t *cursor, camber_entity *car) {
    return camber_world_next(world, CAMBER_ROLE_CAR, cursor, car) && car->seat >= 0;
}

static void rollback_note_poses(camber_rollback *rollback) {
    camber_entity car;
    for (uint32_t at = 0; rollback_next_car(rollback->predicted, &at, &car);)
        rollback->cars[car.seat] =
            (rollback_car){.present = true, .x = car.x, .y = car.y, .z = car.z, .yaw = car.yaw};
}

static void rollback_measure(camber_rollback *rollback) {
    camber_entity car;
    for (uint32_t at = 0; rollback_next_car(rollback->predicted, &at, &car);) {
        rollback_car *was = &rollback->cars[car.seat];
        if (!was->present)
            continue;
        double x = car.x - was->x;
        double y = car.y - was->y;
        double z = car.z - was->z;
        double yaw = car.yaw - was->yaw;
        yaw -= REAL_TAU * real_round(yaw / REAL_TAU);
        was->correction =
            (camber_correction){x, y, z, yaw, .distance = sqrt(x * x + y * y + z * z)};
    }
}

static void rollback_predict_again(camber_rollback *rollback) {
    uint64_t tick = camber_world_tick(rollback->predicted);
    if (tick >= camber_world_tick(rollback->confirmed))
        rollback_note_poses(rollback);
    rollback_replay_to(rollback, tick);
    rollback_measure(rollback);
}

bool camber_rollback_confirm(camber_rollback *rollback, const void *frames, size_t size,
                             const camber_listener *listener, camber_error *error) {
    bool guessed = true;
    size_t done = 0;
    while (done < size) {
        size_t taken = camber_frame_decode(&rollback->frame, rollback->seats,
                                           (const uint8_t *)frames + done, size - done, error);
        if (!taken)
            break;
        done += taken;
        camber_world_step(rollback->confirmed, &rollback->frame, listener);
        guessed = guessed && rollback_guessed(rollback);
    }
    memset(rollback->cars, 0, rollback->seats * sizeof(rollback_car));
    if (!guessed && rollback->seat >= 0)
        rollback_predict_again(rollback);
    return done == size;
}

const camber_world *camber_rollback_confirmed(const camber_rollback *rollback) {
    return rollback->confirmed;
}

const camber_world *camber_rollback_predicted(const camber_rollback *rollback) {
    return rollback->predicted;
}

camber_correction camber_rollback_correction(const camber_rollback *rollback, uint32_t seat) {
    return seat < rollback->seats ? rollback->cars[seat].correction : (camber_correction){0};
}
