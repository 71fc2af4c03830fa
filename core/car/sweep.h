/* Whether two oriented boxes meet at any moment of a tick, however fast they pass. */
#ifndef CORE_CAR_SWEEP_H
#define CORE_CAR_SWEEP_H

#include "core/scene/entity.h"

typedef struct sweep {
    bool hit;
    double time;    /* the share of the tick gone when they met */
    vec2 normal;    /* of the face that they met on, from the first to the second */
    bool on_second; /* that face is the second one's */
    double depth;   /* how far past that face they end the tick */
    double gap;     /* no more than their distance at the end of the tick */
} sweep;

/* Each moves in a straight line from `from` to where it is, already turned as it is now. */
sweep sweep_hulls(const entity *a, const entity *b);

#endif
