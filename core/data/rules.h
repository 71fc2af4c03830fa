/* Which rules have a thing.
 *
 * Every table that decides what a run computes has `since` and `until` in its entries: props,
 * state, choices, components, commands, events, input channels, sensors and the systems of the
 * step. Code asks the table, and never compares a run's rules with a number itself. */
#ifndef CORE_DATA_RULES_H
#define CORE_DATA_RULES_H

#include "core/camber/base.h"

/* `since` is the first rules that have the entry, or 0 if all do. `until` is the last, or 0 if it
 * is current. So rules 0 have just what rules 1 have. */
#define IN_RULES(entry, rules)                                                                     \
    ((entry)->since <= (rules) && (!(entry)->until || (rules) <= (entry)->until))

/* The row that the rules have, of an array whose rows follow on from each other. */
#define RULES_ROW(rows, rules) (&(rows)[rules_row_index(&(rows)[0].until, sizeof(rows)[0], rules)])

static inline size_t rules_row_index(const uint16_t *until, size_t stride, uint32_t rules) {
    size_t index = 0;
    for (; *until && *until < rules; index++)
        until = (const uint16_t *)(const void *)((const char *)until + stride);
    return index;
}

/* What 0 stands for wherever the API takes rules. */
static inline uint32_t rules_or_newest(uint32_t rules) {
    return rules ? rules : CAMBER_RULES;
}

/* Fails with CAMBER_TOO_NEW for rules that this build lacks. Call it before reading anything else
 * that was written under them, which could only seem damaged. */
bool rules_check(uint64_t rules, camber_error *error);

/* An entry in a list of names, which one with no name ends. */
typedef struct rules_name {
    const char *name;
    uint16_t since, until;
} rules_name;

bool rules_names_have(const rules_name *names, const char *name, uint32_t rules);

#endif
