/* Driving a scene at random, seed after seed, until a goal shows. A seed decides the world, the
 * inputs and the commands, so a find comes back whenever its seed is hunted with the same options.
 */
#ifndef REPLAYS_SEARCH_HUNT_H
#define REPLAYS_SEARCH_HUNT_H

#include "replays/search/goal.h"

typedef struct hunt_options {
    camber_scene *scene;
    const char *scene_name;
    goal wanted;
    uint64_t first_seed, last_seed;
    uint64_t ticks;       /* for each seed */
    uint64_t check_every; /* ticks between checks of the invariants */
    uint32_t seats;       /* 0: the scene's own, and up to three more as the seed has it */
    bool commands;
    uint32_t threads;
    uint32_t max_finds;
    /* Optional, and called on the caller's thread. Returning false ends the hunt early. */
    bool (*progress)(void *context, uint64_t seeds);
    void *context;
} hunt_options;

typedef struct hunt_find {
    uint64_t seed;
    goal_sighting sighting;
} hunt_find;

typedef struct hunt_result {
    uint64_t seeds, ticks; /* that were tried */
    hunt_find *finds;      /* those of the lowest seeds, in order, for the caller to free */
    uint32_t find_count;
} hunt_result;

bool hunt_run(const hunt_options *options, hunt_result *result, camber_error *error);

/* Writes the run that led to a find as an export, with a mark on the find. */
bool hunt_write_report(const hunt_options *options, const hunt_find *find, const char *file_name,
                       camber_error *error);

/* The seed that the calling thread is driving. A handler of SIGSEGV may ask. */
uint64_t hunt_current_seed(void);

#endif
