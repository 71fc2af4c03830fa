/* Classes for a row of seats, which get them in turn. It holds places among the scene's classes,
 * so it suits the same scene drawn for any seed. Start from {0}. */
#ifndef SERVER_LOAD_CLASS_LIST_H
#define SERVER_LOAD_CLASS_LIST_H

#include "core/camber.h"

typedef struct class_list {
    uint32_t count;
    uint16_t places[CAMBER_MAX_SEATS];
} class_list;

/* Each appends, and starts an error with `where`. The name "" stands for no class. */
bool class_list_add(class_list *list, const camber_scene *scene, const char *const *names,
                    size_t count, const char *where, camber_error *error);
bool class_list_read(class_list *list, const camber_scene *scene, camber_value names,
                     const char *where, camber_error *error);

/* NULL for no class. */
const char *class_list_at(const class_list *list, const camber_scene *scene, uint32_t turn);

/* Has the first frame of a world give its seats their classes, from the seat `first` on. */
bool class_list_dress(const class_list *list, const camber_world *world, uint32_t first,
                      camber_frame *frame, camber_error *error);

#endif
