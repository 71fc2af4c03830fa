/* What runs a script: its bounds, its memory and its one error.
 *
 * Nothing here returns an error. The first failure is kept, later ones are dropped, a call that has
 * failed gives undefined or NULL, and nothing has an effect once `failed` is set.
 *
 * The bounds are part of the rules, so they are counted on the source and never on this code:
 *
 *     work    a token of each statement that runs, and an item or a few characters that are touched
 *     items   an array, an object, a closure, a shared variable, an item of an array, or 16
 *             characters of a text; a property is two. Each is a unit of work too.
 *     depth   of the functions that are running, each as deep as its source nests
 */
#ifndef CORE_LANGUAGE_MACHINE_H
#define CORE_LANGUAGE_MACHINE_H

#include "core/data/error.h"
#include "core/language/value.h"

enum {
    JS_MAX_WORK = 250000, /* for each tick, and for the top level */
    JS_MAX_ITEMS = 16384, /* that one handler, or the top level, makes */
    JS_MAX_DEPTH = 1500,
    JS_ITEM_BYTES = 64 /* the most that an item takes, with what growing it has left behind */
};

/* A machine has a slot for a variable or an argument for every two items that it may make. */
#define JS_MEMORY_BYTES(items)                                                                     \
    ((size_t)(items) / 2 * sizeof(js_value) + (size_t)(items)*JS_ITEM_BYTES)

typedef struct js_place {
    uint32_t line, column; /* from 1; a column counts characters */
} js_place;

/* The world as a script sees it. */
typedef struct js_host {
    const js_native *globals;
    js_value (*get)(js_machine *m, js_value self, const js_text *key);
    void (*set)(js_machine *m, js_value self, const js_text *key, js_value value);
    js_value (*plain)(js_machine *m, js_value self);  /* a copy as an ordinary object */
    js_value (*packed)(js_machine *m, js_value self); /* what stands for it in a command or event */
    void (*changed)(js_machine *m, js_array *owned);
    double (*random)(js_machine *m);
} js_host;

struct js_machine {
    const js_host *host;
    void *context; /* the host's */
    int64_t work_left;

    bool failed;
    js_place place; /* of what is running, and then of the failure */
    camber_error error;

    /* Private to the language. */
    js_value *globals;
    js_value *stack, *frame, *top;
    const js_closure *closure;
    js_value returned;
    char *heap, *heap_end; /* of what is in use */
    int64_t items_left;
    uint32_t max_items;
    uint32_t depth;
};

/* Drops all that the machine has made, and forgets a failure. The work that is left stays. */
void js_machine_clear(js_machine *m);

PRINTF_LIKE(2) js_value js_fail(js_machine *m, const char *format, ...);

void js_run_out_of_work(js_machine *m);

/* Returns whether the machine may go on. */
static inline bool js_spend(js_machine *m, int64_t work) {
    m->work_left -= work;
    if (m->work_left < 0)
        js_run_out_of_work(m);
    return !m->failed;
}

/* Counts items that have been made. Returns whether the machine may go on. */
bool js_count_items(js_machine *m, int64_t items);

/* Memory for items that have been counted. */
void *js_allocate(js_machine *m, size_t bytes);

/* What the top level made lies elsewhere, and is shared between worlds, so it must never change. */
static inline bool js_may_change(const js_machine *m, const void *made) {
    return (uintptr_t)made - (uintptr_t)m->heap < (uintptr_t)(m->heap_end - m->heap);
}

js_value js_call(js_machine *m, js_value function, const js_value *values, uint32_t count);

#endif
