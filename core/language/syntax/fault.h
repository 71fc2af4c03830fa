/* What is wrong with a script. Its checks do not go through the source in one pass, so each notes
 * what it finds here, and the fault that stands first is the one that is kept. */
#ifndef CORE_LANGUAGE_SYNTAX_FAULT_H
#define CORE_LANGUAGE_SYNTAX_FAULT_H

#include "core/data/error.h"
#include "core/language/syntax/tree.h"

/* Start from {.error}. */
typedef struct js_fault {
    camber_error *error; /* starts "line L, column C" */
    uint32_t count;      /* of the faults that it has held */
    js_place place;
} js_fault;

/* Whether one at `place` would be kept. A hint is slow to work out, so ask before that. */
bool js_fault_would_keep(const js_fault *self, js_place place);

PRINTF_LIKE(3) void js_fault_note(js_fault *self, js_place place, const char *format, ...);

#endif
