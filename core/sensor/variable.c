#include "core/sensor/variable.h"

#include "core/world/world.h"

enum { VARIABLE_MAX_INDEX = 9999 };

static bool variable_copy(field_text to, const char *from, size_t size) {
    if (size > CAMBER_MAX_ID_BYTES)
        return false;
    memcpy(to, from, size);
    to[size] = '\0';
    return true;
}

/* Returns what follows "[INDEX]", or NULL. */
static const char *variable_read_index(const char *at, int32_t *index) {
    const char *first = ++at;
    for (*index = 0; *at >= '0' && *at <= '9' && *index <= VARIABLE_MAX_INDEX; at++)
        *index = 10 * *index + *at - '0';
    return at > first && *at == ']' ? at + 1 : NULL;
}

static bool variable_parse(const char *text, variable_path *which) {
    const char *rest = text;
    while (*rest && *rest != '[' && *rest != '=')
        rest++;
    *which = (variable_path){.index = -1};
    if (rest == text || !variable_copy(which->name, text, (size_t)(rest - text)) ||
        (*rest == '[' && !(rest = variable_read_index(rest, &which->index))))
        return false;
    which->compares = *rest == '=';
    return which->compares ? variable_copy(which->text, rest + 1, strlen(rest + 1)) : !*rest;
}

bool variable_read_path(const reader *at, const char *text, variable_path *which) {
    return variable_parse(text, which) ||
           reader_fail(at,
                       "must name a variable, as in health, Match.kills, laps[0] or item=shield, "
                       "got \"%.64s\"",
                       text);
}

/* Takes the name as ENTITY.KEY, and gives the `id` that it tried last. */
static camber_value variable_of_entity(const char *name, const camber_world *world, field_text id) {
    for (const char *dot = name; (dot = strchr(dot, '.')); dot++) {
        variable_copy(id, name, (size_t)(dot - name));
        camber_value found = camber_get(camber_world_vars(world, id), dot + 1);
        if (found.at)
            return found;
    }
    return (camber_value){0};
}

static camber_value variable_item(camber_value variable, int32_t index) {
    if (index < 0)
        return variable;
    CAMBER_EACH (item, variable)
        if (item.index == (size_t)index)
            return item.value;
    return (camber_value){0};
}

static camber_value variable_of_any_car(const char *name, const camber_world *world,
                                        text_guess *guess) {
    for (uint32_t i = 0;; i++) {
        const char *id = i < world->seats ? camber_world_seat_id(world, i)
                                          : camber_scene_class(world->scene, i - world->seats);
        if (!id)
            return (camber_value){0};
        CAMBER_EACH (item, camber_world_vars(world, id)) {
            if (strcmp(item.key, name) == 0)
                return item.value;
            text_guess_offer(guess, item.key);
        }
    }
}

/* Looks among all the scene's entities for a better guess. Returns whose that is, or NULL. */
static const entity *variable_guess_owner(const camber_scene *scene, const char *name,
                                          text_guess *guess) {
    const char *dot = strchr(name, '.');
    const entity *owner = NULL;
    text_guess best = {.wanted = dot ? dot + 1 : name};
    size_t least = guess->best && !dot ? guess->distance : SIZE_MAX;
    for (uint32_t i = 0; i < scene->entity_count; i++) {
        const entity *e = scene->entities[i];
        size_t length = dot ? (size_t)(dot - name) : 0;
        bool elsewhere =
            dot && (strncmp(e->identity.id, name, length) != 0 || e->identity.id[length]);
        CAMBER_EACH (item, entity_vars(e)) {
            text_guess each = {.wanted = best.wanted};
            text_guess_offer(&each, item.key);
            if (each.distance + elsewhere < least) {
                least = each.distance + elsewhere;
                best = each;
                owner = e;
            }
        }
    }
    *guess = owner ? best : *guess;
    return owner;
}

static bool variable_refuse(const reader *at, const char *name, const camber_scene *scene,
                            text_guess *guess) {
    const entity *owner = variable_guess_owner(scene, name, guess);
    if (!guess->best)
        return reader_fail(at, "\"%s\" is no variable; the scene has no Vars", name);
    if (!owner)
        return reader_fail(at, "\"%s\" is no variable; the nearest is \"%s\"", name, guess->best);
    if (!entity_has(owner, PART_POOL))
        return reader_fail(at, "\"%s\" is no variable; the nearest is \"%s.%s\"", name,
                           owner->identity.id, guess->best);
    return reader_fail(at,
                       "\"%s\" is no variable of a seat or a lasting entity; \"%s\" is one of each "
                       "pooled %s, so have the script emit an event, and name that",
                       name, guess->best, owner->identity.id);
}

bool variable_check(const reader *at, const variable_path *which, const camber_world *world) {
    text_guess guess = {.wanted = which->name};
    field_text id = "";
    camber_value found = variable_of_any_car(which->name, world, &guess);
    if (!found.at)
        found = variable_of_entity(which->name, world, id);
    const entity *owner = id[0] ? scene_find(world->scene, id) : NULL;
    if (!found.at || (owner && entity_has(owner, PART_POOL))) /* no instance changes a blueprint */
        return variable_refuse(at, which->name, world->scene, &guess);
    camber_kind kind = camber_kind_of(variable_item(found, which->index));
    if (camber_kind_of(found) == CAMBER_LIST && (kind == CAMBER_LIST || kind == CAMBER_ABSENT))
        return reader_fail(at, "\"%s\" is a list; name an item, from %s[0] to %s[%zu]", which->name,
                           which->name, which->name, camber_count(found) - 1);
    if (kind == CAMBER_ABSENT)
        return reader_fail(at, "\"%s\" is no list", which->name);
    if (which->compares && kind != CAMBER_TEXT)
        return reader_fail(at, "\"%s\" is no text, and = compares only texts", which->name);
    return which->compares || kind != CAMBER_TEXT ||
           reader_fail(at, "\"%s\" is a text; compare it, as in %s=TEXT", which->name, which->name);
}

double variable_number(const variable_path *which, const camber_world *world, uint32_t seat) {
    camber_value found = camber_get(entity_vars(world_entity(world, seat)), which->name);
    field_text id;
    camber_value item =
        variable_item(found.at ? found : variable_of_entity(which->name, world, id), which->index);
    if (!item.at)
        return NAN;
    if (which->compares)
        return strcmp(camber_text(item), which->text) == 0;
    return camber_number(item) + camber_bool(item);
}
