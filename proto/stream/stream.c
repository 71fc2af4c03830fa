#include "proto/stream/stream.h"

#include "core/run/save.h"
#include <stdlib.h>

#include "core/math/real.h"
#include "proto/pack/pack.h"
#include "proto/snapshot/snapshot.h"
#include "proto/stream/delta.h"
#include "proto/stream/event_names.h"

/* The logs are trimmed when they have grown by this much, or by half if that is more. */
enum { STREAM_TRIM_BYTES = 2048 };

const char *const stream_kind_names[] = {"plain", "delta", "mirror", NULL};

struct stream_subscriber {
    stream_source *source;
    stream_subscriber *next, **link;
    stream_options options;
    bool starting; /* its next snapshot must stand alone */
    bool overrun;
    bool acknowledges;
    uint64_t beat;                   /* in which it last took one */
    size_t events_from, frames_from; /* cursors in the source's logs */
    size_t unheard_from;             /* of events that were taken, but may not have arrived */
    delta_client delta;
};

struct stream_source {
    const camber_world *world;
    uint32_t tick_rate;
    stream_subscriber *subscribers;
    size_t mirrors; /* how many of them need frames */

    event_log events;
    camber_buffer frames;
    size_t trim_at;
    camber_frame last; /* the inputs that led to the present tick */

    bool hashed;
    uint64_t hash;
    snapshot_common plain;
    delta_room delta;
    event_names names;
    camber_buffer scratch;
};

/* ---- The source ---- */

stream_source *stream_source_create(void) {
    return calloc(1, sizeof(stream_source));
}

void stream_source_destroy(stream_source *source) {
    if (!source)
        return;
    event_log_free(&source->events);
    camber_buffer_free(&source->frames);
    camber_buffer_free(&source->plain.bytes);
    delta_room_free(&source->delta);
    event_names_free(&source->names);
    camber_buffer_free(&source->scratch);
    free(source);
}

static void stream_source_clear(stream_source *source) {
    event_log_clear(&source->events);
    camber_buffer_clear(&source->frames);
    delta_room_reopen(&source->delta);
    source->trim_at = 0;
    for (stream_subscriber *each = source->subscribers; each; each = each->next) {
        each->unheard_from = each->events_from = each->frames_from = 0;
        stream_restart(each);
    }
}

static void stream_source_fail(stream_source *source) {
    for (stream_subscriber *each = source->subscribers; each; each = each->next)
        each->overrun = true;
    stream_source_clear(source);
}

void stream_source_open(stream_source *source, const camber_world *world,
                        const camber_input *inputs) {
    source->world = world;
    source->tick_rate = camber_scene_about(camber_world_scene(world)).tick_rate;
    source->hashed = false;
    camber_buffer_clear(&source->plain.bytes);
    source->last = (camber_frame){.rules = camber_world_rules(world)};
    if (inputs)
        memcpy(source->last.inputs, inputs, camber_world_seats(world) * sizeof *inputs);
    stream_source_clear(source);
}

camber_listener stream_source_listener(stream_source *source) {
    return event_log_listener(&source->events);
}

static bool stream_awaits_frames(const stream_subscriber *subscriber) {
    return subscriber->options.kind == STREAM_MIRROR && !subscriber->starting;
}

/* Drops what every subscriber has taken, and gives up on those that are too far behind. */
static void stream_source_trim(stream_source *source) {
    size_t events = source->events.bytes.size;
    size_t frames = source->frames.size;
    for (stream_subscriber *each = source->subscribers; each; each = each->next) {
        each->overrun = stream_overrun(each);
        if (each->overrun)
            each->events_from = source->events.bytes.size;
        if (each->overrun || !stream_awaits_frames(each))
            each->frames_from = source->frames.size;
        if (!each->acknowledges || each->events_from - each->unheard_from > STREAM_UNHEARD_BYTES)
            each->unheard_from = each->events_from;
        events = each->unheard_from < events ? each->unheard_from : events;
        frames = each->frames_from < frames ? each->frames_from : frames;
    }
    for (stream_subscriber *each = source->subscribers; each; each = each->next) {
        each->unheard_from -= events;
        each->events_from -= events;
        each->frames_from -= frames;
    }
    event_log_drop(&source->events, events);
    source->frames.size -= frames;
    if (frames > 0)
        memmove(source->frames.data, source->frames.data + frames, source->frames.size);
    size_t kept = source->events.bytes.size + source->frames.size;
    source->trim_at = kept + (kept / 2 > STREAM_TRIM_BYTES ? kept / 2 : STREAM_TRIM_BYTES);
}

void stream_source_advance(stream_source *source, const camber_frame *frame) {
    uint32_t seats = camber_world_seats(source->world);
    if (source->mirrors > 0)
        camber_frame_encode(frame, source->last.inputs, seats, &source->frames);
    memcpy(source->last.inputs, frame->inputs, seats * sizeof(camber_input));
    source->hashed = false;
    camber_buffer_clear(&source->plain.bytes);
    delta_room_stepped(&source->delta);
    if (source->events.bytes.failed || source->frames.failed)
        stream_source_fail(source);
    else if (source->events.bytes.size + source->frames.size >= source->trim_at)
        stream_source_trim(source);
}

/* ---- Subscribers ---- */

stream_subscriber *stream_subscribe(stream_source *source, const stream_options *options) {
    if (options->kind == STREAM_DELTA && !source->names.index.size &&
        !event_names_of_catalogue(&source->names)) {
        event_names_free(&source->names);
        return NULL;
    }
    stream_subscriber *subscriber = malloc(sizeof *subscriber);
    if (!subscriber)
        return NULL;
    *subscriber = (stream_subscriber){.source = source,
                                      .next = source->subscribers,
                                      .link = &source->subscribers,
                                      .options = *options,
                                      .starting = true,
                                      .events_from = source->events.bytes.size,
                                      .unheard_from = source->events.bytes.size};
    if (!options->backlog_bytes)
        subscriber->options.backlog_bytes = STREAM_BACKLOG_BYTES;
    if (subscriber->next)
        subscriber->next->link = &subscriber->next;
    source->subscribers = subscriber;
    source->mirrors += options->kind == STREAM_MIRROR;
    return subscriber;
}

void stream_unsubscribe(stream_subscriber *subscriber) {
    if (!subscriber)
        return;
    *subscriber->link = subscriber->next;
    if (subscriber->next)
        subscriber->next->link = subscriber->link;
    subscriber->source->mirrors -= subscriber->options.kind == STREAM_MIRROR;
    delta_client_leave(&subscriber->source->delta, &subscriber->delta);
    free(subscriber);
}

void stream_follow(stream_subscriber *subscriber, int seat) {
    subscriber->options.seat = seat;
}

void stream_restart(stream_subscriber *subscriber) {
    subscriber->starting = true;
    delta_client_forget(&subscriber->delta);
}

void stream_acknowledge(stream_subscriber *subscriber, uint64_t tick) {
    subscriber->acknowledges = true;
    camber_event event;
    for (size_t at = subscriber->unheard_from;
         at < subscriber->events_from && event_log_next(&subscriber->source->events, &at, &event) &&
         camber_number(camber_get(event.body, "tick")) <= (double)tick;)
        subscriber->unheard_from = at;
}

void stream_resend(stream_subscriber *subscriber, uint64_t tick) {
    stream_acknowledge(subscriber, tick);
    subscriber->events_from = subscriber->unheard_from;
}

bool stream_is_starting(const stream_subscriber *subscriber) {
    return subscriber->starting;
}

static double stream_rate(const stream_subscriber *subscriber) {
    return real_min(subscriber->options.rate, subscriber->source->tick_rate);
}

/* How many snapshots have fallen due since tick 0. It is the same for all clients at one rate. */
static uint64_t stream_beat(const stream_subscriber *subscriber, uint64_t tick) {
    return (uint64_t)((double)tick * stream_rate(subscriber) / subscriber->source->tick_rate);
}

bool stream_due(const stream_subscriber *subscriber) {
    if (subscriber->starting)
        return true;
    uint64_t tick = camber_world_tick(subscriber->source->world);
    uint64_t beat = stream_beat(subscriber, tick);
    return beat != subscriber->beat && !delta_client_missed(&subscriber->delta, tick, beat);
}

bool stream_overrun(const stream_subscriber *subscriber) {
    const stream_source *source = subscriber->source;
    size_t waiting = source->events.bytes.size - subscriber->events_from;
    if (stream_awaits_frames(subscriber))
        waiting += source->frames.size - subscriber->frames_from;
    return subscriber->overrun || waiting > subscriber->options.backlog_bytes;
}

/* ---- Messages ---- */

static bool stream_next_event(const stream_subscriber *subscriber, size_t *cursor,
                              camber_event *event) {
    while (event_log_next(&subscriber->source->events, cursor, event))
        if (event_log_concerns(event, subscriber->options.seat))
            return true;
    return false;
}

/* Packs them by `names`, or whole if that is NULL. */
static void stream_pack_events(const stream_subscriber *subscriber, const event_names *names,
                               camber_buffer *out) {
    camber_event event;
    size_t count = 0;
    for (size_t at = subscriber->events_from; stream_next_event(subscriber, &at, &event);)
        count++;
    msgpack_packer packer = pack_into(out);
    msgpack_pack_array(&packer, count);
    for (size_t at = subscriber->events_from;
         count && stream_next_event(subscriber, &at, &event);) {
        if (names)
            event_names_pack(names, &event, camber_world_tick(subscriber->source->world), out);
        else
            pack_write(event.body, out);
    }
}

static bool stream_pack_plain(const stream_subscriber *subscriber, const stream_notes *notes,
                              camber_buffer *out) {
    stream_source *source = subscriber->source;
    snapshot_view view = {subscriber->options.seat,    &source->events,
                          subscriber->events_from,     notes->extra,
                          subscriber->options.omitted, subscriber->options.car_table};
    if (notes->input || notes->own.at) {
        camber_buffer *extra = &source->scratch;
        camber_buffer_clear(extra);
        size_t map = camber_open_map(extra, NULL);
        if (notes->input)
            compact_feedback_put(notes->input, "input", extra);
        camber_put(extra, "own", notes->own);
        CAMBER_EACH (item, notes->extra)
            camber_put(extra, item.key, item.value);
        camber_close(extra, map);
        if (extra->failed)
            return false;
        view.extra = camber_value_in(extra);
    }
    snapshot_pack(source->world, &view, &source->plain, out);
    return true;
}

/* Begins a compact message, whose `own` follows its other items. */
static void stream_pack_count(size_t items, const stream_notes *notes, msgpack_packer *packer) {
    msgpack_pack_array(packer, items + (notes->own.at != NULL));
}

static bool stream_pack_delta(stream_subscriber *subscriber, const stream_notes *notes,
                              camber_buffer *out) {
    stream_source *source = subscriber->source;
    uint64_t tick = camber_world_tick(source->world);
    msgpack_packer packer = pack_into(out);
    bool named = subscriber->starting || notes->own.at; /* `own` cannot stand in their place */
    stream_pack_count(named ? COMPACT_DELTA_ITEMS : COMPACT_DELTA_NAMES, notes, &packer);
    msgpack_pack_int(&packer, COMPACT_DELTA);
    msgpack_pack_uint64(&packer, tick);
    delta_request request = {source->world, stream_rate(subscriber), subscriber->options.seat,
                             subscriber->beat};
    if (!delta_client_pack(&source->delta, &subscriber->delta, &request, out)) {
        /* A feed may be half stepped. Its other clients need only start again. */
        delta_room_reopen(&source->delta);
        for (stream_subscriber *each = source->subscribers; each; each = each->next)
            delta_client_forget(&each->delta);
        return false;
    }
    stream_pack_events(subscriber, &source->names, out);
    compact_feedback_pack(notes->input, tick, out);
    if (named)
        pack_write(camber_value_in(&source->names.list), out);
    return true;
}

/* Packs what both messages of the mirror stream start with. */
static void stream_pack_frames(const stream_subscriber *subscriber, const stream_notes *notes,
                               const uint8_t *frames, size_t size, camber_buffer *out) {
    stream_source *source = subscriber->source;
    if (!source->hashed)
        source->hash = camber_world_hash(source->world);
    source->hashed = true;
    msgpack_packer packer = pack_into(out);
    stream_pack_count(subscriber->starting ? COMPACT_MIRROR_ITEMS : COMPACT_MIRROR_SAVED, notes,
                      &packer);
    msgpack_pack_int(&packer, subscriber->starting ? COMPACT_MIRROR_STATE : COMPACT_MIRROR_FRAMES);
    msgpack_pack_bin_with_body(&packer, frames, size);
    msgpack_pack_uint32(&packer, (uint32_t)source->hash);
    msgpack_pack_int(&packer, subscriber->options.seat);
    compact_feedback_pack(notes->input, camber_world_tick(source->world), out);
}

static bool stream_pack_mirror(const stream_subscriber *subscriber, const stream_notes *notes,
                               camber_buffer *out) {
    const stream_source *source = subscriber->source;
    if (!subscriber->starting) {
        size_t size = source->frames.size - subscriber->frames_from;
        stream_pack_frames(subscriber, notes,
                           size ? source->frames.data + subscriber->frames_from : NULL, size, out);
        return true;
    }
    camber_buffer bytes = {0}; /* not kept, since a scene may be large and is seldom sent */
    camber_frame_encode(&source->last, NULL, camber_world_seats(source->world), &bytes);
    size_t frame_size = bytes.size;
    if (!notes->state_at)
        save_for_mirror(source->world, &bytes);
    bool saved = !bytes.failed;
    if (saved) {
        stream_pack_frames(subscriber, notes, bytes.data, frame_size, out);
        msgpack_packer packer = pack_into(out);
        if (notes->state_at)
            *notes->state_at = out->size;
        else
            msgpack_pack_bin_with_body(&packer, bytes.data + frame_size, bytes.size - frame_size);
        stream_pack_events(subscriber, NULL, out);
    }
    camber_buffer_free(&bytes);
    return saved;
}

bool stream_take(stream_subscriber *subscriber, const stream_notes *notes, camber_buffer *out) {
    if (stream_overrun(subscriber))
        return false;
    const stream_source *source = subscriber->source;
    const stream_notes none = {0};
    notes = notes ? notes : &none;
    subscriber->beat = stream_beat(subscriber, camber_world_tick(source->world));

    size_t start = out->size;
    stream_kind kind = subscriber->options.kind;
    bool packed = kind == STREAM_PLAIN   ? stream_pack_plain(subscriber, notes, out)
                  : kind == STREAM_DELTA ? stream_pack_delta(subscriber, notes, out)
                                         : stream_pack_mirror(subscriber, notes, out);
    if (kind != STREAM_PLAIN && notes->own.at)
        pack_write(notes->own, out);
    if (!packed || out->failed) {
        out->size = start;
        subscriber->overrun = true;
        return false;
    }
    subscriber->starting = false;
    subscriber->events_from = source->events.bytes.size;
    subscriber->frames_from = source->frames.size;
    return true;
}
