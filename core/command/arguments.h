/* The arguments of all commands, in one struct, of which each command's table fills a few. */
#ifndef CORE_COMMAND_ARGUMENTS_H
#define CORE_COMMAND_ARGUMENTS_H

#include "core/world/world.h"

typedef struct arguments {
    field_text entity_id, name;
    field_flag flag;
    double x, y, z, yaw, speed, along, across;
    double spin, seconds;
    camber_handling scales;
    field_flag input_locked, passes_through, no_rescue;
    camber_value tags, components, data, owner, target;

    /* These tell an omitted argument from a default. */
    camber_value given; /* the whole command */
    const field_table *table;
    uint32_t rules;
} arguments;

/* A command may carry keys of its sender's own, to which only later rules give a meaning. */
static inline bool arguments_have(const arguments *args, const char *key) {
    return field_find(args->table, key, args->rules) && camber_get(args->given, key).at;
}

/* Applies a command, or does nothing and fails with the reason. */
typedef bool command_action(camber_world *world, const arguments *args, camber_error *refusal);

#endif
