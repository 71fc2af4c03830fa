/* The queues of quick match, by name. They belong to the front thread. */
#ifndef SERVER_MATCH_QUEUES_H
#define SERVER_MATCH_QUEUES_H

#include "core/data/field.h"
#include "replays/store/run.h"
#include "server/report/refusal.h"
#include "server/thread/list.h"

enum {
    QUEUES_MOST = 1024,
    QUEUES_BYTES = 64 << 20, /* of all their templates */
    QUEUE_NAME_BYTES = 30    /* so that its rooms' names can start with it */
};

typedef struct match_queue {
    list link;
    field_text name;
    char maker[RUN_NAME_SIZE];
    camber_buffer create; /* the template of its rooms: a map of `create`'s keys */
    bool making;          /* a room */
    list waiting;         /* clients, for that room */
} match_queue;

typedef struct queues {
    list all;
    size_t count, bytes;
} queues;

/* `first` is {NAME: TEMPLATE} or absent. Close them even if this fails. */
bool queues_open(queues *self, camber_value first, camber_error *error);
void queues_close(queues *self);

bool queues_check_name(const char *name, refusal *why);
match_queue *queues_find(const queues *self, const char *name, refusal *why);

/* Adds a queue, or gives one another template. */
bool queues_set(queues *self, const char *name, camber_value create, const char *maker,
                refusal *why);

/* Nobody may be waiting in it. */
void queues_remove(queues *self, match_queue *queue);

#endif
