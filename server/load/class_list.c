#include "server/load/class_list.h"

#include "core/data/reader.h"

#include <string.h>

static bool class_list_append(class_list *list, const camber_scene *scene, const char *name,
                              camber_error *error) {
    if (list->count == CAMBER_MAX_SEATS)
        return error_set(error, CAMBER_LIMIT, "may name %d classes", CAMBER_MAX_SEATS);
    if (!camber_scene_check_class(scene, name, error))
        return false;
    uint16_t place = 0; /* which ends past the last for "" */
    while (camber_scene_class(scene, place) && strcmp(camber_scene_class(scene, place), name) != 0)
        place++;
    list->places[list->count++] = place;
    return true;
}

bool class_list_add(class_list *list, const camber_scene *scene, const char *const *names,
                    size_t count, const char *where, camber_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!class_list_append(list, scene, names[i], error))
            return error_prefix(error, "%s", where);
    return true;
}

bool class_list_read(class_list *list, const camber_scene *scene, camber_value names,
                     const char *where, camber_error *error) {
    reader root = {.error = error}, at = reader_key(&root, where);
    if (names.at && camber_kind_of(names) != CAMBER_LIST)
        return reader_expected(&at, "a list of classes", names);
    CAMBER_EACH (item, names) {
        reader inner = reader_item(&at, &item);
        if (camber_kind_of(item.value) != CAMBER_TEXT)
            return reader_expected(&inner, "the id of a class", item.value);
        if (!class_list_append(list, scene, camber_text(item.value), error))
            return error_prefix(error, "%s[%zu]", where, item.index);
    }
    return true;
}

const char *class_list_at(const class_list *list, const camber_scene *scene, uint32_t turn) {
    return list->count ? camber_scene_class(scene, list->places[turn % list->count]) : NULL;
}

bool class_list_dress(const class_list *list, const camber_world *world, uint32_t first,
                      camber_frame *frame, camber_error *error) {
    for (uint32_t seat = first; seat < camber_world_seats(world); seat++) {
        const char *name = class_list_at(list, camber_world_scene(world), seat - first);
        if (name &&
            !camber_frame_add_seat_as(frame, camber_world_seat_id(world, seat), name, error))
            return false;
    }
    return true;
}
