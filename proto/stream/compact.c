#include "proto/stream/compact.h"

#include "core/command/input.h"
#include "core/math/real.h"
#include "proto/pack/pack.h"

#include <stdio.h>

enum { LEAD_STEPS_PER_TICK = 8 };

/* Where the items of an input stand. It may leave out the channels that rules 1 lack. */
enum { INPUT_TICK = 1, INPUT_CHANNELS };

void compact_split(camber_value list, camber_value *items, size_t count) {
    memset(items, 0, count * sizeof *items);
    for (camber_item item = camber_items(list); camber_next(&item) && item.index < count;)
        items[item.index] = item.value;
}

bool compact_is_whole(camber_value value, double min, double max) {
    double number = camber_number(value);
    return camber_kind_of(value) == CAMBER_NUMBER && number >= min && number <= max &&
           number == floor(number);
}

void compact_input_write(const compact_input *input, uint32_t rules, camber_buffer *out) {
    size_t count = input_channel_count(rules);
    while (count > input_channel_count(1) && !input_get(&input->axes, &input_channels[count - 1]))
        count--;
    msgpack_packer packer = pack_into(out);
    msgpack_pack_array(&packer, INPUT_CHANNELS + count);
    msgpack_pack_int(&packer, COMPACT_INPUT);
    msgpack_pack_uint64(&packer, input->tick);
    for (size_t i = 0; i < count; i++)
        msgpack_pack_int(&packer, input_get(&input->axes, &input_channels[i]));
}

static bool compact_input_fits(size_t items, uint32_t rules) {
    return items >= INPUT_CHANNELS + input_channel_count(1) &&
           items <= INPUT_CHANNELS + input_channel_count(rules);
}

/* Reads the forms that packers choose for the numbers of an input. Returns the size, or 0. */
static size_t compact_scan_integer(const uint8_t *at, size_t left, double *number) {
    enum { UINT_8 = 0xcc, UINT_32 = 0xce, INT_8 = 0xd0, NEGATIVE_FIXINT = 0xe0 };
    if (left >= 1 && (at[0] <= INT8_MAX || at[0] >= NEGATIVE_FIXINT)) {
        *number = (int8_t)at[0];
        return 1;
    }
    if (left >= 2 && at[0] == INT_8) {
        *number = (int8_t)at[1];
        return 2;
    }
    if (left < 2 || at[0] < UINT_8 || at[0] > UINT_32)
        return 0;
    size_t size = 1 + ((size_t)1 << (at[0] - UINT_8));
    if (left < size)
        return 0;
    uint32_t whole = 0;
    for (size_t i = 1; i < size; i++)
        whole = whole << 8 | at[i];
    *number = whole;
    return size;
}

size_t compact_input_scan(const uint8_t *bytes, size_t size, uint32_t rules, compact_input *input) {
    enum { FIXARRAY = 0x90 };
    if (size < 2 || bytes[0] < FIXARRAY || bytes[1] != COMPACT_INPUT)
        return 0;
    size_t items = (size_t)bytes[0] - FIXARRAY, done = 2;
    double number;
    size_t taken = compact_scan_integer(bytes + done, size - done, &number);
    if (!compact_input_fits(items, rules) || !taken || number < 0)
        return 0;
    *input = (compact_input){.tick = (uint64_t)number};
    done += taken;
    for (size_t i = INPUT_CHANNELS; i < items; i++, done += taken) {
        const input_channel *channel = &input_channels[i - INPUT_CHANNELS];
        taken = compact_scan_integer(bytes + done, size - done, &number);
        if (!taken || number < channel->min || number > channel->max)
            return 0;
        input_set(&input->axes, channel, (int32_t)number);
    }
    return done;
}

static bool compact_input_misshapen(const reader *at, size_t items) {
    char names[INPUT_MAX_CHANNELS * 32] = "", *end = names;
    for (size_t i = 0; i < input_channel_count(at->rules); i++)
        end = text_append(text_append(end, ", "), input_channels[i].name);
    return reader_fail(at, "must be [1, tick%s], got %zu items", names, items);
}

static bool compact_input_read_channel(const reader *at, const input_channel *channel,
                                       camber_value value, camber_input *axes) {
    if (compact_is_whole(value, channel->min, channel->max)) {
        input_set(axes, channel, (int32_t)camber_number(value));
        return true;
    }
    char wanted[64];
    reader place = reader_key(at, channel->name);
    snprintf(wanted, sizeof wanted, "a whole number from %d to %d", channel->min, channel->max);
    return reader_expected(&place, wanted, value);
}

bool compact_input_read(camber_value message, uint32_t rules, compact_input *input,
                        camber_error *error) {
    reader root = {.error = error, .rules = rules};
    reader at = reader_key(&root, "input"), tick_at = reader_key(&at, "tick");
    size_t count = camber_count(message);
    if (!compact_input_fits(count, rules))
        return compact_input_misshapen(&at, count);
    camber_value items[INPUT_CHANNELS + INPUT_MAX_CHANNELS];
    compact_split(message, items, COUNT_OF(items));
    if (!compact_is_whole(items[INPUT_TICK], 0, COMPACT_MAX_TICK))
        return reader_expected(&tick_at, "a whole number from 0 to 2^53", items[INPUT_TICK]);
    *input = (compact_input){.tick = (uint64_t)camber_number(items[INPUT_TICK])};
    for (size_t i = INPUT_CHANNELS; i < count; i++)
        if (!compact_input_read_channel(&at, &input_channels[i - INPUT_CHANNELS], items[i],
                                        &input->axes))
            return false;
    return true;
}

void compact_feedback_pack(const compact_feedback *feedback, uint64_t tick, camber_buffer *out) {
    msgpack_packer packer = pack_into(out);
    if (!feedback) {
        msgpack_pack_nil(&packer);
        return;
    }
    msgpack_pack_array(&packer, 3);
    msgpack_pack_int64(&packer, (int64_t)(tick - feedback->tick));
    if (feedback->has_lead)
        msgpack_pack_int64(&packer, real_floor_int(feedback->lead * LEAD_STEPS_PER_TICK));
    else
        msgpack_pack_nil(&packer);
    msgpack_pack_uint64(&packer, feedback->late);
}

void compact_feedback_put(const compact_feedback *feedback, const char *key, camber_buffer *out) {
    size_t map = camber_open_map(out, key);
    camber_put_number(out, "tick", (double)feedback->tick);
    if (feedback->has_lead)
        camber_put_number(out, "lead", feedback->lead);
    else
        camber_put_null(out, "lead");
    camber_put_number(out, "late", (double)feedback->late);
    camber_close(out, map);
}

static uint64_t compact_count_of(double number) {
    return (uint64_t)real_clamp(number, 0, COMPACT_MAX_TICK);
}

bool compact_feedback_read(camber_value value, uint64_t tick, compact_feedback *feedback) {
    if (camber_kind_of(value) == CAMBER_MAP) {
        camber_value lead = camber_get(value, "lead");
        *feedback = (compact_feedback){
            .tick = compact_count_of(camber_number(camber_get(value, "tick"))),
            .has_lead = camber_kind_of(lead) == CAMBER_NUMBER,
            .lead = camber_number(lead),
            .late = compact_count_of(camber_number(camber_get(value, "late"))),
        };
    } else if (camber_kind_of(value) == CAMBER_LIST) {
        camber_value items[3];
        compact_split(value, items, COUNT_OF(items));
        *feedback = (compact_feedback){
            .tick = compact_count_of((double)tick - camber_number(items[0])),
            .has_lead = camber_kind_of(items[1]) == CAMBER_NUMBER,
            .lead = camber_number(items[1]) / LEAD_STEPS_PER_TICK,
            .late = compact_count_of(camber_number(items[2])),
        };
    } else {
        return false;
    }
    return real_finite(feedback->lead);
}
