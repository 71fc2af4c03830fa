/* Checks each `on` before the script runs: its type, and the keys that its handler reads from the
 * event. It follows a handler that is written in place, or named at the top level. */
#ifndef CORE_GAME_CHECK_EVENT_KEYS_H
#define CORE_GAME_CHECK_EVENT_KEYS_H

#include "core/scene/scene.h"

/* Returns false if it runs out of memory. */
bool event_keys_check(const camber_scene *scene, js_fault *fault);

#endif
