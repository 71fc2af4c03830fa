#include "proto/stream/button_latch.h"

#include <string.h>

#include "proto/stream/compact.h"

void button_tally_note(button_tally *tally, uint16_t held) {
    for (unsigned changed = tally->held ^ held, bit = 0; changed; changed >>= 1, bit++)
        tally->changes[bit] += changed & 1;
    tally->held = held;
}

void button_tally_write(const button_tally *tally, size_t count, const char *key,
                        camber_buffer *out) {
    size_t list = camber_open_list(out, key);
    for (size_t bit = 0; bit < count; bit++)
        camber_put_number(out, NULL, tally->changes[bit]);
    camber_close(out, list);
}

button_tally button_tally_read(camber_value list) {
    camber_value counts[CAMBER_MAX_BUTTONS];
    compact_split(list, counts, CAMBER_MAX_BUTTONS);
    button_tally tally = {0};
    for (unsigned bit = 0; bit < CAMBER_MAX_BUTTONS; bit++) {
        if (compact_is_whole(counts[bit], 0, UINT16_MAX))
            tally.changes[bit] = (uint16_t)camber_number(counts[bit]);
        tally.held |= (uint16_t)((tally.changes[bit] & 1U) << bit);
    }
    return tally;
}

static uint16_t button_latch_waiting(const button_latch *latch, unsigned bit) {
    return (uint16_t)(latch->heard.changes[bit] - latch->given.changes[bit]);
}

void button_latch_hear(button_latch *latch, uint16_t held) {
    if (held == latch->heard.held)
        return;
    button_tally_note(&latch->heard, held);
    for (unsigned bit = 0; bit < CAMBER_MAX_BUTTONS; bit++)
        while (button_latch_waiting(latch, bit) > BUTTON_LATCH_MAX_WAITING)
            latch->heard.changes[bit] -= 2;
}

uint16_t button_latch_next(button_latch *latch) {
    uint16_t held = latch->given.held;
    if (memcmp(&latch->heard, &latch->given, sizeof latch->given) == 0)
        return held;
    for (unsigned bit = 0; bit < CAMBER_MAX_BUTTONS; bit++)
        if (button_latch_waiting(latch, bit))
            held ^= (uint16_t)(1U << bit);
    button_tally_note(&latch->given, held);
    return held;
}

uint16_t button_bits_renamed(camber_value before, camber_value after) {
    camber_value old[CAMBER_MAX_BUTTONS], fresh[CAMBER_MAX_BUTTONS];
    compact_split(before, old, CAMBER_MAX_BUTTONS);
    compact_split(after, fresh, CAMBER_MAX_BUTTONS);
    uint16_t bits = 0;
    for (unsigned bit = 0; bit < CAMBER_MAX_BUTTONS; bit++)
        if (old[bit].at && strcmp(camber_text(old[bit]), camber_text(fresh[bit])) != 0)
            bits |= (uint16_t)(1U << bit);
    return bits;
}

static void button_tally_copy(button_tally *to, uint16_t bits, const button_tally *from) {
    for (unsigned bit = 0; bit < CAMBER_MAX_BUTTONS; bit++)
        if (bits >> bit & 1)
            to->changes[bit] = from->changes[bit];
    to->held = (uint16_t)((to->held & ~bits) | (from->held & bits));
}

void button_latch_settle(button_latch *latch, uint16_t bits, const button_tally *tally) {
    button_tally_copy(&latch->given, bits, tally);
    button_tally_copy(&latch->heard, bits, tally);
}
