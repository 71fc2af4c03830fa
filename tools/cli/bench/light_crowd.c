#include "tools/cli/bench/light_crowd.h"

#include "core/data/error.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>
#include <uv.h>

enum { CROWD_MOST_JOINING = 64, CROWD_EVENTS = 1024, CROWD_NAME_BYTES = 32 };

#define CROWD_JOIN_S 10.0
#define CROWD_WATCH_S 0.15 /* allowed for recording one room's tape, and for comparing it */
#define CROWD_SPARE_S 5.0

typedef struct crowd_room {
    char name[CROWD_NAME_BYTES];
    bench_tape *tape;
} crowd_room;

struct light_crowd {
    light_plan plan;
    crowd_room *rooms;
    int epoll;
    uv_thread_t thread;

    uv_mutex_t lock;       /* of the rest */
    light_driver *drivers; /* the first seats of all the rooms, then the second, and so on */
    double *due_at;        /* apart, since each round looks at all of these */
    size_t count;          /* that have begun to join */
    bool stopping;
    camber_error failure;
};

static double crowd_now(void) {
    return (double)uv_hrtime() * 1e-9;
}

/* ---- The thread ---- */

static void crowd_round(light_crowd *self) {
    struct epoll_event events[CROWD_EVENTS];
    int ready = epoll_wait(self->epoll, events, CROWD_EVENTS, 0);
    for (int i = 0; i < ready; i++)
        light_socket_read(events[i].data.ptr, crowd_now());
    double now = crowd_now();
    for (size_t i = 0; i < self->count && self->failure.status == CAMBER_OK; i++)
        if (self->due_at[i] <= now) {
            self->due_at[i] = light_driver_drive(&self->drivers[i], now);
            if (self->drivers[i].failure.status != CAMBER_OK)
                self->failure = self->drivers[i].failure;
        }
}

/* It sleeps between rounds, as a fleet of full clients does. */
static void crowd_run(void *crowd) {
    light_crowd *self = crowd;
    for (bool goes_on = true; goes_on; uv_sleep(1)) {
        uv_mutex_lock(&self->lock);
        crowd_round(self);
        goes_on = !self->stopping && self->failure.status == CAMBER_OK;
        uv_mutex_unlock(&self->lock);
    }
}

/* Unlocks, and returns whether no driver has failed. */
static bool crowd_unlock(light_crowd *self, camber_error *error) {
    bool sound = self->failure.status == CAMBER_OK;
    if (!sound)
        *error = self->failure;
    uv_mutex_unlock(&self->lock);
    return sound;
}

/* ---- Starting ---- */

static bool crowd_await_joining(light_crowd *self, size_t index, camber_error *error) {
    for (double end = crowd_now() + CROWD_JOIN_S; crowd_now() < end; uv_sleep(1)) {
        uv_mutex_lock(&self->lock);
        bool joined = self->drivers[index].joined;
        if (!crowd_unlock(self, error))
            return false;
        if (joined)
            return true;
    }
    return error_set(error, CAMBER_ENVIRONMENT, "a light client was not let in within %g s",
                     CROWD_JOIN_S);
}

static bool crowd_add_driver(light_crowd *self, camber_error *error) {
    const light_plan *plan = &self->plan;
    uv_mutex_lock(&self->lock);
    size_t index = self->count++;
    light_driver *driver = &self->drivers[index];
    driver->phase = fmod((double)index * 0.618034, 1); /* the golden ratio spreads them evenly */
    if (light_link_open(&driver->link, bench_child_port(plan->server), plan->path, self->epoll,
                        &self->failure))
        light_driver_join(driver, self->rooms[index % plan->rooms].name,
                          index < plan->rooms ? plan->create : (camber_value){0},
                          plan->path == LIGHT_UDP);
    return crowd_unlock(self, error);
}

/* No more join at once than there are rooms, so each room is made before its second driver asks. */
static bool crowd_join(light_crowd *self, camber_error *error) {
    size_t rooms = self->plan.rooms, all = rooms * self->plan.seats;
    size_t at_once = rooms < CROWD_MOST_JOINING ? rooms : CROWD_MOST_JOINING;
    for (size_t i = 0; i < all + at_once; i++)
        if ((i >= at_once && !crowd_await_joining(self, i - at_once, error)) ||
            (i < all && !crowd_add_driver(self, error)))
            return false;
    return true;
}

static bool crowd_record(light_crowd *self, camber_error *error) {
    const light_plan *plan = &self->plan;
    double seconds = plan->seconds + CROWD_WATCH_S * (double)plan->rooms + CROWD_SPARE_S;
    for (size_t i = 0; i < plan->rooms; i++) {
        crowd_room *room = &self->rooms[i];
        room->tape = tape_record(bench_child_address(plan->server), room->name,
                                 (uint64_t)(seconds * LIGHT_TICK_HZ), error);
        if (!room->tape)
            return false;
        uv_mutex_lock(&self->lock);
        for (size_t driver = i; driver < self->count; driver += plan->rooms)
            self->drivers[driver].tape = room->tape;
        if (!crowd_unlock(self, error))
            return false;
    }
    return true;
}

static void crowd_free(light_crowd *self) {
    for (size_t i = 0; i < self->count; i++)
        light_link_close(&self->drivers[i].link);
    for (size_t i = 0; self->rooms && i < self->plan.rooms; i++)
        tape_destroy(self->rooms[i].tape);
    if (self->epoll >= 0)
        close(self->epoll);
    uv_mutex_destroy(&self->lock);
    free(self->rooms);
    free(self->drivers);
    free(self->due_at);
    free(self);
}

static light_crowd *crowd_create(const light_plan *plan, camber_error *error) {
    size_t all = plan->rooms * plan->seats;
    light_crowd *self = calloc(1, sizeof *self);
    if (!self || uv_mutex_init(&self->lock) != 0) {
        free(self);
        error_no_memory(error);
        return NULL;
    }
    self->plan = *plan;
    self->rooms = calloc(plan->rooms, sizeof *self->rooms);
    self->drivers = calloc(all, sizeof *self->drivers);
    self->due_at = calloc(all, sizeof *self->due_at);
    self->epoll = epoll_create1(EPOLL_CLOEXEC);
    int failure = self->epoll < 0 || !self->rooms || !self->drivers || !self->due_at
                      ? -errno
                      : uv_thread_create(&self->thread, crowd_run, self);
    if (!failure)
        return self;
    crowd_free(self);
    error_set(error, CAMBER_ENVIRONMENT, "cannot start light clients: %s", uv_strerror(failure));
    return NULL;
}

light_crowd *light_crowd_start(const light_plan *plan, camber_error *error) {
    light_crowd *self = crowd_create(plan, error);
    for (size_t i = 0; self && i < plan->rooms; i++)
        snprintf(self->rooms[i].name, CROWD_NAME_BYTES, "light-%zu", i + 1);
    if (!self || (crowd_join(self, error) && crowd_record(self, error)))
        return self;
    light_crowd_stop(self);
    return NULL;
}

void light_crowd_stop(light_crowd *self) {
    if (!self)
        return;
    uv_mutex_lock(&self->lock);
    self->stopping = true;
    uv_mutex_unlock(&self->lock);
    uv_thread_join(&self->thread);
    crowd_free(self);
}

/* ---- Measuring ---- */

bool light_crowd_tally(light_crowd *self, light_tally *tally, camber_error *error) {
    *tally = (light_tally){.fewest_snapshots = UINT64_MAX};
    uv_mutex_lock(&self->lock);
    for (light_driver *each = self->drivers; each < self->drivers + self->count; each++) {
        tally->snapshots += each->snapshots;
        tally->inputs += each->inputs;
        tally->bytes_down += each->link.bytes_down;
        tally->bytes_up += each->link.bytes_up;
        tally->on_udp += light_link_is_on_udp(&each->link);
        if (each->snapshots < tally->fewest_snapshots)
            tally->fewest_snapshots = each->snapshots;
        each->snapshots = each->inputs = each->link.bytes_down = each->link.bytes_up = 0;
    }
    return crowd_unlock(self, error);
}

bool light_crowd_count_faithful(light_crowd *self, size_t *rooms, camber_error *error) {
    *rooms = 0;
    for (const crowd_room *each = self->rooms; each < self->rooms + self->plan.rooms; each++) {
        bool followed;
        if (!tape_compare(each->tape, bench_child_address(self->plan.server), each->name, &followed,
                          error))
            return false;
        *rooms += followed;
    }
    return true;
}
