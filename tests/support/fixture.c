#include "tests/support/fixture.h"

#include "proto/text/json.h"
#include "server/load/file.h"
#include "server/load/scenes.h"
#include "tests/support/test.h"

#include <ftw.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static camber_buffer kept; /* pointers to free when the test ends */
static char folder[PATH_MAX];

static void *fixture_keep(camber_buffer *buffer) {
    camber_buffer_append(&kept, &buffer->data, sizeof buffer->data);
    ck_assert(!buffer->failed && !kept.failed);
    return buffer->data;
}

static void fixture_swap(char *text, char from, char to) {
    for (char *at = text; (at = strchr(at, from));)
        *at = to;
}

__attribute__((format(printf, 1, 0))) static char *fixture_format(const char *format,
                                                                  va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    camber_buffer text = {0};
    camber_buffer_extend(&text, size);
    vsnprintf(fixture_keep(&text), size, format, arguments);
    return (char *)text.data;
}

/* Declares `text`, made from the variadic function's own format and arguments. */
#define FIXTURE_FORMATTED(text, format)                                                            \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    char *text = fixture_format(format, arguments);                                                \
    va_end(arguments)

camber_value fixture_value(const char *json, ...) {
    FIXTURE_FORMATTED(text, json);
    fixture_swap(text, '\'', '"');
    camber_buffer value = {0};
    camber_error error;
    ck_assert_msg(json_read(text, strlen(text), &value, &error), "%s", error.message);
    return (camber_value){fixture_keep(&value)};
}

const char *fixture_text(camber_value value) {
    camber_buffer json = {0};
    json_write(value, &json);
    camber_buffer_append(&json, "", 1);
    char *text = fixture_keep(&json);
    fixture_swap(text, '"', '\'');
    return text;
}

camber_scene *fixture_scene(const char *json, ...) {
    FIXTURE_FORMATTED(text, json);
    const scene_options strict = {.load.strict = true};
    camber_error error;
    camber_scene *scene =
        strchr(text, '{') ? scene_read_document(fixture_value("%s", text), &strict, NULL, &error)
                          : scenes_find(NULL, text, &strict, &error);
    ck_assert_msg(scene, "%s", error.message);
    return scene;
}

camber_world *fixture_world(uint64_t seed, uint32_t seats, const char *json, ...) {
    FIXTURE_FORMATTED(text, json);
    camber_scene *scene = fixture_scene("%s", text);
    camber_error error;
    camber_world *world =
        camber_world_create(scene, &(camber_world_options){.seed = seed, .seats = seats}, &error);
    camber_scene_release(scene);
    ck_assert_msg(world, "%s", error.message);
    return world;
}

void fixture_command(camber_frame *frame, const char *json, ...) {
    FIXTURE_FORMATTED(text, json);
    camber_error error;
    ck_assert_msg(camber_frame_add(frame, fixture_value("%s", text), &error), "%s", error.message);
}

FIXTURE_JSON(1) static const char *fixture_print(const char *format, ...) {
    FIXTURE_FORMATTED(text, format);
    return text;
}

const char *fixture_path(const char *name) {
    if (!folder[0]) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/camber-test-XXXXXX", parent ? parent : "/tmp");
        ck_assert_ptr_nonnull(mkdtemp(folder));
    }
    return fixture_print("%s/%s", folder, name);
}

const char *fixture_file(const char *name, const void *bytes, size_t size) {
    const char *path = fixture_path(name);
    camber_error error;
    ck_assert_msg(file_write(path, bytes, size, &error), "%s: %s", path, error.message);
    return path;
}

static int fixture_remove(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

void fixture_clean_up(void) {
    for (size_t i = 0; i < kept.size / sizeof(void *); i++)
        free(((void **)kept.data)[i]);
    camber_buffer_free(&kept);
    if (folder[0])
        nftw(folder, fixture_remove, 16, FTW_DEPTH | FTW_PHYS);
    folder[0] = '\0';
}
