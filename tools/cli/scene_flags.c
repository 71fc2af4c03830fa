#include "tools/cli/scene_flags.h"

#include "server/load/scenes.h"
#include "server/report/log.h"

static void scene_flags_warn(void *context, const char *message) {
    (void)context;
    log_warning("%s", message);
}

uint32_t scene_flags_rules(const scene_flags *flags, uint32_t otherwise) {
    return flags->rules > 0 ? (uint32_t)flags->rules : otherwise;
}

scene_options scene_flags_options(const scene_flags *flags, uint64_t seed) {
    return (scene_options){.load = {.warn = scene_flags_warn,
                                    .strict = flags->strict,
                                    .seed = seed,
                                    .rules = scene_flags_rules(flags, CAMBER_RULES)},
                           .scale = flags->scale > 0 ? flags->scale : 0,
                           .width = flags->width > 0 ? flags->width : 0,
                           .laps = flags->laps > 0 ? (uint32_t)flags->laps : 0};
}

camber_scene *scene_flags_open(const char *argument, const scene_flags *flags, uint64_t seed,
                               camber_error *error) {
    scene_options options = scene_flags_options(flags, seed);
    return scenes_open(argument, &options, error);
}
