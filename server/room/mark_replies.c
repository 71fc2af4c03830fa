#include "server/room/mark_replies.h"

#include <stdlib.h>

enum { MARK_REPLIES_POLL_NS = 2000000 };

/* By number, since a client may be freed at any time, and another be given its address. */
static client *mark_replies_find_asker(const mark_replies *self, const mark_reply *reply) {
    LIST_EACH (client, member, self->clients)
        if (member->marks.asker == reply->asker)
            return member;
    return NULL;
}

/* `trouble` is NULL if the mark is stored. */
static void mark_replies_send(client *asker, const mark_reply *reply, const char *trouble) {
    if (trouble) {
        refusal why;
        refuse(&why, REFUSAL_INTERNAL, "mark %u of run %s is not on the disk, and may be lost: %s",
               reply->about.mark, reply->about.run, trouble);
        client_refuse(asker, &reply->asked, &why);
    } else {
        camber_buffer *out = client_message(asker, "marked", &reply->asked);
        camber_put_text(out, "run", reply->about.run);
        camber_put_number(out, "tick", (double)reply->about.tick);
        camber_put_number(out, "mark", reply->about.mark);
        client_send(asker);
    }
    asker->marks.last = trouble || reply->is_note ? (struct client_mark){0} : reply->about;
    if (--asker->marks.unanswered)
        return;
    if (asker->marks.leaves)
        client_bye(asker, &asker->marks.leave_id, "left");
    peer_resume(asker->peer);
}

static void mark_replies_look_soon(mark_replies *self) {
    timer_queue_add(&self->loop->timer_queue, &self->next_look, uv_hrtime() + MARK_REPLIES_POLL_NS);
}

static void mark_replies_on_due(timer_entry *next_look) {
    mark_replies *self = OWNER_OF(next_look, mark_replies, next_look);
    for (list *at = self->owed.next; at != &self->owed;) {
        mark_reply *reply = OWNER_OF(at, mark_reply, link);
        camber_error trouble;
        recorder_verdict verdict = recorder_redeem(self->recorder, reply->ticket, &trouble);
        if (verdict == RECORDER_PENDING) {
            mark_replies_look_soon(self);
            return;
        }
        client *asker = mark_replies_find_asker(self, reply);
        if (asker)
            mark_replies_send(asker, reply, verdict == RECORDER_STORED ? NULL : trouble.message);
        at = at->next;
        list_remove(&reply->link);
        free(reply);
    }
}

void mark_replies_init(mark_replies *self, loop *owner, recorder *writer, list *clients) {
    *self = (mark_replies){.loop = owner,
                           .recorder = writer,
                           .clients = clients,
                           .next_look.run = mark_replies_on_due};
    list_init(&self->owed);
    list_init(&self->next_look.link);
}

void mark_replies_owe(mark_replies *self, client *asker, mark_reply *reply) {
    if (!asker->marks.unanswered++)
        asker->marks.asker = ++self->askers;
    reply->asker = asker->marks.asker;
    reply->asked = asker->asked;
    if (list_empty(&self->owed))
        mark_replies_look_soon(self);
    list_init(&reply->link);
    list_append(&self->owed, &reply->link);
}

void mark_replies_close(mark_replies *self) {
    list_remove(&self->next_look.link);
    for (list *at = self->owed.next, *next; at != &self->owed; at = next) {
        next = at->next;
        free(OWNER_OF(at, mark_reply, link));
    }
    list_init(&self->owed);
}
