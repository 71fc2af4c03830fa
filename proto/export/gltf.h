/* A scene's track as a glTF 2.0 binary: its surface, terrain and scattered props. */
#ifndef PROTO_EXPORT_GLTF_H
#define PROTO_EXPORT_GLTF_H

#include "core/camber.h"

/* Builds the mesh and appends the file to `out`. It only reads the scene, so any thread may call
 * it, and it takes long enough on a real circuit that a thread with ticks to keep should not.
 * Fails with CAMBER_INVALID if the scene has no track, and with CAMBER_LIMIT, before it spends the
 * memory, if the mesh would pass CAMBER_MAX_MESH_VERTICES. */
bool gltf_write(const camber_scene *scene, camber_buffer *out, camber_error *error);

/* The same for the mesh that camber_scene_mesh has already made of `scene`. */
bool gltf_write_mesh(const camber_scene *scene, const camber_mesh *mesh, camber_buffer *out,
                     camber_error *error);

#endif
