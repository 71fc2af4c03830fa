/* The binary form of a frame. It has a section for the input channels of rules 1, and one for those
 * that each later rules added, up to the last in which any has changed:
 *
 *     a section: bits, lowest first, padded to a byte:
 *         1 if more follows
 *         for each seat, for each byte of those channels:
 *             0            as before
 *             1 0 ddd      changed by -4, -3, -2, -1, 1, 2, 3 or 4
 *             1 1 vvvvvvvv this byte
 *     if more follows: a zero byte and the next section, or
 *                      a varint size and a packed list of commands
 *
 * So the bytes of older rules mean the same under newer ones, and a channel that holds is free. */
#include "core/command/command.h"
#include "core/command/frame.h"
#include "core/command/input.h"

enum { NUDGE = 4, NEXT_SECTION = 0 };
enum { MAX_SECTION_BYTES = (1 + CAMBER_MAX_SEATS * INPUT_MAX_BYTES * 10 + 7) / 8 };

/* The bytes of an input that `rules` added. A chunk's frames have no seats, and need none. */
static input_layout frame_section(uint32_t rules, uint32_t seats) {
    if (!seats)
        return (input_layout){0};
    input_layout section = input_layout_under(rules);
    size_t older = rules > 1 ? input_layout_under(rules - 1).count : 0;
    section.count -= older;
    memmove(section.offsets, section.offsets + older, section.count);
    return section;
}

static uint32_t frame_seats(uint32_t seats) {
    return seats < CAMBER_MAX_SEATS ? seats : CAMBER_MAX_SEATS;
}

/* ---- Writing ---- */

typedef struct frame_change {
    const camber_input *now, *before;
    uint32_t seats;
} frame_change;

static bool frame_section_changes(const frame_change *change, uint32_t rules) {
    input_layout section = frame_section(rules, change->seats);
    for (size_t at = 0; at < section.count; at++)
        for (uint32_t seat = 0; seat < change->seats; seat++)
            if (input_byte(&change->now[seat], &section, at) !=
                input_byte(&change->before[seat], &section, at))
                return true;
    return false;
}

static void frame_put_section(const frame_change *change, uint32_t rules, bool more,
                              camber_buffer *out) {
    input_layout section = frame_section(rules, change->seats);
    uint8_t bytes[MAX_SECTION_BYTES];
    uint32_t bits = more, held = 1;
    size_t size = 0;
    for (uint32_t seat = 0; seat < change->seats; seat++) {
        for (size_t at = 0; at < section.count; at++) {
            uint32_t now = input_byte(&change->now[seat], &section, at);
            uint32_t nudge =
                (uint8_t)(now - input_byte(&change->before[seat], &section, at) + NUDGE);
            if (nudge > 2 * NUDGE) {
                bits |= (3U | now << 2) << held;
                held += 10;
            } else if (nudge != NUDGE) {
                bits |= (1U | (nudge - (nudge > NUDGE)) << 2) << held;
                held += 5;
            } else {
                held++;
            }
            for (; held >= 8; held -= 8, bits >>= 8)
                bytes[size++] = (uint8_t)bits;
        }
    }
    if (held)
        bytes[size++] = (uint8_t)bits;
    camber_buffer_append(out, bytes, size);
}

void camber_frame_encode(const camber_frame *frame, const camber_input *previous, uint32_t seats,
                         camber_buffer *out) {
    static const camber_input at_rest[CAMBER_MAX_SEATS];
    frame_change change = {frame->inputs, previous ? previous : at_rest, frame_seats(seats)};
    uint32_t last = frame_rules(frame) < CAMBER_RULES ? frame_rules(frame) : CAMBER_RULES;
    while (last > 1 && !frame_section_changes(&change, last))
        last--;
    for (uint32_t rules = 1; rules < last; rules++) {
        frame_put_section(&change, rules, true, out);
        bytes_put(out, NEXT_SECTION, 1);
    }
    frame_put_section(&change, last, frame->commands.size, out);
    if (frame->commands.size)
        bytes_put_block(out, frame->commands.data, frame->commands.size);
}

/* ---- Reading ---- */

typedef struct bit_reader {
    bytes_reader *bytes;
    uint32_t bits, held;
} bit_reader;

static inline uint32_t frame_take_bits(bit_reader *in, uint32_t count) {
    if (in->held < count) {
        in->bytes->failed |= !in->bytes->left;
        if (!in->bytes->failed) {
            in->bits |= (uint32_t)*in->bytes->at++ << in->held;
            in->bytes->left--;
        }
        in->held += 8;
    }
    uint32_t value = in->bits & ((1U << count) - 1);
    in->bits >>= count;
    in->held -= count;
    return value;
}

/* Returns whether more follows. */
static bool frame_take_section(camber_input *inputs, uint32_t seats, uint32_t rules,
                               bytes_reader *bytes) {
    input_layout section = frame_section(rules, seats);
    bit_reader in = {.bytes = bytes};
    bool more = frame_take_bits(&in, 1);
    for (camber_input *input = inputs; input < inputs + seats; input++) {
        for (size_t at = 0; at < section.count; at++) {
            if (!frame_take_bits(&in, 1))
                continue;
            bool whole = frame_take_bits(&in, 1);
            uint32_t value = frame_take_bits(&in, whole ? 8 : 3);
            if (!whole)
                value += input_byte(input, &section, at) + (uint32_t)(value >= NUDGE) - NUDGE;
            input_set_byte(input, &section, at, (uint8_t)value);
        }
    }
    return more;
}

static bool frame_take_commands(camber_frame *frame, bytes_reader *in, camber_error *error) {
    size_t size;
    const uint8_t *bytes = bytes_get_block(in, &size);
    camber_value commands = camber_value_check(bytes, size);
    if (camber_kind_of(commands) != CAMBER_LIST || size > CAMBER_MAX_FRAME_COMMAND_BYTES)
        return error_set(error, CAMBER_DAMAGED, "a frame's commands are damaged");
    camber_error why;
    CAMBER_EACH (item, commands)
        if (!command_check(item.value, frame_rules(frame), &why))
            return error_set(error, CAMBER_DAMAGED, "a frame holds a malformed command: %s",
                             why.message);
    return frame_set_commands(frame, bytes, size) || error_no_memory(error);
}

size_t camber_frame_decode(camber_frame *frame, uint32_t seats, const void *bytes, size_t size,
                           camber_error *error) {
    bytes_reader in = {.at = bytes, .left = size};
    camber_frame_clear_commands(frame);
    if (!rules_check(frame->rules, error))
        return 0;
    bool more = frame_take_section(frame->inputs, frame_seats(seats), 1, &in);
    for (uint32_t rules = 2;
         more && rules <= frame_rules(frame) && in.left && *in.at == NEXT_SECTION; rules++) {
        bytes_take(&in, 1);
        more = frame_take_section(frame->inputs, frame_seats(seats), rules, &in);
    }
    if (in.failed)
        return error_set(error, CAMBER_DAMAGED, "a frame is cut short");
    return !more || frame_take_commands(frame, &in, error) ? size - in.left : 0;
}
