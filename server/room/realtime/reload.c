#include "server/room/realtime/reload.h"

#include "core/math/random.h"
#include "server/load/scenes.h"
#include "server/report/log.h"
#include "server/room/realtime/realtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* A new world, on its way to the room's thread. */
typedef struct reload_delivery {
    task task;
    room *to;
    camber_world *world;
} reload_delivery;

#define RELOAD_EACH_PATH(path, self)                                                               \
    for (const char *path = (const char *)(self)->paths.data;                                      \
         (path) && (path) < (const char *)(self)->paths.data + (self)->paths.size;                 \
         (path) += strlen(path) + 1) /* NOLINT(bugprone-macro-parentheses) */

/* It goes by name, since many editors save by putting a new file in the old one's place. */
static uint64_t reload_stamp_of(const char *path) {
    struct stat file = {0};
    stat(path, &file);
    const uint64_t facts[] = {file.st_ino, (uint64_t)file.st_size, (uint64_t)file.st_mtim.tv_sec,
                              (uint64_t)file.st_mtim.tv_nsec};
    uint64_t stamp = 0;
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        stamp = random_stream(stamp, facts[i]);
    return stamp;
}

static uint64_t reload_stamp(const reload *self) {
    uint64_t stamp = 0;
    RELOAD_EACH_PATH (path, self)
        stamp = random_stream(stamp, reload_stamp_of(path));
    return stamp;
}

/* The first file that is not as it was loaded. */
static const char *reload_changed_path(const reload *self) {
    size_t index = 0;
    RELOAD_EACH_PATH (path, self)
        if (index < RELOAD_NAMED_FILES && self->stamps[index++] != reload_stamp_of(path))
            return path;
    return self->argument;
}

static camber_scene *reload_read(reload *self, camber_error *error) {
    camber_buffer_clear(&self->paths);
    camber_scene *scene = scenes_open_noting(self->argument, &self->options, &self->paths, error);
    self->loaded = self->seen = reload_stamp(self);
    size_t index = 0;
    RELOAD_EACH_PATH (path, self)
        if (index < RELOAD_NAMED_FILES)
            self->stamps[index++] = reload_stamp_of(path);
    return scene;
}

camber_scene *reload_open(reload *self, camber_error *error) {
    camber_scene *scene = reload_read(self, error);
    if (scene && !self->paths.size) {
        error_set(error, CAMBER_INVALID, "--watch needs a file, but %s is bundled", self->argument);
        camber_scene_release(scene);
        return NULL;
    }
    return scene;
}

static camber_world *reload_make_world(reload *self, camber_error *error) {
    camber_scene *scene = reload_read(self, error);
    camber_world *world = scene ? room_plan_world(&self->plan, scene, error) : NULL;
    if (scene && !world)
        error_prefix(error, "%s", self->argument);
    camber_scene_release(scene);
    return world;
}

static void reload_on_delivered(task *work) {
    reload_delivery *self = OWNER_OF(work, reload_delivery, task);
    realtime_restart(self->to, self->world);
    directory_unreserve(&self->to->service->rooms, &self->to->listing);
    free(self);
}

static void reload_deliver(reload *self, camber_world *world, const char *changed) {
    reload_delivery *delivery = malloc(sizeof *delivery);
    listing *entry = delivery ? directory_reserve(&self->service->rooms, self->plan.name) : NULL;
    if (!entry) {
        free(delivery);
        camber_world_destroy(world);
        return;
    }
    log_info("room %s: restarting, since %s has changed", self->plan.name, changed);
    *delivery = (reload_delivery){.to = OWNER_OF(entry, room, listing), .world = world};
    task_init(&delivery->task, reload_on_delivered);
    loop_post(entry->loop, &delivery->task);
}

/* A save may take several writes, so the files must stay as they are from one look to the next. */
static void reload_on_chore(task *chore) {
    reload *self = OWNER_OF(chore, reload, chore);
    uint64_t before = self->seen;
    self->seen = reload_stamp(self);
    if (self->seen != before || self->seen == self->loaded || self->service->draining)
        return;
    char changed[LOG_MAX_MESSAGE_BYTES]; /* since loading lists the paths anew */
    snprintf(changed, sizeof changed, "%s", reload_changed_path(self));
    camber_error error;
    camber_world *world = reload_make_world(self, &error);
    if (world)
        reload_deliver(self, world, changed);
    else
        log_error("%s; room %s goes on as it was", error.message, self->plan.name);
}

void reload_start(reload *self, service *host, const room_plan *plan) {
    self->service = host;
    self->plan = *plan;
    task_init(&self->chore, reload_on_chore);
    loop_add_chore(host->front, &self->chore);
}

void reload_free(reload *self) {
    camber_buffer_free(&self->paths);
}
