#include "core/data/merge.h"

static void merge_write(camber_buffer *out, const char *key, camber_value base, camber_value over,
                        int depth, bool null_removes) {
    if (null_removes && camber_kind_of(over) == CAMBER_NULL)
        return;
    if (!depth || camber_kind_of(over) != CAMBER_MAP) {
        camber_put(out, key, over.at ? over : base);
        return;
    }
    size_t map = camber_open_map(out, key);
    CAMBER_EACH (item, camber_kind_of(base) == CAMBER_MAP ? base : (camber_value){0})
        merge_write(out, item.key, item.value, camber_get(over, item.key), depth - 1, null_removes);
    CAMBER_EACH (item, over)
        if (!camber_get(base, item.key).at)
            merge_write(out, item.key, (camber_value){0}, item.value, depth - 1, null_removes);
    camber_close(out, map);
}

void merge_put(camber_buffer *out, const char *key, camber_value base, camber_value over,
               int depth) {
    merge_write(out, key, base, over, depth, false);
}

void merge_patch(camber_buffer *out, const char *key, camber_value base, camber_value over,
                 int depth) {
    merge_write(out, key, base, over, depth, true);
}
