#include "server/net/shared_bytes.h"

#include <stdlib.h>

shared_bytes *shared_bytes_create(camber_buffer *bytes) {
    shared_bytes *self = bytes->failed ? NULL : malloc(sizeof *self);
    if (self)
        *self = (shared_bytes){1, *bytes};
    else
        camber_buffer_free(bytes);
    *bytes = (camber_buffer){0};
    return self;
}

shared_bytes *shared_bytes_retain(shared_bytes *self) {
    if (self)
        self->holders++;
    return self;
}

void shared_bytes_release(shared_bytes *self) {
    if (!self || --self->holders)
        return;
    camber_buffer_free(&self->bytes);
    free(self);
}
