/* The compact messages: msgpack arrays led by a code. docs/protocol.md gives their bytes. */
#ifndef PROTO_STREAM_COMPACT_H
#define PROTO_STREAM_COMPACT_H

#include "core/camber.h"

typedef enum compact_code {
    COMPACT_INPUT = 1,         /* from a client: [1, tick, throttle, brake, steer, buttons] */
    COMPACT_DELTA = 2,         /* a snapshot of the delta stream */
    COMPACT_MIRROR_STATE = 3,  /* the state that a mirror stream opens with */
    COMPACT_MIRROR_FRAMES = 4, /* the frames since a mirror stream's last message */
    COMPACT_MARK = 5 /* from either end: the number of its next message, as shortcut.h has it */
} compact_code;

/* Where the items of a delta snapshot stand. Only a stream's first has names. */
enum {
    COMPACT_DELTA_TICK = 1,
    COMPACT_DELTA_WORLD,
    COMPACT_DELTA_SLABS,
    COMPACT_DELTA_EVENTS,
    COMPACT_DELTA_INPUT,
    COMPACT_DELTA_NAMES,
    COMPACT_DELTA_ITEMS
};

/* Where the items of a mirror message stand. Only COMPACT_MIRROR_STATE has the last two. */
enum {
    COMPACT_MIRROR_ENCODED = 1,
    COMPACT_MIRROR_CHECK,
    COMPACT_MIRROR_SEAT,
    COMPACT_MIRROR_INPUT,
    COMPACT_MIRROR_SAVED,
    COMPACT_MIRROR_EVENTS,
    COMPACT_MIRROR_ITEMS
};

typedef struct compact_input {
    uint64_t tick; /* the tick that it is to produce; 0 for the next, whichever that is */
    camber_input axes;
} compact_input;

/* `rules` are the room's, which say what channels an input has. */
void compact_input_write(const compact_input *input, uint32_t rules, camber_buffer *out);

/* The hot path, straight from the wire. Returns the size of the whole, valid compact input that
 * `bytes` starts with. Returns 0 for anything else, which then takes the general path. */
size_t compact_input_scan(const uint8_t *bytes, size_t size, uint32_t rules, compact_input *input);

/* The general path: reads an unpacked list led by COMPACT_INPUT, or says what is wrong with it. */
bool compact_input_read(camber_value message, uint32_t rules, compact_input *input,
                        camber_error *error);

/* What a snapshot tells a driver about its inputs. */
typedef struct compact_feedback {
    uint64_t tick; /* the stamp of the last one applied; 0 before the first */
    bool has_lead; /* whether any arrived since the last snapshot; if not, `lead` is sent as nil */
    double lead;   /* how many ticks early the worst of those came; negative if late */
    uint64_t late; /* how many have been late so far */
} compact_feedback;

/* Packs [age, lead, late] for a snapshot of `tick`, or nil if `feedback` is NULL. */
void compact_feedback_pack(const compact_feedback *feedback, uint64_t tick, camber_buffer *out);

/* Writes {tick, lead, late} into an open map, as a plain snapshot has it. */
void compact_feedback_put(const compact_feedback *feedback, const char *key, camber_buffer *out);

/* Reads either form. Returns false for anything else. */
bool compact_feedback_read(camber_value value, uint64_t tick, compact_feedback *feedback);

/* Puts the first `count` items of `list` in `items`. Those that it lacks are absent. */
void compact_split(camber_value list, camber_value *items, size_t count);

/* Whether `value` is a whole number from `min` to `max`. */
bool compact_is_whole(camber_value value, double min, double max);

#define COMPACT_MAX_TICK 0x1p53

#endif
