#define _GNU_SOURCE /* for strcasestr */
#include "replays/search/random_command.h"

#include "core/math/random.h"
#include "core/math/real.h"
#include "core/scene/scene.h"

#include <stdio.h>
#include <strings.h>

#define NEAR_M 30.0   /* from a car, where things are put */
#define USUAL_SIZE 40 /* of a number that has no default to go by */

/* One command in the making. */
typedef struct command_draft {
    random_commands *source;
    const camber_world *world;
    camber_value entities;
    camber_entity near; /* some car, or the origin */
    camber_buffer *out;
} command_draft;

static bool draft_chance(const command_draft *at, double chance) {
    return random_unit(&at->source->stream) < chance;
}

/* Whether the `seen`th candidate replaces the pick so far, which leaves each as likely. */
static bool draft_prefers(const command_draft *at, uint32_t *seen) {
    return random_below(&at->source->stream, ++*seen) == 0;
}

static camber_item pick_item(const command_draft *at, camber_value list_or_map) {
    camber_item picked = {.key = ""};
    uint32_t seen = 0;
    CAMBER_EACH (item, list_or_map)
        if (draft_prefers(at, &seen))
            picked = item;
    return picked;
}

static camber_entity pick_entity(const command_draft *at, unsigned roles) {
    camber_entity picked = {.id = "nothing"}, member;
    uint32_t seen = 0;
    for (uint32_t cursor = 0; camber_world_next(at->world, roles, &cursor, &member);)
        if (draft_prefers(at, &seen))
            picked = member;
    return picked;
}

static const char *pick_any_id(const command_draft *at) {
    return draft_chance(at, 0.5) ? pick_entity(at, CAMBER_ROLE_ANY).id
                                 : pick_item(at, at->entities).key;
}

/* "roadSpawner.clear" is mostly aimed at an entity with a RoadSpawner, and so on. */
static const char *pick_target(const command_draft *at, const char *command) {
    size_t length = strcspn(command, ".");
    uint32_t seats = camber_world_seats(at->world), seen = 0;
    const char *picked = NULL;
    CAMBER_EACH (member, at->entities)
        CAMBER_EACH (part, camber_get(member.value, "components"))
            if (strlen(part.key) == length && !strncasecmp(part.key, command, length) &&
                draft_prefers(at, &seen))
                picked = member.key;
    if (strncmp(command, "seat.", length + 1) == 0 && seats)
        return camber_world_seat_id(at->world, random_below(&at->source->stream, seats));
    if (strncmp(command, "car.", length + 1) == 0)
        picked = at->near.id;
    return picked && draft_chance(at, 0.9) ? picked : pick_any_id(at);
}

/* A pool that has a Projectile, or NULL. */
static const char *pick_shot_pool(const command_draft *at) {
    const char *picked = NULL;
    uint32_t seen = 0;
    CAMBER_EACH (member, at->entities) {
        camber_value parts = camber_get(member.value, "components");
        if (camber_get(parts, "Projectile").at && draft_prefers(at, &seen))
            picked = camber_text(camber_get(camber_get(parts, "Pool"), "name"));
    }
    return picked;
}

/* What the scene gives to props of a like name, as "trafficPool" is to "pool", or else an id. */
static const char *pick_text(const command_draft *at, const char *name) {
    const char *picked = NULL;
    uint32_t seen = 0;
    CAMBER_EACH (member, at->entities)
        CAMBER_EACH (part, camber_get(member.value, "components"))
            CAMBER_EACH (prop, part.value)
                if (camber_kind_of(prop.value) == CAMBER_TEXT && strcasestr(prop.key, name) &&
                    draft_prefers(at, &seen))
                    picked = camber_text(prop.value);
    return picked && draft_chance(at, 0.8) ? picked : pick_any_id(at);
}

static double pick_usual(const command_draft *at, const char *name, camber_value row) {
    double spread = random_between(&at->source->stream, -1, 1);
    double preset = camber_number(camber_get(row, "default"));
    if (strcmp(name, "x") == 0)
        return at->near.x + spread * NEAR_M / 4;
    if (strcmp(name, "z") == 0)
        return at->near.z + spread * NEAR_M;
    return preset != 0 ? preset * (1.25 + spread) : spread * USUAL_SIZE;
}

/* Mostly what a user might give, and now and then the very end of the range. */
static double pick_number(const command_draft *at, const char *name, camber_value row) {
    double min = camber_number(camber_get(row, "min"));
    double max = camber_number(camber_get(row, "max"));
    switch (random_below(&at->source->stream, 16)) {
    case 0:
        return min;
    case 1:
        return max;
    case 2:
        return real_clamp(0, min, max);
    default: {
        double usual = pick_usual(at, name, row);
        return usual >= min && usual <= max
                   ? usual
                   : random_between(&at->source->stream, min, real_min(max, min + USUAL_SIZE));
    }
    }
}

static void draft_put_axes(const command_draft *at, const char *name, const char *axes,
                           camber_value row) {
    size_t list = camber_open_list(at->out, name);
    for (; *axes; axes++)
        camber_put_number(at->out, NULL,
                          pick_number(at, strcmp(name, "position") ? "" : (char[]){*axes, 0}, row));
    camber_close(at->out, list);
}

static void draft_put(const command_draft *at, const char *name, camber_value row) {
    const char *type = camber_text(camber_get(row, "type"));
    if (strcmp(type, "number") == 0)
        camber_put_number(at->out, name, pick_number(at, name, row));
    else if (strcmp(type, "integer") == 0)
        camber_put_number(at->out, name, floor(pick_number(at, name, row)));
    else if (strcmp(type, "boolean") == 0)
        camber_put_bool(at->out, name, draft_chance(at, 0.6));
    else if (strcmp(type, "choice") == 0)
        camber_put(at->out, name, pick_item(at, camber_get(row, "choices")).value);
    else if (strcmp(type, "vector") == 0 || strcmp(type, "pair") == 0)
        draft_put_axes(at, name, strcmp(type, "pair") ? "xyz" : "xz", row);
    else if (strcmp(type, "text") == 0 || strcmp(type, "any") == 0)
        camber_put_text(at->out, name, pick_text(at, name));
}

/* A command that takes `component` and `props` retunes a component that some entity has. */
static void draft_put_retuning(const command_draft *at) {
    camber_item member = pick_item(at, at->entities);
    const char *part = pick_item(at, camber_get(member.value, "components")).key;
    camber_value known = camber_get(camber_get(at->source->catalogue, "components"), part);
    camber_put_text(at->out, "entityId", draft_chance(at, 0.85) ? member.key : pick_any_id(at));
    camber_put_text(at->out, "component", part);
    size_t props = camber_open_map(at->out, "props");
    camber_value fields = camber_get(known, "fields");
    double share = 2 / (double)(camber_count(fields) + 1);
    CAMBER_EACH (row, fields)
        if (camber_bool(camber_get(row.value, "live")) && draft_chance(at, share))
            draft_put(at, row.key, row.value);
    camber_close(at->out, props);
}

/* One that takes `components` adds a copy of some entity. */
static void draft_put_copy(const command_draft *at) {
    char id[32];
    snprintf(id, sizeof id, "Added%u", (unsigned)random_below(&at->source->stream, 100));
    camber_value original = pick_item(at, at->entities).value;
    camber_put_text(at->out, "entityId", id);
    camber_put(at->out, "tags", camber_get(original, "tags"));
    camber_put(at->out, "components", camber_get(original, "components"));
}

/* Some of the seats, from any one round, in each form that a ranking takes. */
static void draft_put_ranking(const command_draft *at, const char *name) {
    uint32_t seats = camber_world_seats(at->world);
    uint32_t first = seats ? random_below(&at->source->stream, seats) : 0;
    size_t list = camber_open_list(at->out, name);
    for (uint32_t i = 0; i < seats && draft_chance(at, 0.8); i++) {
        const char *id = camber_world_seat_id(at->world, (first + i) % seats);
        if (draft_chance(at, 0.5)) {
            camber_put_text(at->out, NULL, id);
            continue;
        }
        size_t map = camber_open_map(at->out, NULL);
        camber_put_text(at->out, "entityId", id);
        camber_put_number(at->out, "score", random_below(&at->source->stream, USUAL_SIZE));
        camber_close(at->out, map);
    }
    camber_close(at->out, list);
}

static void draft_put_arguments(const command_draft *at, const char *command, camber_value fields) {
    const char *shots = camber_get(fields, "owner").at ? pick_shot_pool(at) : NULL;
    bool fires = shots && draft_chance(at, 0.7);
    CAMBER_EACH (row, fields) {
        bool aims = strcmp(row.key, "owner") == 0 || strcmp(row.key, "target") == 0;
        double left_out = fires && !aims ? 0.8 : 0.3;
        if (!camber_bool(camber_get(row.value, "required")) && draft_chance(at, left_out))
            continue;
        if (strcmp(row.key, "entityId") == 0)
            camber_put_text(at->out, row.key, pick_target(at, command));
        else if (strcmp(row.key, "ranking") == 0)
            draft_put_ranking(at, row.key);
        else if (aims)
            camber_put_text(at->out, row.key, pick_entity(at, CAMBER_ROLE_CAR).id);
        else if (fires && strcmp(row.key, "pool") == 0)
            camber_put_text(at->out, row.key, shots);
        else if (strcmp(row.key, "command") != 0)
            draft_put(at, row.key, row.value);
    }
}

/* Retuning has a hundred props to try where other commands have a few arguments. */
static camber_item pick_kind(const command_draft *at) {
    camber_value commands = camber_get(at->source->catalogue, "commands");
    if (draft_chance(at, 0.3))
        CAMBER_EACH (command, commands)
            if (camber_get(camber_get(command.value, "fields"), "props").at)
                return command;
    return pick_item(at, commands);
}

camber_value random_command_next(random_commands *self, const camber_world *world) {
    camber_buffer_clear(&self->document);
    camber_buffer_clear(&self->command);
    camber_world_describe(world, &self->document);
    command_draft at = {.source = self,
                        .world = world,
                        .entities = scene_entities_of(camber_value_in(&self->document)),
                        .out = &self->command};
    at.near = pick_entity(&at, CAMBER_ROLE_CAR);
    camber_item kind = pick_kind(&at);
    camber_value fields = camber_get(kind.value, "fields");

    size_t map = camber_open_map(at.out, NULL);
    camber_put_text(at.out, "command", kind.key);
    if (camber_get(fields, "props").at)
        draft_put_retuning(&at);
    else if (camber_get(fields, "components").at)
        draft_put_copy(&at);
    else
        draft_put_arguments(&at, kind.key, fields);
    camber_close(at.out, map);
    return camber_value_in(at.out);
}

void random_commands_free(random_commands *self) {
    camber_buffer_free(&self->document);
    camber_buffer_free(&self->command);
}
