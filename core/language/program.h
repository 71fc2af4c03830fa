/* A game's script: a subset of JavaScript, in which whatever runs means what it does in Node.js.
 *
 *     js_program *program = js_compile(source, &host, &fault);
 *     js_run_top_level(program, context, &fault);   once; it hands functions to the host
 *
 *     js_machine_start(&m, program, context, memory, JS_MAX_ITEMS);
 *     m.work_left = JS_MAX_WORK;
 *     js_call(&m, handler, arguments, count);
 *     if (m.failed) ...
 *     js_machine_clear(&m);
 *
 * Once its top level has run a program never changes, so any number of threads may run it. Nothing
 * that a call makes outlasts js_machine_clear, so there is no collector and no hidden state. */
#ifndef CORE_LANGUAGE_PROGRAM_H
#define CORE_LANGUAGE_PROGRAM_H

#include "core/language/syntax/fault.h"

typedef struct js_program js_program;

/* `source` is valid UTF-8, and `host` outlives the program. Returns NULL if it cannot be
 * parsed. If it returns a program and has noted a fault, that may be looked at, but not run. */
js_program *js_compile(const char *source, const js_host *host, js_fault *fault);
bool js_run_top_level(js_program *program, void *context, js_fault *fault);
void js_program_destroy(js_program *program); /* takes NULL */

/* `memory` is JS_MEMORY_BYTES(max_items), aligned as a double is. */
void js_machine_start(js_machine *m, const js_program *program, void *context, void *memory,
                      uint32_t max_items);

/* False for a function that has no parameters, and so cannot tell what it is given. */
bool js_takes_arguments(js_value function);

/* The whole script, as a function. */
const js_node *js_program_tree(const js_program *program);

/* The names and texts of the source, from 1 to the count. */
uint32_t js_program_atom_count(const js_program *program);
const js_text *js_program_atom(const js_program *program, uint32_t atom);

#endif
