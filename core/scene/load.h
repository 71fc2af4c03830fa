/* Turning a document into a scene. */
#ifndef CORE_SCENE_LOAD_H
#define CORE_SCENE_LOAD_H

#include "core/camber.h"

/* A new reference to the scene as `rules` read it and `seed` draws it, which is `scene` itself if
 * neither makes a difference. */
camber_scene *load_for_run(camber_scene *scene, uint32_t rules, uint64_t seed, camber_error *error);

#endif
