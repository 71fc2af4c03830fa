/* The requests whose replies a program has yet to fetch. Start from {0}. */
#ifndef TOOLS_CLIENT_SESSION_REQUESTS_H
#define TOOLS_CLIENT_SESSION_REQUESTS_H

#include "tools/client/camber_session.h"

typedef struct requests {
    struct requests_slot {
        uint32_t number; /* 0 if it is free */
        bool lost;
        camber_buffer reply;
    } slots[CAMBER_MAX_REQUESTS];
    uint32_t last_number;
    camber_buffer given;
} requests;

void requests_free(requests *self);

/* Writes the request to `out` with an id, and returns its number, or 0 on failure. */
uint32_t requests_open(requests *self, const char *type, camber_value keys, camber_buffer *out,
                       camber_error *error);

/* Keeps the message if it answers one. Returns false when memory runs out. */
bool requests_hear(requests *self, camber_value message);

/* The connection is over, so those that have no reply will get none. */
void requests_lose(requests *self);

/* As camber_session_reply. */
camber_value requests_take(requests *self, uint32_t number);

#endif
