/* The declarations that `tsc --checkJs` and an editor need for a scene's script. */
#ifndef PROTO_SCENE_GAME_TYPES_H
#define PROTO_SCENE_GAME_TYPES_H

#include "core/camber.h"

/* Appends a .d.ts file, whose names are all global. Check `out->failed`. */
void game_types_write(const camber_scene *scene, camber_buffer *out);

#endif
