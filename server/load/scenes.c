#include "server/load/scenes.h"

#include "core/data/error.h"
#include "core/math/real.h"
#include "server/load/file.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static const char *const endings[] = {".json", ".csv", ".geojson", ".gpx"};

/* One scene that is being loaded. */
typedef struct request {
    const char *name;           /* as it was asked for */
    const scene_options *asked; /* may be NULL */
    char path[PATH_MAX];        /* of its file */
    char fence[PATH_MAX]; /* if not empty, the real path of a folder that holds all it reads */
    camber_buffer *paths; /* may be NULL */
} request;

const char *scenes_label(const char *argument) {
    const char *slash = strrchr(argument, '/');
    return slash ? slash + 1 : argument;
}

static bool scenes_ends_with(const char *name, const char *ending) {
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

static const scenes_bundled *scenes_in_bundle(const scenes_bundled *file, const char *name) {
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    return file->name ? file : NULL;
}

static bool scenes_read_bundled(const void *context, const char *name, camber_buffer *out,
                                camber_error *error) {
    const scenes_bundled *file = scenes_in_bundle(context, name);
    if (!file)
        return error_set(error, CAMBER_INVALID, "no such file is bundled");
    camber_buffer_append(out, file->bytes, file->size);
    return !out->failed || error_no_memory(error);
}

static camber_scene *scenes_unknown(const char *name, const char *what, camber_error *error) {
    char names[256] = "";
    for (const scenes_bundled *scene = scenes_bundle; scene->name; scene++) {
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", scene->name);
    }
    error_set(error, CAMBER_INVALID, "%.200s: no such %s; the bundled scenes are %s", name, what,
              names);
    return NULL;
}

/* Whether `path`, with its links followed, is a plain file inside the fence. */
static bool scenes_within(const char *fence, const char *path) {
    char real[PATH_MAX];
    struct stat about;
    size_t length = strcmp(fence, "/") == 0 ? 0 : strlen(fence);
    return realpath(path, real) && strncmp(real, fence, length) == 0 && real[length] == '/' &&
           stat(real, &about) == 0 && S_ISREG(about.st_mode);
}

static bool scenes_read_file(const request *job, const char *path, camber_buffer *out,
                             camber_error *error) {
    if (job->paths)
        camber_buffer_append(job->paths, path, strlen(path) + 1);
    return file_read(path, SCENE_MAX_BYTES, out, error);
}

static bool scenes_read_beside(const void *context, const char *name, camber_buffer *out,
                               camber_error *error) {
    const request *job = context;
    char path[PATH_MAX];
    int folder = name[0] == '/' ? 0 : (int)(scenes_label(job->path) - job->path);
    if (snprintf(path, sizeof path, "%.*s%s", folder, job->path, name) >= (int)sizeof path)
        return error_set(error, CAMBER_INVALID, "the name is too long");
    if (job->fence[0] && !scenes_within(job->fence, path))
        return error_set(error, CAMBER_INVALID, "no such file in the scenes folder");
    return scenes_read_file(job, path, out, error);
}

static void scenes_warn(void *context, const char *message) {
    const request *job = context;
    camber_error warning;
    error_set(&warning, CAMBER_OK, "%.200s: %s", job->name, message);
    job->asked->load.warn(job->asked->load.context, warning.message);
}

bool scenes_is_file_name(const char *name) {
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (scenes_ends_with(name, endings[i]))
            return true;
    return false;
}

/* A name without a telling end, such as a pipe's, is judged by how its bytes start: JSON has a
 * brace or a comment after any byte order mark, spaces, and halves of UTF-16. */
static bool scenes_is_circuit(const char *path, const camber_buffer *bytes) {
    if (scenes_is_file_name(path))
        return !scenes_ends_with(path, ".json");
    size_t at = 0;
    while (at < bytes->size && strchr("\xef\xbb\xbf\xff\xfe \t\r\n", bytes->data[at]))
        at++;
    if (at == bytes->size)
        return false;
    bool opens = bytes->data[at] == '{' || bytes->data[at] == '/';
    return !opens || !memchr(bytes->data, '{', bytes->size);
}

/* Older rules would pass over what they do not know, and leave a game with no game in it. */
static camber_scene *scenes_load_bundled(const scenes_bundled *bundled, scene_options options,
                                         camber_error *error) {
    const scene_files scripts = {scenes_read_bundled, scenes_scripts};
    uint32_t rules = options.load.rules;
    bool older = rules && rules < CAMBER_RULES;
    options.load.strict |= older;
    camber_scene *scene = scene_read_json(bundled->bytes, bundled->size, &options, &scripts, error);
    if (!scene && older && error->status == CAMBER_INVALID)
        error_prefix(error, "under rules %u", rules);
    return scene;
}

static camber_scene *scenes_load(request *job, const scenes_bundled *bundled, camber_error *error) {
    scene_options options = job->asked ? *job->asked : (scene_options){0};
    if (options.load.warn) {
        options.load.warn = scenes_warn;
        options.load.context = job;
    }
    const scene_files beside = {scenes_read_beside, job};
    camber_buffer bytes = {0};
    camber_scene *scene = NULL;
    if (bundled)
        scene = scenes_load_bundled(bundled, options, error);
    else if (scenes_read_file(job, job->path, &bytes, error))
        scene = scenes_is_circuit(job->path, &bytes)
                    ? scene_read_circuit(bytes.data, bytes.size, &options, error)
                    : scene_read_json(bytes.data, bytes.size, &options, &beside, error);
    camber_buffer_free(&bytes);
    if (!scene)
        error_prefix(error, "%s", job->name);
    return scene;
}

camber_scene *scenes_open(const char *argument, const scene_options *options, camber_error *error) {
    return scenes_open_noting(argument, options, NULL, error);
}

camber_scene *scenes_open_noting(const char *argument, const scene_options *options,
                                 camber_buffer *paths, camber_error *error) {
    request job = {.name = argument, .asked = options, .paths = paths};
    const scenes_bundled *bundled = scenes_in_bundle(scenes_bundle, argument);
    struct stat about;
    if (snprintf(job.path, sizeof job.path, "%s", argument) >= (int)sizeof job.path ||
        (!bundled && !strpbrk(argument, "./") && stat(argument, &about) != 0))
        return scenes_unknown(argument, "scene or file", error);
    return scenes_load(&job, bundled, error);
}

/* Sets the request's fence and path, if its name is that of a scene file in `folder`. */
static bool scenes_search(request *job, const char *folder) {
    if (job->name[0] == '.' || strchr(job->name, '/') || !realpath(folder, job->fence))
        return false;
    for (size_t i = 0; i <= COUNT_OF(endings); i++) {
        int length = snprintf(job->path, sizeof job->path, "%s/%s%s", job->fence, job->name,
                              i ? endings[i - 1] : "");
        if (length < (int)sizeof job->path && scenes_is_file_name(job->path) &&
            scenes_within(job->fence, job->path))
            return true;
    }
    return false;
}

camber_scene *scenes_find(const char *folder, const char *name, const scene_options *options,
                          camber_error *error) {
    request job = {.name = name, .asked = options};
    const scenes_bundled *bundled = scenes_in_bundle(scenes_bundle, name);
    if (!bundled && !(folder && scenes_search(&job, folder)))
        return scenes_unknown(name, folder ? "scene, nor file in the server's --scenes" : "scene",
                              error);
    return scenes_load(&job, bundled, error);
}
