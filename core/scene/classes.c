#include "core/scene/classes.h"

#define CLASS_TAG "class"

/* What a seat keeps of its own where its class has none. */
#define KEPT_PARTS (BIT(PART_MESH) | BIT(PART_CAR_DRIVE) | BIT(PART_DRIVER) | BIT(PART_VARS))

static const rules_name class_tags[] = {{CLASS_TAG, .since = 2}, {0}};

static bool classes_find_tag(const reader *at, const entity *e) {
    reader here = reader_key(at, "tags");
    if (entity_tagged(e, CLASS_TAG))
        return true;
    CAMBER_EACH (item, entity_tags(e)) {
        text_guess guess = {.wanted = camber_text(item.value)};
        text_guess_offer(&guess, CLASS_TAG);
        if (guess.distance == 0)
            reader_warn(&here, "\"%s\" makes no class; a class is tagged exactly \"" CLASS_TAG "\"",
                        guess.wanted);
    }
    return false;
}

bool classes_tagged(const reader *at, const entity *e) {
    return rules_names_have(class_tags, CLASS_TAG, at->rules) && classes_find_tag(at, e);
}

/* The seat's tags, and then the class's. Returns false if they do not fit. */
static bool classes_join_tags(const entity *plain, const entity *kind, entity *car) {
    camber_buffer out = {.data = car->tags, .capacity = sizeof car->tags, .fixed = true};
    size_t list = camber_open_list(&out, NULL);
    CAMBER_EACH (item, entity_tags(plain))
        camber_put(&out, NULL, item.value);
    CAMBER_EACH (item, kind ? entity_tags(kind) : (camber_value){0}) {
        const char *tag = camber_text(item.value);
        if (strcmp(tag, CLASS_TAG) != 0 && !entity_tagged(plain, tag))
            camber_put(&out, NULL, item.value);
    }
    camber_close(&out, list);
    return !out.failed;
}

static bool classes_check_vars(const reader *at, const entity *seat, const entity *kind) {
    if (!entity_has(seat, PART_VARS))
        return true;
    reader here = reader_key(at, components[PART_VARS].name);
    vars joined = *(vars *)entity_part(seat, PART_VARS);
    CAMBER_EACH (item, entity_vars(kind))
        if (camber_get(entity_vars(seat), item.key).at &&
            !vars_set(&here, &joined, item.key, item.value))
            return false;
    return vars_merge(&here, &joined, (camber_value){0}, entity_vars(kind));
}

/* A class adds to the seat's variables, and what an earlier one brought goes. */
static void classes_join_vars(const entity *car, const entity *plain, const entity *earlier,
                              const entity *kind, vars *out) {
    const reader unheard = {0};
    *out = *(vars *)entity_part(entity_has(car, PART_VARS) ? car : plain, PART_VARS);
    if (earlier) {
        vars since = *out;
        vars_merge(&unheard, &since, entity_vars(earlier), (camber_value){0});
        *out = *(vars *)entity_part(plain, PART_VARS);
        vars_merge(&unheard, out, (camber_value){0}, vars_all(&since));
    }
    if (kind)
        vars_merge(&unheard, out, (camber_value){0}, entity_vars(kind));
}

void classes_renew_vars(const camber_scene *scene, entity *car) {
    const entity *plain = classes_plain_seat(scene, car), *kind = classes_of(scene, car);
    if (entity_has(plain, PART_VARS))
        classes_join_vars(plain, plain, NULL, kind, entity_part(car, PART_VARS));
    else if (entity_has(car, PART_VARS))
        *(vars *)entity_part(car, PART_VARS) = *(vars *)entity_part(kind, PART_VARS);
}

bool classes_check(const reader *at, const camber_scene *scene, const entity *kind) {
    reader tags_at = reader_key(at, "tags");
    if (entity_tagged(kind, "player"))
        return reader_fail(&tags_at, "a class is never in the world, so it cannot be a seat too; "
                                     "tag another entity \"player\"");
    for (component_id part = 0; part < PART_COUNT; part++) {
        reader part_at = reader_key(at, components[part].name);
        if (kind->parts & BIT(part) & (PARTS_OF_MARKERS | BIT(PART_POOL)))
            return reader_fail(&part_at, "belongs on an entity of its own, not on a class");
    }
    if (!scene->seat_count)
        reader_warn(&tags_at, "no seat can have this class; tag an entity \"player\"");
    for (uint32_t i = 0; i < scene->entity_count; i++) {
        const entity *seat = scene->entities[i];
        if (scene_is_seat(seat) && !classes_join_tags(seat, kind, &(entity){0}))
            return reader_limit(&tags_at,
                                "with those of \"%s\", they are more than one car may have",
                                seat->identity.id);
        if (scene_is_seat(seat) && !classes_check_vars(at, seat, kind))
            return false;
    }
    return true;
}

bool classes_find(const camber_scene *scene, const char *name, int64_t *number,
                  camber_error *error) {
    text_guess guess = {.wanted = name};
    for (*number = scene->class_count; *number > 0; --*number) {
        const char *id = scene->classes[*number - 1]->identity.id;
        if (strcmp(id, name) == 0)
            return true;
        text_guess_offer(&guess, id);
    }
    if (!name[0])
        return true;
    if (!guess.best)
        return error_set(error, CAMBER_INVALID, "no class is called \"%.64s\"; the scene has none",
                         name);
    return error_set(error, CAMBER_INVALID, "no class is called \"%.64s\"; the nearest is \"%s\"",
                     name, guess.best);
}

const entity *classes_plain_seat(const camber_scene *scene, const entity *car) {
    const entity *authored = scene_find(scene, car->identity.id);
    return authored ? authored : scene_first_seat(scene);
}

uint32_t classes_parts(const entity *plain, const entity *kind) {
    if (!kind)
        return plain->parts;
    uint32_t model = entity_has(kind, PART_CAR_DRIVE) ? 0 : BIT(PART_SINGLE_TRACK);
    return kind->parts | (plain->parts & (KEPT_PARTS | model));
}

uint32_t classes_possible_parts(const camber_scene *scene, const entity *plain) {
    uint32_t parts = plain->parts;
    for (uint32_t i = 0; i < scene->class_count; i++)
        parts |= scene->classes[i]->parts;
    return parts;
}

void classes_dress(const camber_scene *scene, const entity *car, const entity *kind, entity *out) {
    const entity *plain = classes_plain_seat(scene, car), *earlier = classes_of(scene, car);
    uint32_t own = car->parts & ~(earlier ? earlier->parts : 0); /* with any retuning */
    entity_shape(out, classes_parts(plain, kind));
    out->slot = car->slot;
    out->identity = car->identity;
    classes_join_tags(plain, kind, out);
    for (component_id part = 0; part < PART_COUNT; part++) {
        const entity *from = kind && entity_has(kind, part) ? kind : own & BIT(part) ? car : plain;
        if (entity_has(out, part))
            memcpy(entity_part(out, part), entity_part(from, part), components[part].props->size);
    }
    if (entity_has(plain, PART_VARS))
        classes_join_vars(car, plain, earlier, kind, entity_part(out, PART_VARS));
}

const char *camber_scene_class(const camber_scene *scene, uint32_t index) {
    return index < scene->class_count ? scene->classes[index]->identity.id : NULL;
}

bool camber_scene_check_class(const camber_scene *scene, const char *name, camber_error *error) {
    return classes_find(scene, name, &(int64_t){0}, error);
}
