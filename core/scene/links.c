#include "core/scene/links.h"

#include "core/scene/classes.h"

static bool links_check_entity_name(const reader *at, const char *prop, const camber_scene *scene,
                                    const char *id) {
    const entity *named = scene_find(scene, id);
    reader here = reader_key(at, prop);
    if (named && !named->identity.held)
        return reader_fail(&here, "\"%s\" is a %s, which is never in the world", id,
                           named->is_class ? "class" : "blueprint");
    if (!id[0] || named || scene_mints_id(scene, id))
        return true;
    text_guess guess = {.wanted = id};
    for (uint32_t i = 0; i < scene->entity_count; i++)
        text_guess_offer(&guess, scene->entities[i]->identity.id);
    return reader_fail(&here, "no entity is called \"%s\"; the nearest is \"%s\"", id, guess.best);
}

static void links_check_pool_name(const reader *at, const char *prop, const camber_scene *scene,
                                  const char *name) {
    reader here = reader_key(at, prop);
    if (!scene_find_pool(scene, name))
        reader_warn(&here, "no Pool is called \"%s\", so requests to it are dropped", name);
}

static bool links_check_treadmill(const reader *at, const camber_scene *scene,
                                  const treadmill *road) {
    const entity *player = scene_find(scene, road->player);
    if (road->scroll_speed != 0 && player && entity_enables(player, PART_CAR_DRIVE) &&
        !((car_drive *)entity_part(player, PART_CAR_DRIVE))->hold_z)
        reader_warn(at,
                    "the road scrolls and \"%s\" drives itself too, so their speeds add up; set "
                    "scrollSpeed to 0, or holdZ on the car",
                    road->player);
    if (scene->course)
        reader_warn(at, "the scene has a Track, so cars follow that and not these slabs");
    return links_check_entity_name(at, "player", scene, road->player);
}

static bool links_check_spawner(const reader *at, const camber_scene *scene,
                                const spawner *traffic) {
    if (traffic->enemy_chance < 1)
        links_check_pool_name(at, "trafficPool", scene, traffic->traffic_pool);
    if (traffic->enemy_chance > 0)
        links_check_pool_name(at, "enemyPool", scene, traffic->enemy_pool);
    return links_check_entity_name(at, "player", scene, traffic->player);
}

static bool links_check_part(const reader *at, const camber_scene *scene, const entity *e,
                             component_id part) {
    const void *props = entity_part(e, part);
    if ((BIT(part) & PARTS_OF_MARKERS) && (scene_is_seat(e) || entity_has(e, PART_POOL)))
        return reader_fail(at, "belongs on an entity of its own, not on a seat or a blueprint");
    switch (part) {
    case PART_TREADMILL:
        return links_check_treadmill(at, scene, props);
    case PART_SPAWNER:
        return links_check_spawner(at, scene, props);
    case PART_ATTACH:
        return links_check_entity_name(at, "target", scene, ((const attach *)props)->target);
    case PART_SCATTER:
        links_check_pool_name(at, "pool", scene, ((const scatter *)props)->pool);
        return true;
    case PART_POOL: {
        const entity *first = scene_find_pool(scene, ((const pool *)props)->name);
        return first == e || reader_fail(at, "\"%s\" already has a Pool called \"%s\"",
                                         first->identity.id, ((const pool *)props)->name);
    }
    default:
        return true;
    }
}

static void links_check_tags(const reader *at, const entity *e) {
    reader here = reader_key(at, "tags");
    CAMBER_EACH (item, entity_tags(e)) {
        text_guess guess = {.wanted = camber_text(item.value)};
        text_guess_offer(&guess, "player");
        if (guess.distance <= 1)
            reader_warn(&here,
                        "\"%s\" makes no seat here; a seat is tagged exactly \"player\", and is no "
                        "blueprint",
                        guess.wanted);
    }
}

bool links_check(const reader *root, const camber_scene *scene) {
    for (uint32_t i = 0; i < scene->entity_count; i++) {
        const entity *e = scene->by_id[i];
        reader at = reader_key(root, e->identity.id);
        if (i && strcmp(scene->by_id[i - 1]->identity.id, e->identity.id) == 0)
            return reader_fail(&at, "is given twice");
        if (scene_mints_id(scene, e->identity.id))
            return reader_fail(&at,
                               "is the id of a cloned seat or a pool's instance; choose another");
        if (e->is_class && !classes_check(&at, scene, e))
            return false;
        if (!scene->seat_count)
            links_check_tags(&at, e);
        for (component_id part = 0; part < PART_COUNT; part++) {
            reader inner = reader_key(&at, components[part].name);
            if (entity_has(e, part) && !links_check_part(&inner, scene, e, part))
                return false;
        }
    }
    return true;
}
