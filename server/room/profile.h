/* What a driver brings to a seat beside a name: the classes that are theirs to pick, and the `data`
 * that everyone in the room is shown. It is a map of `class`, `classes` and `data`, each optional.
 */
#ifndef SERVER_ROOM_PROFILE_H
#define SERVER_ROOM_PROFILE_H

#include "core/camber.h"

enum { PROFILE_DATA_BYTES = 512, PROFILE_DATA_DEPTH = 4 };

/* Either may be absent. One that is null did not fit in its token. */
bool profile_check(camber_value classes, camber_value data, camber_error *error);

void profile_write(const char *class_name, camber_value classes, camber_value data, const char *key,
                   camber_buffer *out);

/* The class that it gets without picking, or "". The second says if it may pick `name`, which is ""
 * for the plain car. A token may be for any room, so it binds only where the scene has classes. */
const char *profile_class(camber_value profile, const camber_scene *scene);
bool profile_allows(camber_value profile, const camber_scene *scene, const char *name);

#endif
