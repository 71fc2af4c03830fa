#include "server/playback/takeover.h"

#include "server/message/questions.h"
#include "server/room/admission.h"
#include "server/room/class_choice.h"
#include "server/room/realtime/realtime.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct takeover {
    room_plan plan;
    camber_world *world;
} takeover;

/* The room stands still until now, since nobody holds a seat in it. */
static void takeover_on_room_thread(void *owner) {
    client *driver = owner;
    room *target = OWNER_OF(driver->wish.reserved, room, listing);
    refusal why = {0};
    directory_unreserve(&target->service->rooms, &target->listing);
    if (peer_is_open(driver->peer) && !admission_enter(target, driver, &why))
        client_expel(driver, &driver->owed, &why);
    for (uint32_t i = 0; driver->room && i < target->plan.seats; i++)
        if (target->seats[i].holder == SEAT_FREE && camber_world_seat_taken(target->world, i)) {
            room_seat_bot(target, i);
            class_choice_keep_car(target, i);
            target->plan.terms.bots++;
            room_note_seat(target, i, RECORDING_JOINED);
        }
    room_relist(target);
    room_close_if_empty(target);
}

static void takeover_on_front_thread(void *owner) {
    client *driver = owner;
    takeover *self = driver->wish.takeover;
    refusal why = {0};
    room *made = room_create(driver->service, &self->plan, self->world, &why);
    free(self);
    if (!made) {
        client_expel(driver, &driver->owed, &why);
        return;
    }
    driver->wish.reserved = &made->listing;
    room_launch(made, 1);
    peer_move(driver->peer, made->loop, takeover_on_room_thread);
}

static takeover *takeover_create(const room *watched, const char *parent) {
    takeover *self = malloc(sizeof *self);
    camber_world *world = self ? camber_world_clone(watched->world) : NULL;
    if (!world) {
        free(self);
        return NULL;
    }
    *self = (takeover){.world = world,
                       .plan = {.clock = &realtime_clock,
                                .seats = watched->plan.seats,
                                .record = true,
                                .terms = terms_default(&watched->service->settings)}};
    char id[RUN_ID_SIZE];
    run_mint_id(id);
    snprintf(self->plan.name, sizeof self->plan.name, "takeover-%s", id);
    snprintf(self->plan.parent, sizeof self->plan.parent, "%s", parent);
    room_plan_name_scene(&self->plan, watched->plan.scene_name);
    return self;
}

bool takeover_begin(client *sender, const char *parent, camber_value message, refusal *why) {
    room *watched = sender->room;
    loop *front = watched->service->front;
    int index = sender->stream.seat;
    if (!sender->wish.may_take_over)
        return refuse(why, REFUSAL_FORBIDDEN,
                      "takeover: needs a driver's token for any room, with \"create\": true");
    if ((camber_get(message, "car").at || index < 0) &&
        !room_read_seat(watched, message, &index, why))
        return false;
    if (!(sender->wish.takeover = takeover_create(watched, parent)))
        return error_no_memory(&why->error);
    memcpy(sender->wish.takeover->plan.maker, sender->who.account, sizeof sender->who.account);
    snprintf(sender->wish.seat, sizeof sender->wish.seat, "%s",
             camber_world_seat_id(watched->world, (uint32_t)index));
    questions_drop(sender);
    admission_leave(sender, false);
    sender->wish.resume[0] = '\0';
    sender->role = ROLE_DRIVER;
    sender->maker = true;
    client_owe(sender);
    peer_hold(sender->peer);
    peer_move(sender->peer, front, takeover_on_front_thread);
    return true;
}
