#include "tools/client/session/requests.h"

#include <string.h>

#include "core/data/error.h"

typedef struct requests_slot slot;

/* A program has the ids from 0 up, and pings have those from -1 down. These lie between. */
static double requests_id(uint32_t number) {
    return -(double)number / 0x1p32;
}

static slot *requests_find(requests *self, uint32_t number) {
    for (slot *each = self->slots; each < self->slots + CAMBER_MAX_REQUESTS; each++)
        if (each->number == number)
            return each;
    return NULL;
}

void requests_free(requests *self) {
    for (slot *each = self->slots; each < self->slots + CAMBER_MAX_REQUESTS; each++)
        camber_buffer_free(&each->reply);
    camber_buffer_free(&self->given);
}

static bool requests_check(const char *type, camber_value keys, camber_error *error) {
    static const char *const unanswered[] = {"input", "reset", "restore", "desync", "takeover"};
    if (!type || (keys.at && camber_kind_of(keys) != CAMBER_MAP))
        return error_set(error, CAMBER_INVALID, "a request needs a type, and its keys as a map");
    for (size_t i = 0; i < sizeof unanswered / sizeof *unanswered; i++)
        if (strcmp(type, unanswered[i]) == 0)
            return error_set(error, CAMBER_INVALID, "%s: has no reply to fetch; just send it",
                             type);
    return true;
}

uint32_t requests_open(requests *self, const char *type, camber_value keys, camber_buffer *out,
                       camber_error *error) {
    slot *spare = requests_find(self, 0);
    if (!requests_check(type, keys, error))
        return 0;
    if (!spare)
        return error_set(error, CAMBER_LIMIT, "%d requests are open; fetch their replies first",
                         CAMBER_MAX_REQUESTS);
    do
        self->last_number++;
    while (requests_find(self, self->last_number)); /* which passes over 0 too */
    size_t map = camber_open_map(out, NULL);
    camber_put_text(out, "type", type);
    camber_put_number(out, "id", requests_id(self->last_number));
    CAMBER_EACH (item, keys)
        if (strcmp(item.key, "type") != 0 && strcmp(item.key, "id") != 0)
            camber_put(out, item.key, item.value);
    camber_close(out, map);
    if (out->failed)
        return error_no_memory(error);
    return spare->number = self->last_number;
}

bool requests_hear(requests *self, camber_value message) {
    double id = camber_number(camber_get(message, "id"));
    for (slot *each = self->slots; id < 0 && each < self->slots + CAMBER_MAX_REQUESTS; each++)
        if (requests_id(each->number) == id && !each->lost && !each->reply.size) {
            camber_put(&each->reply, NULL, message);
            return !each->reply.failed;
        }
    return true;
}

void requests_lose(requests *self) {
    for (slot *each = self->slots; each < self->slots + CAMBER_MAX_REQUESTS; each++)
        each->lost = each->number && !camber_value_in(&each->reply).at;
}

camber_value requests_take(requests *self, uint32_t number) {
    slot *found = number ? requests_find(self, number) : NULL;
    if (!found || !(found->lost || camber_value_in(&found->reply).at))
        return (camber_value){0};
    camber_buffer *given = &self->given;
    camber_buffer_free(given);
    *given = found->reply;
    if (found->lost) {
        camber_buffer_clear(given);
        size_t map = camber_open_map(given, NULL);
        camber_put_text(given, "type", "error");
        camber_put_text(given, "code", "lost");
        camber_put_text(given, "message", "the connection ended before the reply came");
        camber_close(given, map);
    }
    *found = (slot){0};
    return camber_value_in(given);
}
