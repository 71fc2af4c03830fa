/* Who is following the feed, and how far each has come, so that a drain can wait for them. A reader
 * is known by its account and by the cursor that it was last given. For the front thread. */
#ifndef SERVER_RESULTS_FOLLOWERS_H
#define SERVER_RESULTS_FOLLOWERS_H

#include "replays/store/run.h"

enum { FOLLOWERS_MOST = 32, FOLLOWERS_PATIENCE_MS = 10000 };

/* Start from {0}. */
typedef struct followers {
    struct follower {
        char account[RUN_NAME_SIZE];
        uint64_t asked, given; /* numbers of matches */
        uint64_t until_ms;
    } all[FOLLOWERS_MOST];
} followers;

/* Notes that a reader asked for the matches after one, and was given those up to another. */
void followers_note(followers *self, const char *account, uint64_t asked, uint64_t given,
                    uint64_t now_ms);

/* How many have read lately, and have yet to ask for what comes after the match `number`. */
uint32_t followers_behind(const followers *self, uint64_t number, uint64_t now_ms);

#endif
