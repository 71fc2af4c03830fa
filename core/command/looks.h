/* Looks: the props that only renderers use. Those of a seat belong to its driver. */
#ifndef CORE_COMMAND_LOOKS_H
#define CORE_COMMAND_LOOKS_H

#include "core/command/arguments.h"

/* Each keeps, among the entity's extras, what the command gives and its parts will not show. */
bool looks_keep_set(camber_world *world, entity *e, component_id part, camber_value props,
                    camber_error *refusal);
bool looks_keep_added(camber_world *world, entity *e, const arguments *args, camber_error *refusal);

/* Whether a prop is one of the looks that were set on this very seat. */
bool looks_are_own(const camber_world *world, const entity *car, component_id part,
                   const char *prop);

/* Gives `dressed`, which is to replace `car`, the looks that were set on that. */
void looks_carry(const camber_world *world, const entity *car, entity *dressed);

/* Gives a seat the looks of its class or its scene again. */
void looks_reset(const camber_world *world, entity *car);

#endif
