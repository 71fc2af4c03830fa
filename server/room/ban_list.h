/* The accounts that have been kicked from a room, and until when each stays out. It belongs to the
 * room's thread. Start from {0}. */
#ifndef SERVER_ROOM_BAN_LIST_H
#define SERVER_ROOM_BAN_LIST_H

#include "core/camber.h"

enum { BAN_LIST_MAX_ACCOUNTS = 1024 }; /* past which the ban that ends first gives way */

typedef struct ban_list {
    struct ban *bans;
    size_t count;
} ban_list;

/* Replaces any ban that the account has. Returns false when memory runs out. */
bool ban_list_add(ban_list *self, const char *account, uint64_t now_ms, uint64_t until_ms);

/* How long the account must still stay out; 0 if it may come in. */
uint64_t ban_list_left_ms(const ban_list *self, const char *account, uint64_t now_ms);

void ban_list_free(ban_list *self);

#endif
