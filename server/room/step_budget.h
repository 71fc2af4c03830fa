/* Whether a room's steps take longer than the ticks that they stand for. A step cannot be cut
 * short, so such a room rests after each to let its thread's other rooms catch up, and in the end
 * is given up. It reads no clock itself. */
#ifndef SERVER_ROOM_STEP_BUDGET_H
#define SERVER_ROOM_STEP_BUDGET_H

#include <stdbool.h>
#include <stdint.h>

enum {
    STEP_BUDGET_FREE_MS = 100,  /* of overrun that it may build up before it gives way */
    STEP_BUDGET_MOST_MS = 2000, /* and before it is given up */
    STEP_BUDGET_SECONDS = 10,   /* for which it may give way before it is given up */
    STEP_BUDGET_REST_FACTOR = 3 /* so that it takes a quarter of its thread at most */
};

/* Start from {0}. */
typedef struct step_budget {
    uint64_t overrun_ns; /* what slow steps took beyond their ticks, less what quick ones saved */
    uint64_t giving_way_ns; /* since when; 0 while it keeps up */
    uint64_t rest_until_ns;
} step_budget;

typedef enum step_verdict {
    STEP_KEEPS_UP,
    STEP_FALLS_BEHIND, /* with this step */
    STEP_GIVES_WAY,
    STEP_HOPELESS
} step_verdict;

/* Counts a step that ended at `now_ns`, and took `cost_ns` of the processor. */
step_verdict step_budget_charge(step_budget *self, uint64_t cost_ns, uint64_t period_ns,
                                uint64_t now_ns);

#endif
