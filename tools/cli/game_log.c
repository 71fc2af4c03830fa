#include "tools/cli/game_log.h"

#include "core/data/text.h"
#include "core/scene/scene.h"
#include "server/report/log.h"
#include "tools/cli/output.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_ERRORS_SHOWN = 10 };

game_log game_log_of(const camber_scene *scene) {
    game_log self = {0};
    snprintf(self.file, sizeof self.file, "%s", scene_script_name(scene));
    text_make_printable(self.file);
    return self;
}

static void game_log_print(void *log, uint64_t tick, uint32_t line, const char *text) {
    fprintf(stderr, "tick %" PRIu64 ": %s:%" PRIu32 ": %s\n", tick, ((game_log *)log)->file, line,
            text);
}

camber_log game_log_console(game_log *self) {
    return (camber_log){game_log_print, self};
}

void game_log_hear(void *log, const camber_event *event) {
    game_log *self = log;
    camber_value about = event->body;
    if (strcmp(event->type, "game.error") == 0 && self->errors++ < MAX_ERRORS_SHOWN)
        log_error("tick %.0f: %s:%.0f:%.0f: %s", camber_number(camber_get(about, "tick")),
                  self->file, camber_number(camber_get(about, "line")),
                  camber_number(camber_get(about, "column")),
                  camber_text(camber_get(about, "message")));
}

int game_log_conclude(const game_log *self) {
    if (self->errors > MAX_ERRORS_SHOWN)
        log_error("the script failed %" PRIu64 " times in all", self->errors);
    return self->errors ? STATUS_VERDICT : STATUS_FINE;
}
