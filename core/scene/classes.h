/* Classes: the kinds of car that a seat can have. They are numbered from 1, and 0 is none. */
#ifndef CORE_SCENE_CLASSES_H
#define CORE_SCENE_CLASSES_H

#include "core/scene/scene.h"

/* Whether the rules of `at` make a class of an entity of a scene. */
bool classes_tagged(const reader *at, const entity *e);

/* Checks a class against itself and against the seats. */
bool classes_check(const reader *at, const camber_scene *scene, const entity *kind);

/* Gives the number of the class called `name`, which is "" for none, or fails with the nearest. */
bool classes_find(const camber_scene *scene, const char *name, int64_t *number,
                  camber_error *error);

/* The scene's own entity for a seat or its clone. */
const entity *classes_plain_seat(const camber_scene *scene, const entity *car);

/* The parts that a seat has with a class, and all that it can have with any. */
uint32_t classes_parts(const entity *plain, const entity *kind);
uint32_t classes_possible_parts(const camber_scene *scene, const entity *plain);

/* Makes `out` the car that a seat has with `kind`, which may be NULL. It keeps the seat's slot and
 * identity, and has yet to be placed and sealed. */
void classes_dress(const camber_scene *scene, const entity *car, const entity *kind, entity *out);

/* The scene's entity for a car's class, or NULL. */
static inline const entity *classes_of(const camber_scene *scene, const entity *car) {
    return car->identity.class_number ? scene->classes[car->identity.class_number - 1] : NULL;
}

/* Gives a seat's variables their first values again. It leaves the car unsealed. */
void classes_renew_vars(const camber_scene *scene, entity *car);

#endif
