#include "tests/core/game/game_rig.h"

#include <stdio.h>

static char logged[16384];

static void game_rig_hear(void *context, uint64_t tick, uint32_t line, const char *text) {
    (void)context, (void)tick, (void)line;
    size_t used = strlen(logged);
    snprintf(logged + used, sizeof logged - used, "%s%s", used ? "|" : "", text);
}

void game_rig_listen(rig *r) {
    logged[0] = '\0';
    camber_world_set_log(r->world, (camber_log){game_rig_hear, NULL});
}

const char *game_rig_log(void) {
    static char taken[sizeof logged];
    memcpy(taken, logged, sizeof taken);
    logged[0] = '\0';
    return taken;
}

const char *game_rig_refusal(const char *source) {
    static camber_error error;
    camber_scene *scene = camber_scene_load(fixture_value(GAME_SCENE(""), source), NULL, &error);
    ck_assert_msg(!scene, "this loads: %s", source);
    return error.message;
}
