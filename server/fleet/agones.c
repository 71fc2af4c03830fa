#include "server/fleet/agones.h"

#include "server/fleet/sidecar.h"
#include "server/report/log.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    AGONES_TURN_MS = 500,
    AGONES_RECOUNT_TURNS = 60, /* takes back what an allocation counted for a room never made */
    AGONES_HUNG_MS = 2000,     /* for which a thread may not turn */
    AGONES_SHUTDOWN_TRIES = 3,
    AGONES_OWN_ROOMS = 1 /* room main */
};

/* The `version` label that the fleet's allocationOverflow gives a server that it no longer wants.
 */
#define AGONES_RETIRED "retired"

typedef enum agones_call {
    CALL_READY,
    CALL_ALLOCATE,
    CALL_HEALTH,
    CALL_COUNTER,
    CALL_LOOK,
    CALL_SHUTDOWN,
    CALL_COUNT
} agones_call;

static const char *const agones_calls[CALL_COUNT] = {
    [CALL_READY] = "POST /ready",    [CALL_ALLOCATE] = "POST /allocate",
    [CALL_HEALTH] = "POST /health",  [CALL_COUNTER] = "PATCH /v1beta1/counters/rooms",
    [CALL_LOOK] = "GET /gameserver", [CALL_SHUTDOWN] = "POST /shutdown"};

typedef struct agones_stock {
    bool healthy, draining;
    uint32_t rooms, capacity;
} agones_stock;

struct agones {
    service *host;
    task chore;
    uv_thread_t thread;

    uv_mutex_t lock;
    uv_cond_t bell;
    agones_stock stock;
    bool fresh; /* the stock was taken since the last turn */
    bool closing;

    /* The thread's: what the sidecar has accepted. */
    agones_call state; /* CALL_READY, CALL_ALLOCATE, or CALL_COUNT for neither yet */
    uint32_t rooms, capacity, turns;
    uint32_t unused_turns; /* for which it has been Allocated with no room */
    bool retiring;
    bool failing[CALL_COUNT];
};

/* Logs only the first of a row of failures, and its end. */
static bool agones_ask(agones *self, agones_call call, const char *json, camber_buffer *reply) {
    camber_error error;
    bool sent =
        sidecar_call(self->host->settings.agones_port, agones_calls[call], json, reply, &error);
    if (!sent && !self->failing[call])
        log_warning("Agones: %s; trying again", error.message);
    else if (sent && self->failing[call])
        log_info("Agones: %s has succeeded", agones_calls[call]);
    self->failing[call] = !sent;
    return sent;
}

static bool agones_send(agones *self, agones_call call, const char *json) {
    return agones_ask(self, call, json, NULL);
}

typedef struct agones_view {
    bool allocated, retired;
} agones_view;

static agones_view agones_look(agones *self) {
    camber_buffer reply = {0};
    agones_ask(self, CALL_LOOK, "", &reply);
    camber_value state = camber_get(camber_get(camber_value_in(&reply), "status"), "state");
    camber_value labels = camber_get(camber_get(camber_value_in(&reply), "object_meta"), "labels");
    agones_view seen = {strcmp(camber_text(state), "Allocated") == 0,
                        strcmp(camber_text(camber_get(labels, "version")), AGONES_RETIRED) == 0};
    camber_buffer_free(&reply);
    return seen;
}

/* An allocation makes a server Allocated without telling it. If no room then comes, only the server
 * can make itself Ready again. One that is retired gets no more allocations, but its free rooms
 * would still count towards the autoscaler's buffer, so it stops. */
static void agones_tend_idle(agones *self, agones_stock stock) {
    bool idle = self->state == CALL_READY && stock.rooms <= AGONES_OWN_ROOMS && !stock.draining;
    agones_view seen = idle ? agones_look(self) : (agones_view){0};
    if (seen.retired && !seen.allocated && !self->retiring) {
        log_info("Agones: the fleet has retired this server, and its last room has closed");
        self->retiring = true;
        kill(getpid(), SIGTERM);
    }
    self->unused_turns = seen.allocated ? self->unused_turns + 1 : 0;
    if (self->unused_turns * (AGONES_TURN_MS / 1000.0) > self->host->settings.join_seconds &&
        agones_send(self, CALL_READY, "{}")) {
        self->unused_turns = 0;
        self->rooms = UINT32_MAX;
    }
}

/* Agones takes one change at a time, with a 64-bit number as a string. */
static bool agones_set_counter(agones *self, const char *key, uint32_t value, uint32_t *accepted) {
    char json[64];
    snprintf(json, sizeof json, "{\"%s\":\"%u\"}", key, value);
    if (*accepted != value && agones_send(self, CALL_COUNTER, json))
        *accepted = value;
    return *accepted == value;
}

static void agones_report(agones *self, agones_stock stock) {
    /* Agones scales a Ready server away, and never an Allocated one. */
    agones_call state =
        stock.rooms > AGONES_OWN_ROOMS && self->state != CALL_COUNT ? CALL_ALLOCATE : CALL_READY;
    if (!stock.draining && state != self->state && agones_send(self, state, "{}"))
        self->state = state;
    if (stock.healthy)
        agones_send(self, CALL_HEALTH, "{}");
    agones_tend_idle(self, stock);
    if (self->turns++ % AGONES_RECOUNT_TURNS == 0)
        self->rooms = UINT32_MAX;
    /* In this order, since a count past the capacity is refused. */
    if (agones_set_counter(self, "capacity", stock.capacity, &self->capacity))
        agones_set_counter(self, "count", stock.rooms, &self->rooms);
}

/* If the front thread hangs, no stock is fresh, and Agones hears of no more health. */
static void agones_run(void *own) {
    agones *self = own;
    uv_mutex_lock(&self->lock);
    while (!self->closing) {
        uv_cond_timedwait(&self->bell, &self->lock, AGONES_TURN_MS * UINT64_C(1000000));
        if (!self->fresh || self->closing)
            continue;
        agones_stock stock = self->stock;
        self->fresh = false;
        uv_mutex_unlock(&self->lock);
        agones_report(self, stock);
        uv_mutex_lock(&self->lock);
    }
    uv_mutex_unlock(&self->lock);
}

/* Agones deletes an unhealthy server with all its rooms, so one that is only behind is healthy. */
static bool agones_threads_turn(const service *host) {
    for (uint32_t i = 0; i < host->settings.threads; i++)
        if (host->loops[i].turned_ms + AGONES_HUNG_MS < loop_now_ms(host->front))
            return false;
    return true;
}

/* A server that takes no more rooms says that it is full, so that allocations go elsewhere. */
static void agones_on_chore(task *chore) {
    agones *self = OWNER_OF(chore, agones, chore);
    service *host = self->host;
    uint32_t rooms = host->rooms.count;
    agones_stock stock = {.healthy = agones_threads_turn(host),
                          .draining = host->draining,
                          .rooms = rooms,
                          .capacity = service_takes_rooms(host) ? host->settings.max_rooms : rooms};
    uv_mutex_lock(&self->lock);
    self->stock = stock;
    self->fresh = true;
    uv_mutex_unlock(&self->lock);
}

static int agones_start(agones *self) {
    int failure = uv_mutex_init(&self->lock);
    if (failure)
        return failure;
    if (!(failure = uv_cond_init(&self->bell))) {
        if (!(failure = uv_thread_create(&self->thread, agones_run, self)))
            return 0;
        uv_cond_destroy(&self->bell);
    }
    uv_mutex_destroy(&self->lock);
    return failure;
}

agones *agones_open(service *host, camber_error *error) {
    agones *self = malloc(sizeof *self);
    if (self)
        *self = (agones){.host = host, .state = CALL_COUNT, .capacity = UINT32_MAX};
    int failure = self ? agones_start(self) : UV_ENOMEM;
    if (failure) {
        free(self);
        error_set(error, CAMBER_ENVIRONMENT, "no thread for Agones: %s", uv_strerror(failure));
        return NULL;
    }
    task_init(&self->chore, agones_on_chore);
    loop_add_chore(host->front, &self->chore);
    return self;
}

void agones_close(agones *self) {
    if (!self)
        return;
    uv_mutex_lock(&self->lock);
    self->closing = true;
    uv_cond_signal(&self->bell);
    uv_mutex_unlock(&self->lock);
    uv_thread_join(&self->thread);
    for (int tries = 1; !agones_send(self, CALL_SHUTDOWN, "{}"); tries++) {
        if (tries == AGONES_SHUTDOWN_TRIES) {
            log_error("Agones has not been told of the shutdown");
            break;
        }
        uv_sleep(AGONES_TURN_MS);
    }
    uv_cond_destroy(&self->bell);
    uv_mutex_destroy(&self->lock);
    free(self);
}
