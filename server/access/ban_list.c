#include "server/access/ban_list.h"

#include "replays/store/run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct ban {
    char account[RUN_NAME_SIZE];
    uint64_t until_ms;
} ban;

static ban *ban_list_find(const ban_list *self, const char *account) {
    for (size_t i = 0; i < self->count; i++)
        if (strcmp(self->bans[i].account, account) == 0)
            return &self->bans[i];
    return NULL;
}

static ban *ban_list_make_room(ban_list *self, uint64_t now_ms) {
    ban *soonest = NULL;
    for (size_t i = 0; i < self->count; i++)
        if (!soonest || self->bans[i].until_ms < soonest->until_ms)
            soonest = &self->bans[i];
    if (soonest && (soonest->until_ms <= now_ms || self->count == BAN_LIST_MAX_ACCOUNTS))
        return soonest;
    ban *grown = realloc(self->bans, (self->count + 1) * sizeof *grown);
    if (!grown)
        return NULL;
    self->bans = grown;
    return &grown[self->count++];
}

bool ban_list_add(ban_list *self, const char *account, uint64_t now_ms, uint64_t until_ms) {
    ban *place = ban_list_find(self, account);
    if (!place && until_ms <= now_ms)
        return true;
    place = place ? place : ban_list_make_room(self, now_ms);
    if (!place)
        return false;
    snprintf(place->account, sizeof place->account, "%s", account);
    place->until_ms = until_ms;
    return true;
}

bool ban_list_has_room(const ban_list *self, const char *account, uint64_t now_ms) {
    size_t in_force = 0;
    for (size_t i = 0; i < self->count; i++)
        in_force += self->bans[i].until_ms > now_ms;
    return in_force < BAN_LIST_MAX_ACCOUNTS || ban_list_find(self, account);
}

uint64_t ban_list_left_ms(const ban_list *self, const char *account, uint64_t now_ms) {
    const ban *found = ban_list_find(self, account);
    return found && found->until_ms > now_ms ? found->until_ms - now_ms : 0;
}

void ban_list_write(const ban_list *self, uint64_t now_ms, camber_buffer *out) {
    size_t list = camber_open_list(out, "bars");
    for (size_t i = 0; i < self->count; i++) {
        if (self->bans[i].until_ms <= now_ms)
            continue;
        size_t map = camber_open_map(out, NULL);
        camber_put_text(out, "account", self->bans[i].account);
        camber_put_number(out, "seconds", (double)(self->bans[i].until_ms - now_ms) / 1000);
        camber_close(out, map);
    }
    camber_close(out, list);
}

void ban_list_free(ban_list *self) {
    free(self->bans);
    *self = (ban_list){0};
}
