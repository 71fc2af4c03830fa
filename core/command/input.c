#include "core/command/input.h"

#include "core/command/button_names.h"
#include "core/data/field.h"

_Static_assert(sizeof(camber_input) == INPUT_MAX_BYTES, "programs are built with this size");

const input_channel input_channels[] = {
    {"throttle", offsetof(camber_input, throttle), 1, -INT8_MAX, .max = INT8_MAX},
    {"brake", offsetof(camber_input, brake), 1, 0, .max = UINT8_MAX},
    {"steer", offsetof(camber_input, steer), 1, -INT8_MAX, .max = INT8_MAX},
    {"buttons", offsetof(camber_input, buttons), 2, 0, UINT16_MAX, .since = 2, .named = true},
};

size_t input_channel_count(uint32_t rules) {
    size_t count = COUNT_OF(input_channels);
    while (input_channels[count - 1].since > rules)
        count--;
    return count;
}

#define EACH_CHANNEL(channel, rules)                                                               \
    for (const input_channel *channel = input_channels,                                            \
                             *end = input_channels + input_channel_count(rules);                   \
         (channel) < end; (channel)++) /* NOLINT(bugprone-macro-parentheses) */

int32_t input_get(const camber_input *input, const input_channel *channel) {
    const void *member = (const char *)input + channel->offset;
    int32_t value = channel->bytes == 1 ? *(const uint8_t *)member : *(const uint16_t *)member;
    if (channel->min < 0 && value > channel->max)
        value -= 1 << 8 * channel->bytes;
    return value < channel->min ? channel->min : value;
}

void input_set(camber_input *input, const input_channel *channel, int32_t value) {
    void *member = (char *)input + channel->offset;
    if (channel->bytes == 1)
        *(uint8_t *)member = (uint8_t)value;
    else
        *(uint16_t *)member = (uint16_t)value;
}

bool input_same(const camber_input *a, const camber_input *b, uint32_t rules) {
    EACH_CHANNEL (channel, rules)
        if (memcmp((const char *)a + channel->offset, (const char *)b + channel->offset,
                   channel->bytes) != 0)
            return false;
    return true;
}

input_layout input_layout_under(uint32_t rules) {
    bool low_first = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    input_layout layout = {0};
    EACH_CHANNEL (channel, rules)
        for (int byte = 0; byte < channel->bytes; byte++)
            layout.offsets[layout.count++] =
                (uint8_t)(channel->offset + (low_first ? byte : channel->bytes - 1 - byte));
    return layout;
}

static void input_set_share(camber_input *input, const input_channel *channel, double share) {
    double value = isnan(share) ? 0 : real_clamp(share * channel->max, channel->min, channel->max);
    input_set(input, channel, (int32_t)real_round(value));
}

camber_input camber_input_of(double throttle, double brake, double steer) {
    camber_input input = {0};
    input_set_share(&input, &input_channels[0], throttle);
    input_set_share(&input, &input_channels[1], brake);
    input_set_share(&input, &input_channels[2], steer);
    return input;
}

static const input_channel *input_find(const char *name, uint32_t rules) {
    EACH_CHANNEL (channel, rules)
        if (strcmp(channel->name, name) == 0)
            return channel;
    return NULL;
}

static bool input_check_other(const reader *at, const char *const *others) {
    if (!others || field_choice(others, at->key) >= 0)
        return true;
    text_guess guess = {.wanted = at->key};
    for (; *others; others++)
        text_guess_offer(&guess, *others);
    EACH_CHANNEL (channel, at->rules)
        text_guess_offer(&guess, channel->name);
    return reader_unknown(at, "key", &guess);
}

static bool input_read_axis(const reader *at, const input_channel *channel, camber_value given,
                            camber_input *input) {
    if (camber_kind_of(given) != CAMBER_NUMBER)
        return reader_expected(at, "a number", given);
    input_set_share(input, channel, camber_number(given));
    return field_check_any(at, given);
}

static camber_value input_button_names(const camber_world *world) {
    return camber_scene_buttons(camber_world_scene(world));
}

bool input_read(const reader *at, camber_value map, const char *const *others,
                const camber_world *world, camber_input *input) {
    *input = (camber_input){0};
    CAMBER_EACH (item, map) {
        reader inner = reader_item(at, &item);
        const input_channel *channel = input_find(item.key, at->rules);
        if (!channel) {
            if (!input_check_other(&inner, others))
                return false;
            continue;
        }
        if (camber_get(map, item.key).at != item.value.at)
            return reader_fail(&inner, "is given twice");
        if (channel->named
                ? !button_names_read(&inner, input_button_names(world), item.value, &input->buttons)
                : !input_read_axis(&inner, channel, item.value, input))
            return false;
    }
    return true;
}

void input_write(const camber_input *input, const camber_world *world, camber_buffer *out) {
    EACH_CHANNEL (channel, camber_world_rules(world)) {
        if (channel->named)
            button_names_write(input_button_names(world), input->buttons, channel->name, out);
        else
            camber_put_number(out, channel->name, (double)input_get(input, channel) / channel->max);
    }
}
