/* The table of drive laws: the ways in which a car's controls and handling can move it. */
#ifndef CORE_CAR_LAW_H
#define CORE_CAR_LAW_H

#include "core/car/arcade.h"
#include "core/car/arcade_1.h"
#include "core/car/drive.h"
#include "core/car/single_track.h"

/* Together the two calls apply cars' `controls` for one tick, and move them. They leave road
 * coordinates stale. */
typedef struct car_law {
    /* Returns whether the car needs the second call. */
    bool (*begin)(const camber_world *world, entity *car);
    /* Takes several cars, so that a law can work on them at once. */
    void (*finish)(const camber_world *world, entity *const *cars, size_t count);
    uint32_t parts; /* that a car must run to come under it */
    uint16_t since, until;
} car_law;

/* In the header, so that a compiler can see through it. */
static const car_law laws[] = {
    {drive_begin, arcade_roll_all_1, .parts = BIT(PART_CAR_DRIVE), .until = 1},
    {arcade_begin, arcade_roll_all, .parts = BIT(PART_CAR_DRIVE), .since = 2},
    {single_track_begin, single_track_roll_all,
     .parts = BIT(PART_CAR_DRIVE) | BIT(PART_SINGLE_TRACK), .since = 2},
};

/* The last law of the world's rules that the entity comes under, or NULL if it is no car. */
static inline const car_law *law_of(const camber_world *world, const entity *e) {
    const car_law *found = NULL;
    for (const car_law *law = laws; law < laws + COUNT_OF(laws); law++)
        if (IN_RULES(law, world->rules) && (e->running & law->parts) == law->parts)
            found = law;
    return found;
}

#endif
