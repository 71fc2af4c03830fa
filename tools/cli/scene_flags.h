/* The flags that every verb with a SCENE shares. */
#ifndef TOOLS_CLI_SCENE_FLAGS_H
#define TOOLS_CLI_SCENE_FLAGS_H

#include "proto/scene/scene_read.h"
#include "tools/cli/option.h"

typedef struct scene_flags {
    double scale, width;
    int64_t laps, rules;
    bool strict;
} scene_flags;

#define SCENE_HELP "A bundled scene, a JSON file, or a circuit as CSV, GeoJSON or GPX"

/* Rows for a table of options, where `member` is a scene_flags. */
#define OPTION_SCENE_FLAGS(record, member)                                                         \
    OPTION(NUMBER, record, member.scale, "--scale", .value = "K", .min = 0.001, .max = 1000,       \
           .help = "Multiply the track's points and widths by K"),                                 \
        OPTION(NUMBER, record, member.width, "--width", .value = "METRES", .min = 0.01,            \
               .max = 1000,                                                                        \
               .help = "Give a circuit file a lane this wide; by default its own, or else 12"),    \
        OPTION(INTEGER, record, member.laps, "--laps", .value = "N", .min = 1, .max = 10000,       \
               .help = "Race over N laps with no time limit, adding a race if there is none"),     \
        OPTION(INTEGER, record, member.rules, "--rules", .value = "N", .min = 1,                   \
               .max = CAMBER_RULES,                                                                \
               .help = "Read the scene and simulate under these rules, not the default ones"),     \
        OPTION(SWITCH, record, member.strict, "--strict",                                          \
               .help = "Treat unknown names in the scene as errors")

uint32_t scene_flags_rules(const scene_flags *flags, uint32_t otherwise);

/* What the flags ask for, with warnings going to the log. `seed` draws a generated track. */
scene_options scene_flags_options(const scene_flags *flags, uint64_t seed);

/* scenes_open with those options. */
camber_scene *scene_flags_open(const char *argument, const scene_flags *flags, uint64_t seed,
                               camber_error *error);

#endif
