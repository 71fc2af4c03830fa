/* Bounds and rows that the components' tables have in common. */
#ifndef CORE_COMPONENT_ROWS_H
#define CORE_COMPONENT_ROWS_H

#include "core/data/field.h"

#define MAX_SPEED 1000 /* m/s, of anything that a scene can ask for */
#define MAX_SIZE 1e6   /* m, of any one thing */
#define MAX_SECONDS 1e7

/* The first row of every table of props. */
#define ENABLED_ROW(record)                                                                        \
    FIELD(BOOL, record, enabled, "enabled", .preset = 1,                                           \
          .help = "False switches the component off.")

#define SEED_ROW(record, what)                                                                     \
    FIELD(INTEGER, record, seed, "seed", .preset = 1, .max = CAMBER_MAX_SEED,                      \
          .help = "With the run's seed, it decides " what ".")

/* Rows of state. Their ranges are no tuning: they only keep a damaged state out of a world. */
#define STATE_NUMBER(record, member, ...)                                                          \
    FIELD(NUMBER, record, member, __VA_ARGS__, FIELD_RANGE(1e15))
#define STATE_INTEGER(record, member, ...)                                                         \
    FIELD(INTEGER, record, member, __VA_ARGS__, FIELD_RANGE(1e15))

#endif
