/* The accounts that are barred from the whole server. Any thread may call these. */
#ifndef SERVER_ACCESS_BARS_H
#define SERVER_ACCESS_BARS_H

#include "server/access/ban_list.h"
#include "server/report/refusal.h"

#include <uv.h>

typedef struct bars {
    uv_mutex_t lock;
    ban_list bans;
    _Atomic uint32_t changes; /* goes up with each, so that rooms know to look again */
} bars;

bool bars_open(bars *self, camber_error *error);
void bars_close(bars *self);

/* Replaces any bar that the account has, so 0 seconds lifts it. None gives way to another. */
bool bars_set(bars *self, const char *account, double seconds, refusal *why);

bool bars_check(bars *self, const char *account, refusal *why);

/* Writes `bars` into an open map. */
void bars_write(bars *self, camber_buffer *out);

#endif
