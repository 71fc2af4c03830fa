#include "server/results/followers.h"

#include <stdio.h>
#include <string.h>

void followers_note(followers *self, const char *account, uint64_t asked, uint64_t given,
                    uint64_t now_ms) {
    struct follower *place = self->all;
    for (struct follower *each = self->all; each < self->all + FOLLOWERS_MOST; each++) {
        if (each->until_ms > now_ms && each->asked <= asked && asked <= each->given &&
            strcmp(each->account, account) == 0) {
            place = each;
            break;
        }
        place = each->until_ms < place->until_ms ? each : place;
    }
    *place = (struct follower){"", asked, given, now_ms + FOLLOWERS_PATIENCE_MS};
    snprintf(place->account, sizeof place->account, "%s", account);
}

uint32_t followers_behind(const followers *self, uint64_t number, uint64_t now_ms) {
    uint32_t count = 0;
    for (const struct follower *each = self->all; each < self->all + FOLLOWERS_MOST; each++)
        count += each->until_ms > now_ms && each->asked < number;
    return count;
}
