#define _GNU_SOURCE /* for the cores that a container is given */
#include "replays/play/parallel.h"

#include <pthread.h>
#include <sched.h>

typedef struct crew_member {
    pthread_t thread;
    void (*work)(void *context, uint32_t worker);
    void *context;
    uint32_t worker;
} crew_member;

uint32_t crew_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

static void *crew_start(void *context) {
    const crew_member *member = context;
    member->work(member->context, member->worker);
    return NULL;
}

void crew_run(uint32_t threads, void (*work)(void *context, uint32_t worker), void *context) {
    crew_member members[CREW_MAX_THREADS];
    uint32_t started = 1;
    for (; started < threads && started < CREW_MAX_THREADS; started++) {
        crew_member *member = &members[started];
        *member = (crew_member){.work = work, .context = context, .worker = started};
        if (pthread_create(&member->thread, NULL, crew_start, member) != 0)
            break;
    }
    work(context, 0);
    while (--started)
        pthread_join(members[started].thread, NULL);
}
