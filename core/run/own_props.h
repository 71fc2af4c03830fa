/* What sets a seat or a pool's instance apart from its `source`. */
#ifndef CORE_RUN_OWN_PROPS_H
#define CORE_RUN_OWN_PROPS_H

#include "core/camber.h"

/* Writes {ID: {COMPONENT: {PROP: value}}} for each that has any, by rising slot, and appends each
 * one's slot to `slots` as a uint16_t. A null stands for what only the source has. A source that is
 * a seat counts as the scene has it, and a class or a blueprint as it is now. Vars are left out. */
void own_props_write(const camber_world *world, camber_buffer *out, camber_buffer *slots);

/* Writes into an open map the components, as the scene has them, of each seat among `own`. */
void own_props_write_authored(const camber_world *world, camber_value own, camber_buffer *out);

#endif
