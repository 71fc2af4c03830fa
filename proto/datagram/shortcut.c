#include "proto/datagram/shortcut.h"

#include "core/data/bytes.h"
#include "proto/pack/pack.h"
#include "proto/stream/compact.h"

#include <string.h>

enum { MARK_BYTES = 7, SHORT_LENGTHS = 0x80 };

/* [COMPACT_MARK, uint32], always in this form, so that it is known at a glance. */
static const uint8_t mark_head[] = {0x92, COMPACT_MARK, 0xce};

/* Numbers go round, and the two that are compared are never far apart. */
static bool is_before(uint32_t first, uint32_t second) {
    return first - second > UINT32_MAX / 2;
}

/* Passes one message and the length before it. Returns NULL if it does not fit. */
static const uint8_t *load_pass(shortcut_load *load, size_t *size) {
    const uint8_t *at = load->at;
    if (at == load->end || (*at >= SHORT_LENGTHS && at + 1 == load->end))
        return NULL;
    *size = *at++;
    if (*size >= SHORT_LENGTHS)
        *size = (*size - SHORT_LENGTHS) << 8 | *at++;
    if (*size > (size_t)(load->end - at))
        return NULL;
    load->at = at + *size;
    load->number++;
    return at;
}

static shortcut_load shortcut_window(const shortcut *self) {
    return (shortcut_load){self->window, self->window + self->window_size, self->first};
}

/* ---- Sending ---- */

static void shortcut_mark(shortcut *self, uint32_t number, camber_buffer *lead) {
    uint8_t digits[] = {(uint8_t)(number >> 24), (uint8_t)(number >> 16), (uint8_t)(number >> 8),
                        (uint8_t)number};
    camber_buffer_append(lead, mark_head, sizeof mark_head);
    camber_buffer_append(lead, digits, sizeof digits);
    self->carried = number;
}

/* The window keeps them, since a datagram may yet be quicker. */
static void shortcut_carry(shortcut *self, camber_buffer *lead) {
    if (is_before(self->carried, self->first))
        shortcut_mark(self, self->first, lead);
    shortcut_load window = shortcut_window(self);
    size_t size;
    for (const uint8_t *message; (message = load_pass(&window, &size));)
        if (is_before(self->carried, window.number))
            camber_buffer_append(lead, message, size);
    self->carried = self->next;
}

void shortcut_drain(shortcut *self, camber_buffer *lead) {
    shortcut_carry(self, lead);
    self->first = self->next;
    self->window_size = 0;
    self->has_news = false;
}

static void shortcut_keep(shortcut *self, const uint8_t *bytes, size_t size) {
    uint8_t *at = self->window + self->window_size;
    if (size >= SHORT_LENGTHS)
        *at++ = (uint8_t)(SHORT_LENGTHS + (size >> 8));
    *at++ = (uint8_t)size;
    memcpy(at, bytes, size);
    self->window_size = (size_t)(at + size - self->window);
}

bool shortcut_is_urgent(const uint8_t *bytes) {
    return bytes[0] >> 4 == 0x9;
}

bool shortcut_post(shortcut *self, const uint8_t *bytes, size_t size, camber_buffer *lead) {
    if (!self->numbers && !(self->works && bytes))
        return true;
    if (!self->numbers)
        shortcut_mark(self, self->next, lead);
    self->numbers = true;
    size_t needed = size + 1 + (size >= SHORT_LENGTHS);
    bool fits = bytes && needed <= SHORTCUT_WINDOW_BYTES;
    if (!fits || self->window_size + needed > SHORTCUT_WINDOW_BYTES)
        shortcut_drain(self, lead);
    bool by_connection = !fits || !self->works || !shortcut_is_urgent(bytes);
    if (by_connection)
        shortcut_carry(self, lead);
    self->next++;
    self->carried += by_connection;
    if (fits)
        shortcut_keep(self, bytes, size);
    else
        self->first++;
    self->has_news |= fits && self->works;
    return by_connection;
}

void shortcut_tend(shortcut *self, double now, camber_buffer *lead) {
    if (self->works && now - self->confirmed_at >= SHORTCUT_PATIENCE_S) {
        self->works = self->has_news = false;
        shortcut_carry(self, lead);
    }
}

void shortcut_reset(shortcut *self, camber_buffer *lead) {
    shortcut_drain(self, lead);
    self->works = self->owes_ack = false;
    self->echo = self->echoed = 0;
}

/* While the way is in doubt, a datagram only asks whether it works. */
size_t shortcut_write(shortcut *self, double now, uint8_t body[SHORTCUT_BODY_BYTES]) {
    size_t size = self->works ? self->window_size : 0;
    body[0] = SHORTCUT_MESSAGES;
    bytes_store(body + 1, self->echo, 2);
    bytes_store(body + 3, self->heard, 4);
    bytes_store(body + 7, self->first, 4);
    memcpy(body + SHORTCUT_HEAD_BYTES, self->window, size);
    self->has_news = self->owes_ack = false;
    self->written_at = now;
    return SHORTCUT_HEAD_BYTES + size;
}

/* ---- Hearing ---- */

static shortcut_verdict shortcut_hear_mark(shortcut *self, const uint8_t *bytes) {
    uint32_t number = 0;
    for (size_t i = sizeof mark_head; i < MARK_BYTES; i++)
        number = number << 8 | bytes[i];
    uint32_t skipped = number - self->connected;
    if (skipped > self->heard - self->connected || (self->counts && !skipped))
        return SHORTCUT_BROKEN;
    self->connected = number;
    self->counts = true;
    return SHORTCUT_SPENT;
}

shortcut_verdict shortcut_judge(shortcut *self, const uint8_t *bytes, size_t size) {
    if (size == MARK_BYTES && memcmp(bytes, mark_head, sizeof mark_head) == 0)
        return shortcut_hear_mark(self, bytes);
    if (self->connected == self->heard)
        return SHORTCUT_FRESH;
    self->connected++;
    return size <= SHORTCUT_WINDOW_BYTES ? SHORTCUT_SPENT : SHORTCUT_BROKEN;
}

void shortcut_take(shortcut *self) {
    if (self->counts)
        self->heard = ++self->connected;
}

static void shortcut_hear_ack(shortcut *self, uint32_t ack) {
    shortcut_load window = shortcut_window(self);
    size_t size;
    while (is_before(window.number, ack) && load_pass(&window, &size))
        continue;
    self->first = window.number;
    self->window_size = (size_t)(window.end - window.at);
    memmove(self->window, window.at, self->window_size);
}

shortcut_load shortcut_read(shortcut *self, const uint8_t *body, size_t size, uint32_t counter,
                            double now) {
    if (size < SHORTCUT_HEAD_BYTES || body[0] != SHORTCUT_MESSAGES)
        return (shortcut_load){0};
    uint16_t echoed = (uint16_t)bytes_load(body + 1, 2);
    if (echoed != self->echoed) {
        self->has_news |= !self->works && self->window_size;
        self->works = true;
        self->confirmed_at = now;
    }
    self->echoed = echoed;
    self->echo = (uint16_t)counter;
    self->owes_ack |= size > SHORTCUT_HEAD_BYTES;
    shortcut_hear_ack(self, (uint32_t)bytes_load(body + 3, 4));
    return (shortcut_load){body + SHORTCUT_HEAD_BYTES, body + size,
                           (uint32_t)bytes_load(body + 7, 4)};
}

const uint8_t *shortcut_peek(const shortcut *self, shortcut_load *load, size_t *size) {
    while (is_before(load->number, self->heard) && load_pass(load, size))
        continue;
    shortcut_load rest = *load;
    const uint8_t *message =
        self->counts && rest.number == self->heard ? load_pass(&rest, size) : NULL;
    size_t length = 0;
    bool whole =
        message && *size &&
        pack_scan(&(pack_scanner){0}, message, *size, *size, &length, NULL) == PACK_COMPLETE;
    return whole && length == *size ? message : NULL;
}

void shortcut_take_loaded(shortcut *self) {
    self->heard++;
}
