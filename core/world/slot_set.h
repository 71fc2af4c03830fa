/* A set of a world's slots, which is walked in order at a cost that follows its members alone. */
#ifndef CORE_WORLD_SLOT_SET_H
#define CORE_WORLD_SLOT_SET_H

#include "core/camber.h"

enum { SLOT_SET_WORD = 64, SLOT_SET_GROUP = SLOT_SET_WORD * SLOT_SET_WORD };

/* Start from zeros. */
typedef struct slot_set {
    uint64_t groups; /* a bit for each of `words` that is not 0 */
    uint64_t words[CAMBER_MAX_ENTITIES / SLOT_SET_GROUP + 1]; /* the same, for `slots` */
    uint64_t slots[];
} slot_set;

/* The bytes of a set for slots below `count`. */
static inline size_t slot_set_size(size_t count) {
    return sizeof(slot_set) + (count / SLOT_SET_WORD + 1) * sizeof(uint64_t);
}

static inline uint64_t slot_set_bit(uint32_t number) {
    return UINT64_C(1) << number % SLOT_SET_WORD;
}

static inline void slot_set_add(slot_set *set, uint32_t number) {
    uint32_t word = number / SLOT_SET_WORD, group = number / SLOT_SET_GROUP;
    set->slots[word] |= slot_set_bit(number);
    set->words[group] |= slot_set_bit(word);
    set->groups |= slot_set_bit(group);
}

static inline void slot_set_remove(slot_set *set, uint32_t number) {
    uint32_t word = number / SLOT_SET_WORD, group = number / SLOT_SET_GROUP;
    set->slots[word] &= ~slot_set_bit(number);
    set->words[group] &= ~(set->slots[word] ? 0 : slot_set_bit(word));
    set->groups &= ~(set->words[group] ? 0 : slot_set_bit(group));
}

/* What is left to visit at each level. Start from {.groups = set->groups}. */
typedef struct slot_walk {
    uint64_t groups, words, slots;
    uint32_t group, word, number;
} slot_walk;

static inline uint32_t slot_walk_take_lowest(uint64_t *bits) {
    uint32_t lowest = (uint32_t)__builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return lowest;
}

/* Moves `number` to the next member, if there is one. The set must not change meanwhile. */
static inline bool slot_walk_next(slot_walk *walk, const slot_set *set) {
    if (!walk->slots) {
        if (!walk->words) {
            if (!walk->groups)
                return false;
            walk->group = slot_walk_take_lowest(&walk->groups);
            walk->words = set->words[walk->group];
        }
        walk->word = walk->group * SLOT_SET_WORD + slot_walk_take_lowest(&walk->words);
        walk->slots = set->slots[walk->word];
    }
    walk->number = walk->word * SLOT_SET_WORD + slot_walk_take_lowest(&walk->slots);
    return true;
}

#define SLOT_SET_EACH(walk, set)                                                                   \
    for (slot_walk walk = {.groups = (set)->groups};                                               \
         slot_walk_next(&(walk), set);) /* NOLINT(bugprone-macro-parentheses) */

#endif
