/* Accounts that must stay out of somewhere, and until when. Start from {0}. */
#ifndef SERVER_ACCESS_BAN_LIST_H
#define SERVER_ACCESS_BAN_LIST_H

#include "core/camber.h"

enum { BAN_LIST_MAX_ACCOUNTS = 1024 }; /* past which the ban that ends first gives way */

typedef struct ban_list {
    struct ban *bans;
    size_t count;
} ban_list;

/* Replaces any ban that the account has. Returns false when memory runs out. */
bool ban_list_add(ban_list *self, const char *account, uint64_t now_ms, uint64_t until_ms);

/* Whether that would push out no other. */
bool ban_list_has_room(const ban_list *self, const char *account, uint64_t now_ms);

/* How long the account must still stay out; 0 if it may come in. */
uint64_t ban_list_left_ms(const ban_list *self, const char *account, uint64_t now_ms);

/* Writes those that are in force as `bars`, into an open map. */
void ban_list_write(const ban_list *self, uint64_t now_ms, camber_buffer *out);

void ban_list_free(ban_list *self);

#endif
