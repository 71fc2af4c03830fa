#include "server/order/order.h"

#include "server/access/access.h"
#include "server/room/admission.h"
#include "server/room/creation.h"
#include "server/room/realtime/realtime.h"

#include <stdio.h>
#include <stdlib.h>

static room_order *order_create(service *host, const order_kind *kind, const char *account,
                                refusal *why) {
    room_order *self = calloc(1, sizeof *self);
    if (!self) {
        error_no_memory(&why->error);
        return NULL;
    }
    self->service = host;
    self->kind = kind;
    self->reply_map = camber_open_map(&self->reply, NULL);
    snprintf(self->account, sizeof self->account, "%s", account);
    return self;
}

static void order_free(room_order *self) {
    creation_drop_request(self->service, &self->request);
    camber_buffer_free(&self->reply);
    free(self);
}

/* ---- Answering ---- */

static void order_on_returned(task *work) {
    room_order *self = OWNER_OF(work, room_order, task);
    self->back.send(self->back.asker, self->kind->reply_type, camber_value_in(&self->reply),
                    self->failed ? &self->why : NULL);
    order_free(self);
}

static void order_tell_sender(room_order *self) {
    client *sender = self->sender;
    client_answer(sender, &self->id, self->kind->reply_type, camber_value_in(&self->reply),
                  self->failed ? &self->why : NULL);
    if (sender->order == self) {
        sender->order = NULL;
        peer_resume(sender->peer);
    }
}

static void order_done(room_order *self) {
    camber_close(&self->reply, self->reply_map);
    if (self->reply.failed && !self->failed)
        self->failed = !error_no_memory(&self->why.error);
    if (self->holds_room)
        directory_unreserve(&self->service->rooms, &self->room->listing);
    if (self->back.send) {
        task_init(&self->task, order_on_returned);
        loop_post(self->service->front, &self->task);
        return;
    }
    if (self->sender)
        order_tell_sender(self);
    order_free(self);
}

bool order_done_at(room_order *self, uint64_t tick) {
    camber_put_number(&self->reply, "tick", (double)tick);
    order_done(self);
    return true;
}

void order_fail(room_order *self, const refusal *why) {
    self->failed = true;
    self->why = *why;
    order_done(self);
}

void order_defer(room_order *self) {
    if (!self->holds_room)
        directory_hold(&self->service->rooms, &self->room->listing);
    self->holds_room = true;
    if (self->sender)
        self->sender->order = self;
}

void order_forget(client *sender) {
    if (sender->order)
        sender->order->sender = NULL;
}

/* ---- Obeying ---- */

static bool order_obey(room_order *self, camber_value request, refusal *why) {
    const order_kind *kind = self->kind;
    if (kind->traits & ORDER_FOR_REALTIME && self->room->plan.clock != &realtime_clock)
        return refuse(why, REFUSAL_NOT_NOW, "%s: is for a realtime room", kind->type);
    if (!(kind->traits & ORDER_FOR_ANYONE) && !self->directs)
        return refuse(why, REFUSAL_FORBIDDEN, "%s: is for directors and the room's maker",
                      kind->type);
    return kind->obey(self, request, why);
}

bool order_give(client *sender, const order_kind *kind, camber_value request, refusal *why) {
    room_order *self = order_create(sender->service, kind, sender->who.account, why);
    if (!self)
        return false;
    self->room = sender->room;
    self->sender = sender;
    self->id = sender->asked;
    self->directs = client_directs(sender);
    self->is_director = sender->role == ROLE_DIRECTOR;
    self->sees_accounts = client_sees_accounts(sender);
    if (order_obey(self, request, why))
        return true;
    order_free(self);
    return false;
}

static void order_on_arrived(task *work) {
    room_order *self = OWNER_OF(work, room_order, task);
    room *target = self->room;
    refusal why = {0};
    if (target->lingers && !(self->kind->traits & ORDER_ONLY_READS))
        room_linger(target);
    if (!room_check_open(target, &why) ||
        (!self->is_director && !admission_check_account(target, self->account, &why)) ||
        !order_obey(self, camber_value_in(&self->request), &why))
        order_fail(self, &why);
    room_close_if_empty(target);
}

/* It says the same of a room that is not there, so that private rooms stay private. */
static bool order_check_rights(room_order *self, const token_claims *claims, const listing *entry,
                               const char *name, refusal *why) {
    bool names_it = access_check_room(claims, name, &(refusal){0});
    self->is_director = names_it && claims->role == ROLE_DIRECTOR;
    self->sees_accounts = self->is_director || claims->may_read_runs;
    self->directs =
        self->is_director || (entry && claims->may_create && (names_it || !claims->room[0]) &&
                              strcmp(entry->maker, claims->account) == 0);
    if (!entry && (names_it || claims->may_read_runs))
        return refuse(why, REFUSAL_NOT_FOUND, "there is no room \"%.64s\"", name);
    return (entry && self->directs) ||
           refuse(why, REFUSAL_FORBIDDEN,
                  "%s: needs a director's token for room \"%.64s\", or that of the room's maker",
                  self->kind->type, name);
}

bool order_send(service *host, const order_kind *kind, const token_claims *claims, const char *name,
                camber_value request, order_return back, refusal *why) {
    room_order *self = order_create(host, kind, claims->account, why);
    if (!self)
        return false;
    listing *entry = directory_reserve(&host->rooms, name);
    if (!order_check_rights(self, claims, entry, name, why) ||
        (!self->is_director && !bars_check(&host->bars, claims->account, why)) ||
        !creation_keep_request(host, request, &self->request, why)) {
        if (entry)
            directory_unreserve(&host->rooms, entry);
        order_free(self);
        return false;
    }
    self->room = OWNER_OF(entry, room, listing);
    self->holds_room = true;
    self->back = back;
    task_init(&self->task, order_on_arrived);
    loop_post(entry->loop, &self->task);
    return true;
}
