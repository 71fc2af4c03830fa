/* A loaded scene: its resolved document, an entity for each that it names, and its course. */
#ifndef CORE_SCENE_SCENE_H
#define CORE_SCENE_SCENE_H

#include "core/language/program.h"
#include "core/scene/entity.h"
#include "core/track/course.h"

#include <stdatomic.h>

struct camber_scene {
    atomic_uint references;
    uint32_t rules;         /* under which it was read */
    camber_buffer document; /* resolved */
    camber_buffer authored; /* to read it again, under other rules or for another seed */
    bool seeded;            /* its track depends on the seed */
    uint64_t seed;          /* the one that drew that track */

    camber_buffer blocks; /* the entities, in the document's order */
    entity **entities;
    entity **by_id;          /* the same, sorted */
    entity **classes;        /* those that are, in the document's order */
    entity **seats, **pools; /* likewise, and each ended by NULL */
    uint32_t entity_count, seat_count, class_count;

    scene_settings settings;
    camber_buffer buttons; /* their names, by bit */
    bool has_race, has_game;
    js_program *program;        /* the game's script; NULL without one */
    struct game_script *script; /* what its top level has set up; one allocation */
    uint64_t handled_events;    /* an event_set */
    camber_buffer own_events;   /* the list of the game's own that the script spells out */
    bool makes_event_names;     /* it also emits names that it works out */
    field_text score;           /* the variable that is a seat's score, or "" */
    course *course;             /* NULL without a Track */
    const entity *track_owner;  /* the entity that has it */
};

/* The map of entities in a document, which is the document itself or stands under `entities`. */
camber_value scene_entities_of(camber_value document);

/* The props of the scene's Game, which are absent if it has none. */
camber_value scene_game_of(const camber_scene *scene);

/* What messages call the script. It lasts as long as the scene, and may not be printable. */
const char *scene_script_name(const camber_scene *scene);

/* Whether the script emits or handles a `game.emit` of that name. If it works names out as it runs,
 * any that it has between quotes will do. */
bool scene_has_own_event(const camber_scene *scene, const char *name);

static inline bool scene_is_seat(const entity *e) {
    return entity_tagged(e, "player") && !entity_has(e, PART_POOL);
}

/* Each returns NULL if there is none. */
const entity *scene_find(const camber_scene *scene, const char *id);
const entity *scene_find_pool(const camber_scene *scene, const char *name);
const entity *scene_first_seat(const camber_scene *scene);

/* Whether a world may give `id` to a cloned seat or a pool's instance. */
bool scene_mints_id(const camber_scene *scene, const char *id);

/* Tells apart scenes whose worlds differ in behaviour or in layout. */
uint64_t scene_digest(const camber_scene *scene);

#endif
