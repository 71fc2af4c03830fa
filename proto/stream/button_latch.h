/* Buttons on their way from a hand to a frame, which can show one change of each in a tick.
 *
 * Changes are counted as they come and given out one at a time, so a press that is shorter than a
 * tick lasts for one, and presses that come in a burst follow each other. Start from {0}. */
#ifndef PROTO_STREAM_BUTTON_LATCH_H
#define PROTO_STREAM_BUTTON_LATCH_H

#include "core/camber.h"

/* How many changes of one button may wait. Past that, whole presses are dropped. */
enum { BUTTON_LATCH_MAX_WAITING = 255 };

/* How often each button has gone down or up, modulo 2^16. It is held while its count is odd. */
typedef struct button_tally {
    uint16_t held;
    uint16_t changes[CAMBER_MAX_BUTTONS];
} button_tally;

void button_tally_note(button_tally *tally, uint16_t held);

/* As a list of the first `count` counts. What is missing or wrong reads as 0. */
void button_tally_write(const button_tally *tally, size_t count, const char *key,
                        camber_buffer *out);
button_tally button_tally_read(camber_value list);

typedef struct button_latch {
    button_tally heard, given;
} button_latch;

void button_latch_hear(button_latch *latch, uint16_t held);

/* What is held in the next tick. */
uint16_t button_latch_next(button_latch *latch);

/* Of the bits that the list of names `before` has, those that `after` lacks or calls otherwise. */
uint16_t button_bits_renamed(camber_value before, camber_value after);

/* Has these bits stand as in `tally`, with no change waiting. */
void button_latch_settle(button_latch *latch, uint16_t bits, const button_tally *tally);

#endif
