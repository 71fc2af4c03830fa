/* Vars: an entity's own variables. The first value of each fixes its type, and a list's length. */
#ifndef CORE_COMPONENT_VARS_H
#define CORE_COMPONENT_VARS_H

#include "core/component/rows.h"

/* Loading makes sure that they fit even if every number and text grows as long as it can. */
enum { VARS_BYTES = 2000 };

typedef struct vars {
    field_flag enabled; /* always, so that "enabled" is a name like any other */
    uint64_t hash;      /* derived */
    uint8_t packed[VARS_BYTES];
} vars;

extern const field_table vars_table;

/* A map, which the next change overwrites. */
static inline camber_value vars_all(const vars *own) {
    return (camber_value){own->packed};
}

/* Each changes nothing if it fails. `at` is the Vars. */
bool vars_set(const reader *at, vars *own, const char *name, camber_value value);

/* Leaves out the names of `dropped`, and then takes those of `added`. Either may be absent. */
bool vars_merge(const reader *at, vars *own, camber_value dropped, camber_value added);

#endif
