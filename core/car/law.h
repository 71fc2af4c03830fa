/* The table of drive laws: the ways in which a car's controls and handling can move it. */
#ifndef CORE_CAR_LAW_H
#define CORE_CAR_LAW_H

#include "core/car/arcade.h"
#include "core/car/arcade_1.h"
#include "core/car/single_track.h"

typedef struct car_law {
    /* Applies cars' `controls` for one tick, and moves them, which leaves their road coordinates
     * stale. It takes several so that it can work on them at once, and may overwrite the list. */
    void (*roll)(const camber_world *world, entity **cars, size_t count);
    uint32_t parts; /* that a car must run to come under it */
    uint16_t since, until;
} car_law;

static const car_law laws[] = {
    {arcade_roll_all_1, .parts = BIT(PART_CAR_DRIVE), .until = 1},
    {arcade_roll_all, .parts = BIT(PART_CAR_DRIVE), .since = 2},
    {single_track_roll_all, .parts = BIT(PART_CAR_DRIVE) | BIT(PART_SINGLE_TRACK), .since = 2},
};

/* The last law of the rules that an entity comes under, or NULL if its `running` parts make no car.
 */
static inline const car_law *law_of(uint32_t rules, uint32_t running) {
    const car_law *found = NULL;
    for (const car_law *law = laws; law < laws + COUNT_OF(laws); law++)
        if (IN_RULES(law, rules) && (running & law->parts) == law->parts)
            found = law;
    return found;
}

#endif
