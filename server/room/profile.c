#include "server/room/profile.h"

#include "core/data/field.h"
#include "server/access/token.h"

static bool profile_check_classes(const reader *at, camber_value classes) {
    if (classes.at && camber_kind_of(classes) == CAMBER_NULL)
        return reader_fail(at, "may take %d bytes", TOKEN_VALUE_BYTES);
    if (classes.at && camber_kind_of(classes) != CAMBER_LIST)
        return reader_expected(at, "a list of classes", classes);
    if (camber_value_size(classes) > TOKEN_VALUE_BYTES)
        return reader_fail(at, "may take %d bytes", TOKEN_VALUE_BYTES);
    CAMBER_EACH (item, classes) {
        reader inner = reader_item(at, &item);
        if (camber_kind_of(item.value) != CAMBER_TEXT)
            return reader_expected(&inner, "the id of a class", item.value);
    }
    return true;
}

static bool profile_check_data(const reader *at, camber_value data) {
    if (!data.at)
        return true;
    if (camber_kind_of(data) == CAMBER_NULL || camber_value_size(data) > PROFILE_DATA_BYTES)
        return reader_fail(at, "may take %d bytes", PROFILE_DATA_BYTES);
    if (camber_kind_of(data) != CAMBER_MAP)
        return reader_expected(at, "a map", data);
    return field_nests_within(data, PROFILE_DATA_DEPTH) ||
           reader_fail(at, "may nest %d deep", PROFILE_DATA_DEPTH);
}

bool profile_check(camber_value classes, camber_value data, camber_error *error) {
    reader root = {.error = error};
    reader at_classes = reader_key(&root, "classes"), at_data = reader_key(&root, "data");
    return profile_check_classes(&at_classes, classes) && profile_check_data(&at_data, data);
}

void profile_write(const char *class_name, camber_value classes, camber_value data, const char *key,
                   camber_buffer *out) {
    size_t map = camber_open_map(out, key);
    if (class_name[0])
        camber_put_text(out, "class", class_name);
    camber_put(out, "classes", classes);
    camber_put(out, "data", data);
    camber_close(out, map);
}

const char *profile_class(camber_value profile, const camber_scene *scene) {
    return camber_scene_class(scene, 0) ? camber_text(camber_get(profile, "class")) : "";
}

bool profile_allows(camber_value profile, const camber_scene *scene, const char *name) {
    camber_value classes = camber_get(profile, "classes");
    const char *own = profile_class(profile, scene);
    bool allowed = strcmp(name, own) == 0 || (!own[0] && !classes.at);
    CAMBER_EACH (item, classes)
        allowed |= strcmp(camber_text(item.value), name) == 0;
    return allowed;
}
