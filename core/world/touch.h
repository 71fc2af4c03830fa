/* Which pairs of entities touch, so that a beginning and an end are each announced once.
 *
 * During a tick a system notes the pairs that it finds, asks which began and which ended, and
 * commits. memory.c gives a set room for all the patches and triggers that cars can be on. Under
 * rules 1 it has TOUCHES_PER_CAR pairs for each car and one for each other entity, and pairs past
 * that go unnoticed. */
#ifndef CORE_WORLD_TOUCH_H
#define CORE_WORLD_TOUCH_H

#include "core/world/order.h"

#include <stdbool.h>

enum { TOUCHES_PER_CAR = 32 };

/* Stands for the road's walls in place of a second entity. */
enum { TOUCH_WALL = 0xffff };

typedef struct touch_set {
    uint32_t *pairs; /* ascending */
    uint32_t count;
} touch_set;

static inline uint32_t touch_pair(uint32_t car, uint32_t other) {
    return car << 16 | other;
}

static inline uint32_t touch_car(uint32_t pair) {
    return pair >> 16;
}

static inline uint32_t touch_other(uint32_t pair) {
    return pair & 0xffff;
}

/* Notes a pair in `found`, a scratch list as large as a set. */
static inline void touch_note(order *found, uint32_t pair) {
    order_add(found, pair, pair);
}

bool touch_has(const touch_set *set, uint32_t pair);

/* `found` must be sorted. */
bool touch_was_found(const order *found, uint32_t pair);

/* Replaces the set with the pairs of `found`, which must be sorted and may repeat, and empties
 * that. */
void touch_commit(touch_set *set, order *found);

/* Drops the pairs that `slot` is in. */
void touch_forget(touch_set *set, uint32_t slot);

#endif
