#include "tools/library/camber_files.h"

#include "core/data/error.h"
#include "proto/text/json.h"
#include "server/load/scenes.h"

#include <locale.h>

/* The command never sets a locale, but a game may have chosen one with a decimal comma. This has
 * the thread use "C", and returns the locale to give files_leave, or none if memory is short. */
static locale_t files_enter(camber_error *error) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        error_no_memory(error);
    return plain ? uselocale(plain) : plain;
}

static void files_leave(locale_t own) {
    freelocale(uselocale(own));
}

camber_scene *camber_scene_open(const char *name, const camber_load_options *options,
                                camber_error *error) {
    locale_t own = files_enter(error);
    if (!own)
        return NULL;
    camber_scene *scene =
        scenes_open(name, options ? &(scene_options){.load = *options} : NULL, error);
    files_leave(own);
    return scene;
}

bool camber_json_read(const char *text, size_t size, camber_buffer *out, camber_error *error) {
    locale_t own = files_enter(error);
    if (!own)
        return false;
    bool valid = json_read(text, size, out, error);
    files_leave(own);
    return valid;
}

void camber_json_write(camber_value value, camber_buffer *out) {
    locale_t own = files_enter(NULL);
    if (!own) {
        out->failed = true;
        return;
    }
    json_write(value, out);
    files_leave(own);
}
