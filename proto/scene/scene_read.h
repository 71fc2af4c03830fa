/* From the bytes of a scene file, or from a document, to a scene. Nothing here opens a file. */
#ifndef PROTO_SCENE_SCENE_READ_H
#define PROTO_SCENE_SCENE_READ_H

#include "core/camber.h"

enum { SCENE_MAX_BYTES = 16 << 20 };

typedef struct scene_options {
    camber_load_options load;
    double scale;  /* multiplies a Track's points and widths; 0 leaves them alone */
    double width;  /* of the lane of a circuit file, whatever the scale; 0 leaves it alone */
    uint32_t laps; /* sets Race.laps, adding a Race if there is none; 0 leaves it alone */
    camber_buffer *document; /* if not NULL, is given what was loaded, which names no file */
} scene_options;

/* Appends to `out` the file that a Track's `csv` names. */
typedef struct scene_files {
    bool (*read)(const void *context, const char *name, camber_buffer *out, camber_error *error);
    const void *context;
} scene_files;

/* Each returns a scene for the caller to release, or NULL. `options` may be NULL. Without `files`
 * a Track's `csv` is refused, which is right for all that comes from the wire or a recording. JSON
 * that is GeoJSON is read as a circuit. */
camber_scene *scene_read_document(camber_value document, const scene_options *options,
                                  const scene_files *files, camber_error *error);
camber_scene *scene_read_json(const void *bytes, size_t size, const scene_options *options,
                              const scene_files *files, camber_error *error);
camber_scene *scene_read_circuit(const void *bytes, size_t size, const scene_options *options,
                                 camber_error *error);

#endif
