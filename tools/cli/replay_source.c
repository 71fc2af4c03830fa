#include "tools/cli/replay_source.h"

#include "core/data/text.h"
#include "replays/transfer/export.h"
#include "server/load/file.h"
#include "server/report/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_LINE_BYTES = 4096 };

bool replay_source_open(replay_source *source, const replay_choice *choice, replay_depth depth) {
    *source = (replay_source){.path = choice->path};
    camber_error *error = &source->error;
    return (source->store = archive_open(choice->path, error)) &&
           ((depth == REPLAY_FILE && !choice->run) ||
            catalog_find(source->store, choice->run, &source->run, error)) &&
           (depth != REPLAY_CURSOR ||
            (source->cursor = playback_open(source->store, &source->run, error)));
}

void replay_source_close(replay_source *source) {
    playback_close(source->cursor);
    archive_close(source->store);
}

int replay_source_use(const replay_choice *choice, replay_depth depth,
                      int (*use)(replay_source *source, const void *arguments),
                      const void *arguments) {
    replay_source source;
    int status = replay_source_open(&source, choice, depth) ? use(&source, arguments)
                                                            : replay_source_fail(&source);
    replay_source_close(&source);
    return status;
}

int replay_source_fail(replay_source *source) {
    error_prefix(&source->error, "%s", source->path);
    return output_failure(&source->error);
}

bool replay_source_warn(const replay_source *source) {
    camber_error words;
    bool diverged = playback_explain_divergence(source->cursor, &words);
    if (diverged)
        log_warning("%s: %s", source->path, words.message);
    return diverged;
}

void replay_doubt_entity(const char *id, const camber_scene *scene) {
    if (!id || strpbrk(id, "#:")) /* a further seat, a slab, or one of a pool */
        return;
    text_guess guess = {.wanted = id};
    CAMBER_EACH (entity, camber_scene_document(scene))
        text_guess_offer(&guess, entity.key);
    if (guess.best && strcmp(guess.best, id) != 0)
        log_warning("--entity: the scene has no \"%s\"; the nearest is \"%s\"", id, guess.best);
}

bool replay_source_range(replay_source *source, replay_span span, int64_t mark, uint64_t *from,
                         uint64_t *to) {
    export_range range = EXPORT_WHOLE_RUN;
    if (mark != OPTION_ABSENT &&
        !export_range_of_mark(source->store, &source->run, (uint32_t)mark, &range, &source->error))
        return false;
    range.from = span.from == OPTION_ABSENT ? range.from : (uint64_t)span.from;
    range.to = span.to == OPTION_ABSENT ? range.to : (uint64_t)span.to;
    bool fits = export_range_clamp(&source->run, &range, &source->error);
    *from = range.from;
    *to = range.to;
    return fits;
}

/* Moves on by a tick, or past what cannot be played. Returns false at the end. */
static bool replay_source_step(replay_source *source, event_log *events, int *status) {
    bool begun = playback_world(source->cursor) != NULL;
    camber_listener listener = event_log_listener(events);
    playback_move move = playback_step(source->cursor, &listener, &source->error);
    if (move == PLAYBACK_JUMPED && begun)
        log_warning("%s: %s", source->path, source->error.message);
    if (move == PLAYBACK_SKIPPED || move == PLAYBACK_FAILED)
        *status = replay_source_fail(source);
    return move != PLAYBACK_ENDED && move != PLAYBACK_FAILED;
}

int replay_source_walk(replay_source *source, uint64_t from, uint64_t to,
                       bool (*visit)(void *context, event_log *events), void *context) {
    event_log events = {0};
    camber_listener listener = event_log_listener(&events);
    int status = STATUS_FINE;
    bool warned = false;
    /* A seek that fails stops short of the cause, which the next step then reports and passes. */
    bool going = playback_seek(source->cursor, from, &listener, NULL) ||
                 replay_source_step(source, &events, &status);
    for (; going; going = replay_source_step(source, &events, &status)) {
        uint64_t tick = camber_world_tick(playback_world(source->cursor));
        warned = warned || replay_source_warn(source);
        if (events.bytes.failed) {
            error_no_memory(&source->error);
            status = replay_source_fail(source);
            break;
        }
        if (tick < from)
            event_log_clear(&events);
        else if (tick > to || !visit(context, &events) || tick == to)
            break;
    }
    event_log_free(&events);
    return status;
}

bool replay_would_overwrite(const replay_choice *choice, const char *output) {
    struct stat read, written;
    bool same = output && stat(choice->path, &read) == 0 && stat(output, &written) == 0 &&
                read.st_dev == written.st_dev && read.st_ino == written.st_ino;
    if (same)
        output_misuse("cannot write %s: it is the file being read", output);
    return same;
}

bool replay_is_standard_output(const char *path) {
    return !path || strcmp(path, "-") == 0;
}

int replay_write_file(const char *path, camber_buffer *bytes) {
    camber_error error;
    path = replay_is_standard_output(path) ? NULL : path;
    bool written = !bytes->failed || error_no_memory(&error);
    if (written && path && archive_is_database(path))
        written = error_set(&error, CAMBER_INVALID, "cannot write it: it is a database");
    else if (written && path)
        written = file_write(path, bytes->data, bytes->size, &error);
    else if (written)
        fwrite(bytes->data, 1, bytes->size, stdout);
    camber_buffer_free(bytes);
    if (written)
        return STATUS_FINE;
    error_prefix(&error, "%s", path ? path : "standard output");
    return output_failure(&error);
}

void replay_print(const char *format, ...) {
    char line[MAX_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    text_make_printable(line);
    puts(line);
}

void replay_print_map(camber_buffer *out, size_t map) {
    camber_close(out, map);
    output_json(camber_value_in(out));
    camber_buffer_free(out);
}
