#include "core/command/button_names.h"

#include <string.h>

uint16_t button_names_mask(camber_value names) {
    size_t count = camber_count(names);
    return (uint16_t)(count < CAMBER_MAX_BUTTONS ? (1U << count) - 1 : UINT16_MAX);
}

static uint16_t button_names_find(const reader *at, camber_value names, const char *name) {
    text_guess guess = {.wanted = name};
    CAMBER_EACH (item, names) {
        if (item.index < CAMBER_MAX_BUTTONS && strcmp(camber_text(item.value), name) == 0)
            return (uint16_t)(1U << item.index);
        text_guess_offer(&guess, camber_text(item.value));
    }
    if (guess.best)
        reader_fail(at,
                    "unknown button \"%.64s\"; the nearest known name is \"%s\", and Game.buttons "
                    "names more",
                    name, guess.best);
    else
        reader_fail(at, "unknown button \"%.64s\"; these rules have no buttons", name);
    return 0;
}

uint16_t camber_button(camber_value names, const char *name, camber_error *error) {
    return button_names_find(&(reader){.error = error}, names, name);
}

bool button_names_read_one(const reader *at, camber_value names, camber_value given,
                           uint16_t *bit) {
    if (camber_kind_of(given) != CAMBER_TEXT)
        return reader_expected(at, "a button's name", given);
    *bit = button_names_find(at, names, camber_text(given));
    return *bit;
}

bool button_names_read(const reader *at, camber_value names, camber_value given, uint16_t *held) {
    if (camber_kind_of(given) != CAMBER_LIST)
        return reader_expected(at, "a list of the names of those that are held", given);
    *held = 0;
    CAMBER_EACH (item, given) {
        reader inner = reader_item(at, &item);
        uint16_t bit = 0;
        if (!button_names_read_one(&inner, names, item.value, &bit))
            return false;
        *held |= bit;
    }
    return true;
}

void button_names_write(camber_value names, uint16_t held, const char *key, camber_buffer *out) {
    size_t list = camber_open_list(out, key);
    CAMBER_EACH (item, names)
        if (held >> item.index & 1)
            camber_put(out, NULL, item.value);
    camber_close(out, list);
}
