/* What scenes may hold, written from camber_catalogue. Check `out->failed`. */
#ifndef PROTO_SCENE_SCHEMA_H
#define PROTO_SCENE_SCHEMA_H

#include "core/camber.h"

/* Appends a JSON Schema (draft 7) as a value. Like a strict load, it refuses unknown names. It does
 * not know the rules that tie one prop to another. */
void schema_write(camber_value catalogue, camber_buffer *out);

/* Appends the reference page of components, commands and events, as Markdown. */
void schema_write_reference(camber_value catalogue, camber_buffer *out);

#endif
