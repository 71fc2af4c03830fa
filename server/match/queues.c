#include "server/match/queues.h"

#include "server/message/request.h"

#include <stdio.h>
#include <stdlib.h>

bool queues_open(queues *self, camber_value first, camber_error *error) {
    refusal why = {0};
    list_init(&self->all);
    CAMBER_EACH (item, first)
        if (!queues_set(self, item.key, item.value, "", &why))
            return error_set(error, why.error.status, "%s", why.error.message);
    return true;
}

void queues_close(queues *self) {
    for (list *at = self->all.next, *next; at != &self->all; at = next) {
        next = at->next;
        queues_remove(self, OWNER_OF(at, match_queue, link));
    }
}

bool queues_check_name(const char *name, refusal *why) {
    return (name[0] && strlen(name) <= QUEUE_NAME_BYTES && !strpbrk(name, "/*") &&
            text_is_printable(name)) ||
           refuse(why, REFUSAL_INVALID,
                  "a queue's name must be 1 to %d bytes without \"/\", \"*\" or control "
                  "characters, got \"%.64s\"",
                  QUEUE_NAME_BYTES, name);
}

match_queue *queues_find(const queues *self, const char *name, refusal *why) {
    LIST_EACH (match_queue, each, &self->all)
        if (strcmp(each->name, name) == 0)
            return each;
    refuse(why, REFUSAL_NOT_FOUND, "there is no queue \"%.64s\"; PUT /queues/NAME would make it",
           name);
    return NULL;
}

static match_queue *queues_add(queues *self, const char *name) {
    match_queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return NULL;
    snprintf(queue->name, sizeof queue->name, "%s", name);
    list_init(&queue->link);
    list_init(&queue->waiting);
    list_append(&self->all, &queue->link);
    self->count++;
    return queue;
}

bool queues_set(queues *self, const char *name, camber_value create, const char *maker,
                refusal *why) {
    match_queue *queue = queues_find(self, name, &(refusal){0});
    size_t others = self->bytes - (queue ? queue->create.size : 0);
    if ((!queue && self->count == QUEUES_MOST) || others + camber_value_size(create) > QUEUES_BYTES)
        return refuse(why, REFUSAL_QUOTA, "a server may have %d queues, of %d bytes in all",
                      QUEUES_MOST, QUEUES_BYTES);
    camber_buffer copy = {0};
    request_copy(create, NULL, &copy);
    if (copy.failed || (!queue && !(queue = queues_add(self, name)))) {
        camber_buffer_free(&copy);
        return error_no_memory(&why->error);
    }
    camber_buffer_free(&queue->create);
    queue->create = copy;
    self->bytes = others + copy.size;
    snprintf(queue->maker, sizeof queue->maker, "%s", maker);
    return true;
}

void queues_remove(queues *self, match_queue *queue) {
    self->count--;
    self->bytes -= queue->create.size;
    list_remove(&queue->link);
    camber_buffer_free(&queue->create);
    free(queue);
}
