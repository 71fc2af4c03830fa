#include "server/access/bars.h"

#include <math.h>

static uint64_t bars_now_ms(void) {
    return uv_hrtime() / 1000000;
}

bool bars_open(bars *self, camber_error *error) {
    return uv_mutex_init(&self->lock) == 0 || error_no_memory(error);
}

void bars_close(bars *self) {
    ban_list_free(&self->bans);
    uv_mutex_destroy(&self->lock);
}

bool bars_set(bars *self, const char *account, double seconds, refusal *why) {
    uint64_t now_ms = bars_now_ms();
    uv_mutex_lock(&self->lock);
    bool full = seconds > 0 && !ban_list_has_room(&self->bans, account, now_ms);
    bool set =
        !full && ban_list_add(&self->bans, account, now_ms, now_ms + (uint64_t)(seconds * 1000));
    uv_mutex_unlock(&self->lock);
    self->changes++;
    if (full)
        return refuse(why, REFUSAL_QUOTA, "a server may bar %d accounts at once",
                      BAN_LIST_MAX_ACCOUNTS);
    return set || error_no_memory(&why->error);
}

bool bars_check(bars *self, const char *account, refusal *why) {
    if (!self->changes)
        return true;
    uv_mutex_lock(&self->lock);
    uint64_t left_ms = ban_list_left_ms(&self->bans, account, bars_now_ms());
    uv_mutex_unlock(&self->lock);
    return !left_ms ||
           refuse(why, REFUSAL_FORBIDDEN, "this account is barred from the server for %.0f s more",
                  ceil((double)left_ms / 1000));
}

void bars_write(bars *self, camber_buffer *out) {
    uv_mutex_lock(&self->lock);
    ban_list_write(&self->bans, bars_now_ms(), out);
    uv_mutex_unlock(&self->lock);
}
