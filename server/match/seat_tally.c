#include "server/match/seat_tally.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

typedef struct seat_holding {
    struct seat_holding *next;
    uint32_t seats;
    char account[];
} seat_holding;

bool seat_tally_open(seat_tally *self, camber_error *error) {
    return uv_mutex_init(&self->lock) == 0 || error_no_memory(error);
}

void seat_tally_close(seat_tally *self) {
    uv_mutex_destroy(&self->lock);
}

/* The pointer to the account's holding, or the NULL where it would go. */
static seat_holding **seat_tally_place(seat_tally *self, const char *account) {
    seat_holding **place =
        &self->buckets[XXH3_64bits(account, strlen(account)) % SEAT_TALLY_BUCKETS];
    while (*place && strcmp((*place)->account, account) != 0)
        place = &(*place)->next;
    return place;
}

static bool seat_tally_has_space(const seat_holding *held, refusal *why) {
    return !held || held->seats < SEAT_TALLY_MOST ||
           refuse(why, REFUSAL_QUOTA, "an account may hold %d seats in queues' rooms; leave one",
                  SEAT_TALLY_MOST);
}

bool seat_tally_check(seat_tally *self, const char *account, refusal *why) {
    uv_mutex_lock(&self->lock);
    bool may = seat_tally_has_space(*seat_tally_place(self, account), why);
    uv_mutex_unlock(&self->lock);
    return may;
}

bool seat_tally_take(seat_tally *self, const char *account, refusal *why) {
    if (!account[0])
        return true;
    size_t size = strlen(account) + 1;
    uv_mutex_lock(&self->lock);
    seat_holding **place = seat_tally_place(self, account);
    if (!*place && (*place = calloc(1, sizeof **place + size)))
        memcpy((*place)->account, account, size);
    bool taken = *place ? seat_tally_has_space(*place, why) : error_no_memory(&why->error);
    if (*place && taken)
        (*place)->seats++;
    uv_mutex_unlock(&self->lock);
    return taken;
}

void seat_tally_give_back(seat_tally *self, const char *account) {
    uv_mutex_lock(&self->lock);
    seat_holding **place = seat_tally_place(self, account), *held = *place;
    if (held && !--held->seats) {
        *place = held->next;
        free(held);
    }
    uv_mutex_unlock(&self->lock);
}
