#include "proto/scene/script.h"

#include "core/command/input.h"
#include "core/data/field.h"
#include "proto/text/encoding.h"
#include "proto/text/json.h"

/* One line, checked. A command's value follows its entry, with no padding. */
typedef struct entry {
    uint64_t tick;
    int seat; /* -1 for a command */
    camber_input input;
} entry;

typedef struct script_line {
    int64_t tick;
    field_text car;
} script_line;

static const field line_rows[] = {
    FIELD(INTEGER, script_line, tick, "tick", .min = 1, .max = 0x1p53, .required = true),
    FIELD(TEXT, script_line, car, "car")};

/* The other keys are an input's or a command's. */
static const field_table input_table = {FIELD_ROWS(script_line, line_rows), .open = true};
static const field_table command_table = {
    .rows = line_rows, .count = 1, .size = sizeof(script_line), .open = true};

typedef struct script_loader {
    script *lines;
    const camber_world *world;
    const camber_load_options *asked; /* may be NULL */
    camber_load_options options;
    size_t line;
    camber_buffer value;
    camber_frame frame; /* the commands of the latest tick, which must fit in one */
} script_loader;

static void script_warn(void *context, const char *message) {
    const script_loader *job = context;
    camber_error warning;
    error_set(&warning, CAMBER_OK, "line %zu: %s", job->line, message);
    job->asked->warn(job->asked->context, warning.message);
}

static bool script_no_such_car(const script_loader *job, const reader *at, const char *car) {
    uint32_t seats = camber_world_seats(job->world);
    if (!seats)
        return reader_fail(at, "the scene has no seat to drive; tag an entity \"player\"");
    text_guess guess = {.wanted = car};
    for (uint32_t seat = 0; seat < seats; seat++)
        text_guess_offer(&guess, camber_world_seat_id(job->world, seat));
    return reader_fail(at, "car: no seat is called \"%s\"; of the %u here, the nearest is \"%s\"",
                       car, seats, guess.best);
}

static bool script_add_input(script_loader *job, const reader *at, const script_line *line,
                             camber_value value) {
    static const char *const own_keys[] = {"tick", "car", NULL};
    int seat = line->car[0] ? camber_world_seat_of(job->world, line->car) : 0;
    entry head = {.tick = (uint64_t)line->tick, .seat = seat};
    if (!input_read(at, value, own_keys, job->world, &head.input))
        return false;
    if (seat < 0 || !camber_world_seats(job->world))
        return script_no_such_car(job, at, line->car);
    camber_buffer_append(&job->lines->entries, &head, sizeof head);
    job->lines->drives[seat] = true;
    return true;
}

static bool script_add_command(script_loader *job, uint64_t tick, camber_value line,
                               camber_error *error) {
    camber_buffer *entries = &job->lines->entries;
    camber_buffer_append(entries, &(entry){.tick = tick, .seat = -1}, sizeof(entry));
    size_t start = entries->size, map = camber_open_map(entries, NULL);
    CAMBER_EACH (item, line)
        if (strcmp(item.key, "tick") != 0)
            camber_put(entries, item.key, item.value);
    camber_close(entries, map);
    if (entries->failed)
        return error_no_memory(error);
    return camber_frame_add(&job->frame, (camber_value){entries->data + start}, error);
}

static bool script_add(script_loader *job, camber_value value, camber_error *error) {
    const reader at = {.error = error, .options = &job->options, .rules = job->frame.rules};
    bool command = camber_get(value, "command").at;
    script_line line;
    if (!field_load(&at, command ? &command_table : &input_table, value, &line))
        return false;
    uint64_t tick = (uint64_t)line.tick, last = job->lines->last_tick;
    if (tick < last)
        return reader_fail(&at, "tick: lines must be in tick order, but %llu follows %llu",
                           (unsigned long long)tick, (unsigned long long)last);
    if (tick > last)
        camber_frame_clear_commands(&job->frame);
    job->lines->last_tick = tick;
    return command ? script_add_command(job, tick, value, error)
                   : script_add_input(job, &at, &line, value);
}

static bool script_read_line(script_loader *job, const char *text, size_t size,
                             camber_error *error) {
    while (size && strchr(" \t\r,", text[size - 1]))
        size--;
    if (!size)
        return true;
    camber_buffer_clear(&job->value);
    if (json_read_strict(text, size, job->line, &job->value, error))
        return script_add(job, camber_value_in(&job->value), error) ||
               error_prefix(error, "line %zu", job->line);
    if (error && error->status == CAMBER_INVALID && strchr("[{", text[size - 1]))
        error_set(error, error->status, "%s; a script has one whole map on each line",
                  error->message);
    return false;
}

bool script_read(script *lines, const void *bytes, size_t size, const camber_world *world,
                 const camber_load_options *options, camber_error *error) {
    if (size > SCRIPT_MAX_BYTES)
        return error_set(error, CAMBER_LIMIT, "a script may have %d bytes, got %zu",
                         SCRIPT_MAX_BYTES, size);
    script_loader job = {
        .lines = lines, .world = world, .asked = options, .frame.rules = camber_world_rules(world)};
    if (options)
        job.options = (camber_load_options){
            .warn = options->warn ? script_warn : NULL, .context = &job, .strict = options->strict};
    camber_buffer text = {0};
    bool read = encoding_decode(bytes, size, &text, error) &&
                json_blank_extras((char *)text.data, text.size, error);
    for (size_t at = 0, length; read && at < text.size; at += length + 1) {
        const char *line = (const char *)text.data + at, *end = memchr(line, '\n', text.size - at);
        length = end ? (size_t)(end - line) : text.size - at;
        job.line++;
        read = script_read_line(&job, line, length, error);
    }
    camber_buffer_free(&text);
    camber_buffer_free(&job.value);
    camber_frame_free(&job.frame);
    return read && (!lines->entries.failed || error_no_memory(error));
}

bool script_play(script *lines, uint64_t tick, camber_frame *frame, camber_error *error) {
    while (lines->played < lines->entries.size) {
        const uint8_t *at = lines->entries.data + lines->played;
        entry head;
        memcpy(&head, at, sizeof head);
        if (head.tick > tick)
            break;
        camber_value command = {head.seat < 0 ? at + sizeof head : NULL};
        if (!command.at)
            frame->inputs[head.seat] = head.input;
        else if (!camber_frame_add(frame, command, error))
            return false;
        lines->played += sizeof head + camber_value_size(command);
    }
    return true;
}

void script_free(script *lines) {
    camber_buffer_free(&lines->entries);
    *lines = (script){0};
}
