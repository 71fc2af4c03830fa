/* The table of commands. */
#ifndef CORE_COMMAND_COMMAND_H
#define CORE_COMMAND_COMMAND_H

#include "core/command/arguments.h"

typedef struct command_type {
    const char *name, *help;
    field_table arguments;
    command_action *apply;
    bool (*check)(const reader *at,
                  const arguments *args); /* optional: what the table cannot say */
    uint16_t since, until;
} command_type;

extern const command_type command_types[]; /* ended by one with no name */

/* NULL if these rules have none of that name. */
const command_type *command_find(const char *name, uint32_t rules);

/* Returns the command's type, or NULL if it is malformed. */
const command_type *command_check(camber_value command, uint32_t rules, camber_error *error);

/* Applies a command that has passed command_check under the rules `checked`, or emits
 * `command.refused` and returns false. */
bool command_apply(camber_world *world, camber_value command, uint32_t checked);

/* Whether a sound command changes how a race can go. One that only changes what is drawn or when
 * the race starts does not, nor does an event that no script hears. */
bool command_tunes(const camber_scene *scene, camber_value command);

#endif
