/* The Vars that a backend gives a run to begin with. They enter by a frame, as `set` commands. */
#ifndef SERVER_LOAD_FIRST_VARS_H
#define SERVER_LOAD_FIRST_VARS_H

#include "core/data/reader.h"

/* Of the commands for one world, so that the first frame has room for the rest. */
enum { FIRST_VARS_COMMAND_BYTES = 16 << 10 };

/* Checks {KEY: VALUE} against the Vars of the entity `id`, with those of `class_name` unless that
 * is "". */
bool first_vars_check(const reader *at, const camber_world *world, const char *id,
                      const char *class_name, camber_value values);

/* Checks {ENTITY: {KEY: VALUE}}, which may be absent, and appends a copy to `out`. */
bool first_vars_read(const camber_world *world, camber_value given, camber_buffer *out,
                     camber_error *error);

/* Has the frame set one entity's, or all of a map's. Absent values add nothing. */
bool first_vars_add(camber_frame *frame, const char *id, camber_value values, camber_error *error);
bool first_vars_add_all(camber_frame *frame, camber_value all, camber_error *error);

/* As first_vars_add, for a seat, less those that its car will lack as a `class_name`. They may have
 * been checked for another class, and one that did not fit would have the `set` refused whole. */
bool first_vars_add_fitting(camber_frame *frame, const camber_world *world, uint32_t seat,
                            const char *class_name, camber_value values);

#endif
