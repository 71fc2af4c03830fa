#include "server/room/mark_quota.h"

enum { OF_ACCOUNT = -1, OF_SPECTATORS = -2, OF_DIRECTORS = -3 };

typedef struct mark_share {
    int owner; /* a seat, or one of the above */
    char account[RUN_NAME_SIZE];
    uint32_t spent[MARK_KINDS];
} mark_share;

static const struct mark_allowance {
    const char *what;
    uint32_t usual, large;
} mark_allowances[MARK_KINDS] = {{"marks", QUOTA_MARKS, QUOTA_LARGE_MARKS},
                                 {"uploads", QUOTA_UPLOADS, QUOTA_LARGE_UPLOADS}};

static int mark_quota_owner(const client *sender) {
    if (sender->who.account[0])
        return OF_ACCOUNT;
    if (sender->seat != CLIENT_NO_SEAT)
        return sender->seat;
    return client_directs(sender) ? OF_DIRECTORS : OF_SPECTATORS;
}

static mark_share *mark_quota_find(const mark_quota *self, const mark_share *like) {
    mark_share *shares = (mark_share *)(void *)self->shares.data;
    for (size_t i = 0; i < self->shares.size / sizeof *shares; i++)
        if (shares[i].owner == like->owner && strcmp(shares[i].account, like->account) == 0)
            return &shares[i];
    return NULL;
}

static bool mark_quota_is_spectator(const client *sender) {
    return sender->seat == CLIENT_NO_SEAT && !client_directs(sender);
}

static bool mark_quota_check(const mark_quota *self, const client *sender, const mark_share *share,
                             mark_kind kind, refusal *why) {
    const struct mark_allowance *allowed = &mark_allowances[kind];
    uint32_t most = client_directs(sender) ? allowed->large : allowed->usual;
    if (share->spent[kind] >= most)
        return refuse(why, REFUSAL_QUOTA, "a client may add %u %s to a run", most, allowed->what);
    if (mark_quota_is_spectator(sender) && self->spent_by_spectators[kind] >= allowed->large)
        return refuse(why, REFUSAL_QUOTA, "spectators together may add %u %s to a run",
                      allowed->large, allowed->what);
    return true;
}

/* A share is kept only once it has been spent from, so the run's own limit bounds them too. */
uint32_t mark_quota_add(mark_quota *self, const client *sender, recording *run,
                        const recording_mark *mark, refusal *why) {
    mark_kind kind = mark->state ? MARK_UPLOAD : MARK_NOTE;
    mark_share fresh = {.owner = mark_quota_owner(sender)};
    memcpy(fresh.account, sender->who.account, sizeof fresh.account);
    mark_share *share = mark_quota_find(self, &fresh);
    if (self->shares.failed)
        return error_no_memory(&why->error);
    if (!mark_quota_check(self, sender, share ? share : &fresh, kind, why))
        return 0;
    uint32_t number = recording_add_mark(run, mark, &why->error);
    if (!number)
        return refuse_as(why, why->error.status == CAMBER_LIMIT ? REFUSAL_QUOTA : REFUSAL_INTERNAL);
    (share ? share : &fresh)->spent[kind]++;
    self->spent_by_spectators[kind] += mark_quota_is_spectator(sender);
    if (!share)
        camber_buffer_append(&self->shares, &fresh, sizeof fresh);
    return number;
}

void mark_quota_free(mark_quota *self) {
    camber_buffer_free(&self->shares);
    *self = (mark_quota){0};
}
