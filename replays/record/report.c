#include "replays/record/report.h"

#include "core/data/error.h"
#include "replays/store/catalog.h"
#include "replays/transfer/export.h"
#include "replays/transfer/import.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The scratch file is nobody's business, so an error names the file that was asked for. */
static bool report_fail(const report *self, camber_error *error) {
    size_t length = strlen(self->scratch);
    if (error && strncmp(error->message, self->scratch, length) == 0)
        error_set(error, error->status, "cannot write %s%s", self->path, error->message + length);
    return false;
}

bool report_begin(report *self, const char *path, const camber_world *world,
                  recording_options options, camber_error *error) {
    *self = (report){.path = path};
    run_mint_id(self->id);
    if (snprintf(self->scratch, sizeof self->scratch, "%s.%s", path, self->id) >= PATH_MAX)
        return error_set(error, CAMBER_INVALID, "cannot write %.64s...: the path is too long",
                         path);
    options.id = self->id;
    options.wait = true;
    self->writer = recorder_open(&(recorder_options){.path = self->scratch}, error);
    self->run = self->writer ? recording_begin(self->writer, world, &options, error) : NULL;
    if (self->run)
        return true;
    report_abandon(self);
    return report_fail(self, error);
}

static void report_hear(void *context, const camber_event *event) {
    report *self = context;
    recording_hear(self->run, event);
    if (self->listener.hear)
        self->listener.hear(self->listener.context, event);
}

void report_step(report *self, camber_world *world, const camber_frame *frame) {
    camber_world_step(world, frame, &(camber_listener){report_hear, self});
    recording_tick(self->run, frame, world);
}

static bool report_close(report *self, camber_error *error) {
    recording_end(self->run);
    return recorder_close(self->writer, error);
}

static bool report_merge(const report *self, archive *scratch, const run_info *run,
                         camber_error *error) {
    import_result result;
    archive *target = archive_open_to_write(self->path, ARCHIVE_ADD, error);
    bool merged = target && import_run(scratch, run, target, &result, error);
    archive_close(target);
    return merged || error_prefix(error, "%s", self->path);
}

bool report_finish(report *self, bool merge, camber_error *error) {
    run_info run;
    archive *scratch = report_close(self, error) ? archive_open(self->scratch, error) : NULL;
    bool written = scratch && catalog_find(scratch, self->id, &run, error) &&
                   (merge ? report_merge(self, scratch, &run, error)
                          : export_to_file(scratch, &run, EXPORT_WHOLE_RUN, self->path, error));
    archive_close(scratch);
    unlink(self->scratch);
    return written || report_fail(self, error);
}

bool report_finish_at(report *self, const goal_sighting *sighting, camber_error *error) {
    recording_mark mark = {.tick = sighting->tick, .note = sighting->note};
    if (recording_add_mark(self->run, &mark, error))
        return report_finish(self, false, error);
    report_abandon(self);
    return false;
}

void report_abandon(report *self) {
    report_close(self, NULL);
    unlink(self->scratch);
}
