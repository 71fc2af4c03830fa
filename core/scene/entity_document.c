#include "core/scene/entity_document.h"

/* `data` is the user's own, and no rules will ever read it. */
const rules_name entity_keys[] = {
    {.name = "tags"}, {.name = "active"}, {.name = "components"}, {"data", .since = 2}, {0}};

static bool entity_check_name(const reader *at, const char *what, const char *name) {
    if (!name[0])
        return reader_fail(at, "%s cannot be empty", what);
    if (strlen(name) > ENTITY_AUTHORED_ID_BYTES)
        return reader_limit(at, "%s may have %d bytes, got %zu", what, ENTITY_AUTHORED_ID_BYTES,
                            strlen(name));
    return true;
}

/* Numbers are doubles, so a long id has lost its last digits on the way here. */
static bool entity_check_digits(const reader *at, camber_value data) {
    if (camber_kind_of(data) == CAMBER_NUMBER && fabs(camber_number(data)) >= 0x1p53)
        return reader_fail(at, "is 2^53 or more, where numbers lose digits; write it as text");
    CAMBER_EACH (item, data) {
        reader inner = reader_item(at, &item);
        if (!entity_check_digits(&inner, item.value))
            return false;
    }
    return true;
}

static bool entity_check_data(const reader *at, camber_value data) {
    return field_check_any(at, data) && entity_check_digits(at, data);
}

static const char *entity_advice(const reader *at) {
    return rules_names_have(entity_keys, "data", at->rules) ? "your own values go in \"data\""
                                                            : NULL;
}

static bool entity_check_keys(const reader *at, camber_value given) {
    if (camber_kind_of(given) != CAMBER_MAP)
        return reader_expected(at, "an entity: a map with \"components\"", given);
    CAMBER_EACH (item, given) {
        reader inner = reader_item(at, &item);
        text_guess guess = {.wanted = item.key, .advice = entity_advice(at)};
        if (rules_names_have(entity_keys, item.key, at->rules)) {
            if (camber_get(given, item.key).at != item.value.at)
                return reader_fail(&inner, "is given twice");
            if (strcmp(item.key, "data") == 0 && !entity_check_data(&inner, item.value))
                return false;
            continue;
        }
        if (component_find(item.key, at->rules) >= 0)
            return reader_fail(&inner, "is a component, so it belongs under \"components\"");
        for (const rules_name *key = entity_keys; key->name; key++)
            if (IN_RULES(key, at->rules))
                text_guess_offer(&guess, key->name);
        if (!reader_unknown(&inner, "key", &guess) || !field_check_any(&inner, item.value))
            return false;
    }
    return true;
}

/* Finds each known component of `map`, and reports the others. */
static bool entity_find_components(const reader *at, camber_value map,
                                   camber_value found[COMPONENT_COUNT]) {
    reader here = reader_key(at, "components");
    if (map.at && camber_kind_of(map) != CAMBER_MAP)
        return reader_expected(&here, "a map from component names to their props", map);
    CAMBER_EACH (item, map) {
        reader inner = reader_item(at, &item);
        int id = component_find(item.key, at->rules);
        if (id >= 0 && found[id].at)
            return reader_fail(&inner, "is given twice");
        if (id >= 0) {
            found[id] = item.value;
            continue;
        }
        if (!component_only_draws(item.key, at->rules)) {
            text_guess guess = component_guess(item.key, at->rules);
            guess.advice = entity_advice(at);
            if (!reader_unknown(&inner, "component", &guess))
                return false;
        }
        if (!field_check_any(&inner, item.value))
            return false;
    }
    return true;
}

bool entity_load_tags(const reader *at, camber_value tags, entity *e) {
    reader here = reader_key(at, "tags");
    if (tags.at && camber_kind_of(tags) != CAMBER_LIST)
        return reader_expected(&here, "a list of texts", tags);
    memset(e->tags, 0, sizeof e->tags);
    camber_buffer out = {.data = e->tags, .capacity = sizeof e->tags, .fixed = true};
    size_t list = camber_open_list(&out, NULL);
    CAMBER_EACH (item, tags) {
        reader inner = reader_item(&here, &item);
        if (camber_kind_of(item.value) != CAMBER_TEXT)
            return reader_expected(&inner, "text", item.value);
        camber_put(&out, NULL, item.value);
    }
    camber_close(&out, list);
    return !out.failed ||
           reader_limit(&here, "may take %d bytes in all, counting 2 more for each, got %zu",
                        ENTITY_TAG_BYTES - (int)list, camber_value_size(tags) - list);
}

/* A SingleTrack is enough to make a car. `none` is an empty map. */
static void entity_imply_parts(camber_value found[COMPONENT_COUNT], camber_value none) {
    if (found[PART_SINGLE_TRACK].at && !found[PART_CAR_DRIVE].at)
        found[PART_CAR_DRIVE] = none;
    if (found[PART_SINGLE_TRACK].at && !found[PART_MESH].at)
        found[PART_MESH] = none;
}

static void entity_size_as_model(camber_value given, entity *e) {
    if (camber_get(given, "size").at || camber_get(given, "diameter").at)
        return;
    mesh *looks = entity_part(e, PART_MESH);
    vec3 size = single_track_size(entity_part(e, PART_SINGLE_TRACK));
    looks->width = camber_get(given, "width").at ? looks->width : size.x;
    looks->height = camber_get(given, "height").at ? looks->height : size.y;
    looks->depth = camber_get(given, "depth").at ? looks->depth : size.z;
    if (!camber_get(given, "position").at)
        looks->position.y = looks->height / 2;
}

/* What cars run into or over must not end up at the origin by oversight. */
static const rules_name entity_fixtures[] = {
    {"SurfacePatch", .since = 2}, {"Trigger", .since = 2}, {"Obstacle", .since = 2}, {0}};

static bool entity_check_placed(const reader *at, const camber_value found[COMPONENT_COUNT],
                                const entity *e) {
    const uint32_t placing = BIT(PART_MESH) | BIT(PART_POOL) | BIT(PART_ATTACH) |
                             BIT(PART_TRACK_MOVER) | BIT(PART_CAR_DRIVE);
    bool placed = (e->parts & placing) || camber_get(found[PART_OBSTACLE], "center").at ||
                  entity_tagged(e, "player") || entity_tagged(e, "class");
    for (component_id part = 0; part < PART_COUNT && !placed; part++) {
        reader here = reader_key(at, components[part].name);
        if (entity_has(e, part) && rules_names_have(entity_fixtures, here.key, at->rules))
            return reader_fail(&here,
                               "nothing places it, so it would lie at the origin; give the entity "
                               "a MeshPrimitive with a position, a Pool or an Attach%s",
                               part == PART_OBSTACLE ? ", or this a center" : "");
    }
    return true;
}

static bool entity_check_projectile(const reader *at, const entity *e) {
    const uint32_t rivals = BIT(PART_CAR_DRIVE) | BIT(PART_VELOCITY) | BIT(PART_ATTACH) |
                            BIT(PART_TRACK_MOVER) | BIT(PART_OBSTACLE);
    reader here = reader_key(at, components[PART_PROJECTILE].name);
    if (!entity_has(e, PART_POOL))
        return reader_fail(&here, "shots come from a pool, so give the entity a Pool");
    return !(e->parts & rivals) ||
           reader_fail(&here, "a shot moves and hits by itself, so it can have no %s",
                       components[__builtin_ctz(e->parts & rivals)].name);
}

/* Whether the entity is given a place on the plan, and no height. */
static bool entity_lacks_y(const camber_value found[COMPONENT_COUNT]) {
    camber_value position = camber_get(found[PART_MESH], "position");
    return position.at ? field_lacks_y(position)
                       : camber_get(found[PART_OBSTACLE], "center").at != NULL;
}

/* Gives the defaults that come from outside a part's own props. */
static bool entity_settle(const reader *at, const camber_value found[COMPONENT_COUNT], entity *e) {
    if (entity_has(e, PART_SINGLE_TRACK))
        entity_size_as_model(found[PART_MESH], e);
    entity_follow_model(e);
    if (entity_has(e, PART_MESH)) {
        mesh *looks = entity_part(e, PART_MESH);
        if (!camber_get(found[PART_MESH], "grounded").at)
            looks->grounded = entity_lacks_y(found) && entity_can_land(at->rules);
        e->body = (body){.x = looks->position.x,
                         .y = looks->position.y,
                         .z = looks->position.z,
                         .yaw = real_wrap_angle(looks->rotation.y)};
    }
    if (entity_has(e, PART_OBSTACLE)) {
        vec2 *center = &((obstacle *)entity_part(e, PART_OBSTACLE))->center;
        if (!camber_get(found[PART_OBSTACLE], "center").at)
            *center = (vec2){e->body.x, e->body.z};
        e->body.x = center->x;
        e->body.z = center->z;
    }
    if (!entity_has(e, PART_POOL))
        return true;
    pool *blueprint = entity_part(e, PART_POOL);
    reader here = reader_key(at, components[PART_POOL].name);
    if (!blueprint->name[0])
        memcpy(blueprint->name, e->identity.id, sizeof blueprint->name);
    return entity_check_name(&here, "its name", blueprint->name);
}

bool entity_load(const reader *at, const char *id, camber_value given, entity_room *room) {
    camber_value found[COMPONENT_COUNT] = {0}, active = camber_get(given, "active");
    reader active_at = reader_key(at, "active");
    if (!entity_check_name(at, "an id", id) || !entity_check_keys(at, given) ||
        !entity_find_components(at, camber_get(given, "components"), found))
        return false;
    if (active.at && camber_kind_of(active) != CAMBER_BOOL)
        return reader_expected(&active_at, "true or false", active);

    uint8_t bytes[16];
    camber_buffer none = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    camber_close(&none, camber_open_map(&none, NULL));
    entity_imply_parts(found, camber_value_in(&none));

    entity *e = &room->entity;
    uint32_t parts = 0;
    for (component_id part = 0; part < PART_COUNT; part++)
        parts |= found[part].at ? BIT(part) : 0;
    entity_shape(e, parts);
    memcpy(e->identity.id, id, strlen(id) + 1);
    e->identity.active = !active.at || camber_bool(active);
    e->identity.held = !entity_has(e, PART_POOL);
    for (component_id part = 0; part < PART_COUNT; part++) {
        reader inner = reader_key(at, components[part].name);
        if (found[part].at &&
            !field_load(&inner, components[part].props, found[part], entity_part(e, part)))
            return false;
    }
    return entity_load_tags(at, camber_get(given, "tags"), e) &&
           (!entity_has(e, PART_PROJECTILE) || entity_check_projectile(at, e)) &&
           entity_check_placed(at, found, e) && entity_settle(at, found, e);
}

static void entity_write_part(const entity *e, component_id part, camber_value given,
                              uint32_t rules, camber_buffer *out) {
    size_t map = camber_open_map(out, components[part].name);
    field_write(components[part].props, entity_part(e, part), given, rules, out);
    camber_close(out, map);
}

bool entity_write(const entity *e, camber_value given, uint32_t rules,
                  entity_other_writer *write_other, void *context, camber_buffer *out) {
    static const char *const written[] = {"tags", "active", "components", NULL};
    size_t whole = camber_open_map(out, e->identity.id);
    camber_put(out, "tags", entity_tags(e));
    if (!e->identity.active)
        camber_put_bool(out, "active", false);

    camber_value authored = camber_get(given, "components");
    size_t map = camber_open_map(out, "components");
    for (component_id part = 0; part < PART_COUNT; part++)
        if (entity_has(e, part))
            entity_write_part(e, part, camber_get(authored, components[part].name), rules, out);
    CAMBER_EACH (item, authored) {
        int id = component_find(item.key, rules);
        if (id < 0 || (id >= PART_COUNT && !write_other))
            camber_put(out, item.key, item.value);
        else if (id >= PART_COUNT && !write_other(context, &item, out))
            return false;
    }
    camber_close(out, map);

    CAMBER_EACH (item, given)
        if (field_choice(written, item.key) < 0)
            camber_put(out, item.key, item.value);
    camber_close(out, whole);
    return true;
}
