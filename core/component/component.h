/* The table of components.
 *
 * A component that lives in a world is a part of its entity: one struct that holds its props, then
 * its state, then whatever is derived from the two. The others stay in the scene. */
#ifndef CORE_COMPONENT_COMPONENT_H
#define CORE_COMPONENT_COMPONENT_H

#include "core/component/car.h"
#include "core/component/fixture.h"
#include "core/component/game.h"
#include "core/component/motion.h"
#include "core/component/projectile.h"
#include "core/component/race.h"
#include "core/component/road.h"
#include "core/component/single_track.h"
#include "core/component/traffic.h"
#include "core/component/vars.h"

/* Saved states hold the parts' numbers, so a new part goes last among them. */
typedef enum component_id {
    PART_MESH,
    PART_CAR_DRIVE,
    PART_DRIVER,
    PART_VELOCITY,
    PART_ATTACH,
    PART_TRACK_MOVER,
    PART_OBSTACLE,
    PART_PATCH,
    PART_TRIGGER,
    PART_POOL,
    PART_SPAWNER,
    PART_TREADMILL,
    PART_SCATTER,
    PART_RACE,
    PART_SINGLE_TRACK,
    PART_VARS,
    PART_PROJECTILE,
    PART_COUNT,

    SCENE_SETTINGS = PART_COUNT,
    SCENE_TRACK,
    SCENE_TRACK_SURFACE,
    SCENE_TRACK_SCATTER,
    SCENE_GAME,
    COMPONENT_COUNT
} component_id;

#define BIT(number) (UINT32_C(1) << (number))

/* These belong on an entity of their own, never on a seat or a blueprint. */
#define PARTS_OF_MARKERS                                                                           \
    (BIT(PART_SPAWNER) | BIT(PART_TREADMILL) | BIT(PART_SCATTER) | BIT(PART_RACE))

/* A world sets room aside for these when it is made, so `entity.add` cannot bring them. */
#define PARTS_WITH_ROOM                                                                            \
    (BIT(PART_POOL) | BIT(PART_TREADMILL) | BIT(PART_SCATTER) | BIT(PART_RACE) |                   \
     BIT(PART_PROJECTILE))

typedef struct component {
    const char *name, *help;
    const field_table *props; /* its `size` is the whole part's */
    const field_table *state; /* optional */
    size_t state_offset;
    const field_table *seat_state; /* optional: one record for each seat, kept outside the part */
    uint16_t since, until;
} component;

extern const component components[COMPONENT_COUNT];

/* Components that only renderers use, and words that mark a name as such. */
extern const rules_name component_drawing_names[], component_drawing_words[];

/* Returns -1 for a name that the rules lack. */
int component_find(const char *name, uint32_t rules);

/* A bit for each part that the rules have. */
uint32_t component_parts(uint32_t rules);

bool component_only_draws(const char *name, uint32_t rules);

text_guess component_guess(const char *name, uint32_t rules);

#endif
