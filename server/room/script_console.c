#include "server/room/script_console.h"

#include "core/scene/scene.h"

#include <inttypes.h>

static void script_console_print(void *context, uint64_t tick, uint32_t line, const char *text) {
    script_console *self = context;
    uint64_t now_ms = loop_now_ms(self->clock);
    if (now_ms >= self->second_ends_ms) {
        self->second_ends_ms = now_ms + 1000;
        self->lines = 0;
    }
    if (++self->lines <= SCRIPT_CONSOLE_LINES_A_SECOND)
        log_write(self->level, "room %s: tick %" PRIu64 ": %s:%" PRIu32 ": %s", self->room, tick,
                  self->file, line, text);
    else if (self->lines == SCRIPT_CONSOLE_LINES_A_SECOND + 1)
        log_write(self->level,
                  "room %s: console.log passes %d lines a second; the rest are left out",
                  self->room, SCRIPT_CONSOLE_LINES_A_SECOND);
}

void script_console_attach(script_console *self, camber_world *world, const char *room, loop *clock,
                           log_level level) {
    self->room = room;
    self->file = scene_script_name(camber_world_scene(world));
    self->clock = clock;
    self->level = level;
    camber_world_set_log(world, (camber_log){script_console_print, self});
}
