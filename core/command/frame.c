/* Filling a frame with commands. */
#include "core/command/frame.h"

#include "core/command/command.h"

/* Where the list of commands opens: after its tag and its size. */
enum { COMMANDS_MARK = 5 };

/* Keys that the rules ignore are left out. */
static void frame_put_command(camber_buffer *out, const command_type *type, camber_value command,
                              uint32_t rules) {
    size_t map = camber_open_map(out, NULL);
    camber_put_text(out, "command", type->name);
    CAMBER_EACH (item, command)
        if (field_find(&type->arguments, item.key, rules) ||
            (type->arguments.open && strcmp(item.key, "command") != 0))
            camber_put(out, item.key, item.value);
    camber_close(out, map);
}

bool camber_frame_add(camber_frame *frame, camber_value command, camber_error *error) {
    const command_type *type = command_check(command, frame_rules(frame), error);
    camber_buffer *out = &frame->commands;
    size_t before = out->size;
    if (!type)
        return false;
    size_t after = (before ? before : COMMANDS_MARK) + camber_value_size(command);
    if (after > CAMBER_MAX_FRAME_COMMAND_BYTES)
        return error_set(error, CAMBER_LIMIT, "the commands of one tick may take %d bytes",
                         CAMBER_MAX_FRAME_COMMAND_BYTES);
    if (!before)
        camber_open_list(out, NULL);
    frame_put_command(out, type, command, frame_rules(frame));
    camber_close(out, COMMANDS_MARK);
    if (!out->failed)
        return true;
    out->failed = false;
    out->size = before;
    return error_no_memory(error);
}

static bool frame_add_seat(camber_frame *frame, const char *name, const char *id,
                           const char *class_name, camber_error *error) {
    uint8_t bytes[256];
    camber_buffer command = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    size_t map = camber_open_map(&command, NULL);
    camber_put_text(&command, "command", name);
    camber_put_text(&command, "entityId", id);
    if (class_name)
        camber_put_text(&command, "class", class_name);
    camber_close(&command, map);
    if (command.failed || strlen(id) > CAMBER_MAX_ID_BYTES)
        return error_set(error, CAMBER_LIMIT, "a %s may have %d bytes",
                         strlen(id) > CAMBER_MAX_ID_BYTES ? "seat's id" : "class's name",
                         CAMBER_MAX_ID_BYTES);
    return camber_frame_add(frame, camber_value_in(&command), error);
}

bool camber_frame_add_seat(camber_frame *frame, const char *id, bool take, camber_error *error) {
    return frame_add_seat(frame, take ? "seat.take" : "seat.leave", id, NULL, error);
}

bool camber_frame_add_seat_as(camber_frame *frame, const char *id, const char *class_name,
                              camber_error *error) {
    return frame_add_seat(frame, "seat.take", id, class_name, error);
}

camber_value camber_frame_commands(const camber_frame *frame) {
    return camber_value_in(&frame->commands);
}

void camber_frame_clear_commands(camber_frame *frame) {
    camber_buffer_clear(&frame->commands);
}

bool frame_set_commands(camber_frame *frame, const void *bytes, size_t size) {
    camber_buffer_clear(&frame->commands);
    camber_buffer_append(&frame->commands, bytes, size);
    bool kept = !frame->commands.failed;
    frame->commands.failed = false;
    return kept;
}

bool camber_frame_copy(camber_frame *to, const camber_frame *from) {
    to->rules = from->rules;
    memcpy(to->inputs, from->inputs, sizeof to->inputs);
    return frame_set_commands(to, from->commands.data, from->commands.size);
}

void camber_frame_free(camber_frame *frame) {
    camber_buffer_free(&frame->commands);
}
