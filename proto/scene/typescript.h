/* TypeScript types, written from camber_catalogue. Check `out->failed`. */
#ifndef PROTO_SCENE_TYPESCRIPT_H
#define PROTO_SCENE_TYPESCRIPT_H

#include "core/camber.h"

/* Appends the interfaces `WorldEvents` and `Commands`, each after `prefix`, such as "export ". */
void typescript_write_messages(camber_value catalogue, const char *prefix, camber_buffer *out);

/* Appends the interface `Components`, of each component's props. */
void typescript_write_components(camber_value catalogue, camber_buffer *out);

#endif
