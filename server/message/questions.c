#include "server/message/questions.h"

#include "server/access/access.h"
#include "server/results/question.h"
#include "server/room/class_choice.h"

#include <stdio.h>
#include <stdlib.h>

enum { QUESTIONS_MAX_OPEN = 8, QUESTIONS_MAX_REPLY_BYTES = 4 << 20 };

typedef struct open_question {
    question question;
    bool (*produce)(fetch *self, service *host); /* the question's own */
    service *host;
    request_id id;
    task trip; /* to the front thread, and back */
    bool produced;
    _Atomic bool dropped;

    /* Its client's thread's. */
    loop *home;
    client *asker;
    struct open_question *next;
    bool pins; /* a stranger may go on to a room, so its next request waits for this one's answer */
} open_question;

/* ---- On a worker ---- */

static bool questions_produce(fetch *base, service *host) {
    open_question *self = OWNER_OF(base, open_question, question.fetch);
    if (!self->produce(base, host))
        return false;
    camber_value answer = camber_value_in(&base->body);
    camber_buffer reply = {0};
    size_t map = camber_open_map(&reply, NULL);
    camber_put_text(&reply, "type", self->question.kind->name);
    request_write_id(&self->id, &reply);
    if (camber_kind_of(answer) == CAMBER_LIST)
        camber_put(&reply, self->question.kind->name, answer);
    else
        CAMBER_EACH (item, answer)
            camber_put(&reply, item.key, item.value);
    camber_close(&reply, map);
    camber_buffer_clear(&base->body);
    pack_write(camber_value_in(&reply), &base->body);
    base->body.failed |= reply.failed || !answer.at;
    camber_buffer_free(&reply);
    return base->body.size <= QUESTIONS_MAX_REPLY_BYTES ||
           refuse(&base->why, REFUSAL_QUOTA, "the reply would pass %d bytes; lower `limit`",
                  QUESTIONS_MAX_REPLY_BYTES);
}

/* ---- On the client's thread, once it is answered ---- */

static void questions_unlink(open_question *self) {
    open_question **place = &self->asker->questions;
    while (*place != self)
        place = &(*place)->next;
    *place = self->next;
}

static void questions_on_return(task *trip) {
    open_question *self = OWNER_OF(trip, open_question, trip);
    client *asker = self->asker;
    service *host = self->host;
    if (!self->dropped) {
        questions_unlink(self);
        if (self->produced)
            client_send_packed(asker, &self->question.fetch.body);
        else
            client_refuse(asker, &self->id, &self->question.fetch.why);
    }
    if (self->pins) {
        if (!asker->batch)
            peer_expect(asker->peer);
        peer_resume(asker->peer);
    }
    fetch_free(&self->question.fetch);
    host->open_questions--;
}

void questions_drop(client *asker) {
    refusal why;
    refuse(&why, REFUSAL_NOT_NOW, "the client left its room before the answer came; ask again");
    for (open_question *each; (each = asker->questions);) {
        asker->questions = each->next;
        each->dropped = true;
        if (peer_is_open(asker->peer))
            client_refuse(asker, &each->id, &why);
    }
}

/* ---- On the front thread ---- */

static bool questions_has_left(const fetch *base, bool patient) {
    const open_question *self = OWNER_OF(base, const open_question, question.fetch);
    (void)patient;
    bool is_here = self->pins && self->home == self->host->front;
    return self->dropped || (is_here && !peer_is_open(self->asker->peer));
}

static void questions_answer(fetch *base, bool produced) {
    open_question *self = OWNER_OF(base, open_question, question.fetch);
    self->produced = produced;
    task_init(&self->trip, questions_on_return);
    if (self->home == self->host->front)
        questions_on_return(&self->trip);
    else
        loop_post(self->home, &self->trip);
}

static void questions_on_front(task *trip) {
    static const fetch_asker asker = {questions_has_left, questions_answer};
    open_question *self = OWNER_OF(trip, open_question, trip);
    fetch_submit(&self->question.fetch, self->host, question_lane(&self->question, self->host),
                 &asker);
}

/* ---- On the client's thread, as it asks ---- */

/* In a room the join's token holds, unless the request has its own. */
static bool questions_identify(const client *sender, camber_value message, question_reader *asker,
                               refusal *why) {
    camber_value token = camber_get(message, "token");
    const room *host = sender->room;
    token_claims claims = {.may_read_runs = sender->wish.may_read_runs};
    memcpy(claims.account, sender->who.account, sizeof claims.account);
    if (!request_check_kind("token", token, CAMBER_TEXT, why) ||
        ((token.at || !host) &&
         !access_claims(&sender->service->settings, camber_text(token), &claims, why)))
        return false;
    *asker = question_reader_of(&claims);
    if (!host)
        return true;
    snprintf(asker->name, sizeof asker->name, "%s", sender->who.name);
    asker->board = host->board;
    if (sender->seat != CLIENT_NO_SEAT) {
        asker->board = room_board_of(host, (uint32_t)sender->seat);
        snprintf(asker->class_name, sizeof asker->class_name, "%s",
                 class_choice_of(host, (uint32_t)sender->seat));
    }
    return true;
}

static bool questions_check_room(const client *sender, refusal *why) {
    uint32_t count = 0;
    for (const open_question *each = sender->questions; each; each = each->next)
        count++;
    return count < QUESTIONS_MAX_OPEN ||
           refuse(why, REFUSAL_QUOTA, "a client may wait for %d such answers at once",
                  QUESTIONS_MAX_OPEN);
}

static bool questions_ask(client *sender, camber_value message, const question_kind *kind,
                          refusal *why) {
    service *host = sender->service;
    question_reader asker;
    question asked;
    if (!service_check_running(host, why) || !questions_check_room(sender, why) ||
        !questions_identify(sender, message, &asker, why) ||
        !question_read(&asked, kind, &asker, message, host, why))
        return false;
    open_question *self = malloc(sizeof *self);
    if (!self)
        return error_no_memory(&why->error);
    *self = (open_question){.question = asked,
                            .produce = asked.fetch.produce,
                            .host = host,
                            .id = sender->asked,
                            .home = peer_loop(sender->peer),
                            .asker = sender,
                            .next = sender->questions,
                            .pins = !sender->room};
    self->question.fetch.produce = questions_produce;
    sender->questions = self;
    if (self->pins)
        peer_pin(sender->peer);
    host->open_questions++;
    task_init(&self->trip, questions_on_front);
    loop_post(host->front, &self->trip);
    return true;
}

static bool questions_feed(client *sender, camber_value message, refusal *why) {
    return questions_ask(sender, message, &question_feed, why);
}

static bool questions_runs(client *sender, camber_value message, refusal *why) {
    return questions_ask(sender, message, &question_runs, why);
}

static bool questions_leaderboard(client *sender, camber_value message, refusal *why) {
    return questions_ask(sender, message, &question_leaderboard, why);
}

static bool questions_ghost(client *sender, camber_value message, refusal *why) {
    return questions_ask(sender, message, &question_ghost, why);
}

const client_request questions_requests[] = {{"feed", NEEDS_NO_TURN, questions_feed},
                                             {"runs", NEEDS_NO_TURN, questions_runs},
                                             {"leaderboard", NEEDS_NO_TURN, questions_leaderboard},
                                             {"ghost", NEEDS_NO_TURN, questions_ghost},
                                             {0}};
