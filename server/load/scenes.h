/* Finds scenes by name: those compiled into the binary, and files. Any thread may call these, and
 * they block on the disk. Each returns a scene for the caller to release, or NULL with an error
 * that starts with the name, as each warning does. `options` may be NULL. */
#ifndef SERVER_LOAD_SCENES_H
#define SERVER_LOAD_SCENES_H

#include "proto/scene/scene_read.h"

/* For a name from the command line: a bundled scene, or the path of a scene or circuit file. A
 * Track's `csv` and a Game's `script` are relative to the scene's file. */
camber_scene *scenes_open(const char *argument, const scene_options *options, camber_error *error);

/* The same. It appends the path of each file that it tries to read to `paths`, with its NUL. */
camber_scene *scenes_open_noting(const char *argument, const scene_options *options,
                                 camber_buffer *paths, camber_error *error);

/* For a name from a client: a bundled scene, or a file directly in `folder`, which may be NULL.
 * Its ending may be left off. Neither the name nor a file that it names can reach outside
 * the folder, and no error gives the folder's path away. */
camber_scene *scenes_find(const char *folder, const char *name, const scene_options *options,
                          camber_error *error);

/* Whether `name` has the ending of a scene or a circuit file. */
bool scenes_is_file_name(const char *name);

/* What to call the scene in lists and recordings: `argument` without its folders. */
const char *scenes_label(const char *argument);

typedef struct scenes_bundled {
    const char *name;
    const unsigned char *bytes;
    size_t size;
} scenes_bundled;

/* The scenes of server/scenes/, and their scripts. Each list is ended by a NULL name. */
extern const scenes_bundled scenes_bundle[], scenes_scripts[];

#endif
