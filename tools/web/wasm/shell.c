#include "tools/web/wasm/shell.h"

#include <string.h>

#include "core/data/error.h"
#include "core/data/field.h"
#include "proto/pack/pack.h"
#include "proto/stream/snapshot_tables.h"
#include "tools/client/camber_session.h"
#include "tools/client/session/unpack.h"

_Static_assert(offsetof(camber_client_standing, standing) == offsetof(standing_record, standing),
               "a view's standings are read by the layout of a snapshot's");

/* What JavaScript has of the last view from one source. */
typedef struct shell_known {
    camber_buffer texts, vars;
} shell_known;

static struct {
    camber_session *session;
    camber_ghost *ghost;
    camber_error error;
    camber_input held;
    bool lockstep;
    shell_heard heard;
    camber_client_snapshot snapshot;
    camber_buffer in, numbers, texts, rest, packed_rest;
    shell_known of_snapshots, of_present;
    camber_buffer packed_vars;
    camber_buffer predictions; /* as msgpack, end to end */
} shell;

/* ---- The session ---- */

static bool shell_pass_on(void *transport, const uint8_t *bytes, size_t size) {
    (void)transport;
    shell_send(bytes, size);
    return true;
}

static void shell_hear_message(void *context, camber_value message) {
    (void)context;
    shell.heard = SHELL_MESSAGE;
    if (strcmp(camber_text(camber_get(message, "type")), "welcome") == 0)
        shell.lockstep = strcmp(camber_text(camber_get(message, "clock")), "lockstep") == 0;
}

static void shell_hear_snapshot(void *context, const camber_client_snapshot *snapshot) {
    (void)context;
    shell.heard = SHELL_SNAPSHOT;
    shell.snapshot = *snapshot;
}

static void shell_hear_prediction(void *context, const camber_prediction *news) {
    (void)context;
    msgpack_packer packer = pack_into(&shell.predictions);
    msgpack_pack_array(&packer, 3);
    pack_number(&packer, (double)news->id);
    pack_number(&packer, news->fate);
    pack_write(news->event, &shell.predictions);
}

uint8_t *shell_input(size_t size) {
    camber_buffer_clear(&shell.in);
    return camber_buffer_extend(&shell.in, size);
}

static bool shell_unpack_input(camber_buffer *out) {
    size_t length;
    return pack_scan(&(pack_scanner){0}, shell.in.data, shell.in.size, shell.in.size, &length,
                     &shell.error) == PACK_COMPLETE &&
           unpack_message(shell.in.data, &shell.texts, out, &shell.error);
}

bool shell_open(double timeout_seconds, double resume_seconds) {
    camber_buffer keys = {0};
    if (shell_unpack_input(&keys)) {
        camber_client_options options = {.other_keys = camber_value_in(&keys),
                                         .timeout_seconds = timeout_seconds,
                                         .resume_seconds = resume_seconds,
                                         .on_message = shell_hear_message,
                                         .on_snapshot = shell_hear_snapshot,
                                         .on_prediction = shell_hear_prediction};
        shell.session = camber_session_create(&options, shell_pass_on, NULL, &shell.error);
    }
    camber_buffer_free(&keys);
    return shell.session;
}

const char *shell_failure(void) {
    bool lives = shell.session && camber_session_lives(shell.session, &shell.error);
    return lives ? NULL : shell.error.message;
}

void shell_join(double now) {
    camber_session_join(shell.session, now);
}

void shell_lose(double now) {
    error_set(&shell.error, CAMBER_ENVIRONMENT, "the connection was lost");
    camber_session_lose(shell.session, &shell.error, now);
}

double shell_retry_wait(double now) {
    return camber_session_retry_wait(shell.session, now);
}

shell_heard shell_receive(double now) {
    shell.heard = SHELL_NOTHING;
    camber_session_receive(shell.session, shell.in.data, shell.in.size, now);
    return shell.heard;
}

void shell_hold(double throttle, double brake, double steer, uint16_t buttons) {
    shell.held = camber_input_of(throttle, brake, steer);
    shell.held.buttons = buttons;
    if (!shell.lockstep)
        camber_session_hold(shell.session, buttons);
}

double shell_tend(double now) {
    double wait = camber_session_tend(shell.session, now);
    if (shell.lockstep)
        return wait;
    camber_session_drive(shell.session, shell.held, now);
    return real_min(wait, camber_session_input_wait(shell.session, now));
}

const char *shell_unknown_button(void) {
    camber_value names = camber_get(camber_session_welcome(shell.session), "buttons");
    camber_button(names, (const char *)shell.in.data, &shell.error);
    return shell.error.message;
}

/* ---- Numbers for JavaScript ---- */

static void shell_put(const double *numbers, size_t count) {
    camber_buffer_append(&shell.numbers, numbers, count * sizeof *numbers);
}

#define SHELL_PUT(...) shell_put((double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

static const double *shell_numbers(void) {
    return shell.numbers.failed ? NULL : (const void *)shell.numbers.data;
}

typedef struct shell_rows {
    const void *first;
    size_t count, size;
} shell_rows;

static shell_rows shell_entities(camber_client_entities list) {
    return (shell_rows){list.items, list.count, sizeof *list.items};
}

static const void *shell_row(shell_rows rows, size_t index) {
    return (const char *)rows.first + index * rows.size;
}

/* Making strings is JavaScript's greatest cost here, and ids seldom change. */
static void shell_put_texts(const shell_rows *tables, camber_buffer *known) {
    camber_buffer *texts = &shell.texts;
    camber_buffer_clear(texts);
    for (snapshot_table table = 0; table < TABLE_COUNT; table++) {
        const snapshot_layout *layout = &snapshot_layouts[table];
        for (size_t row = 0; row < tables[table].count; row++) {
            for (size_t i = 0; i < layout->text_count; i++) {
                const char *text =
                    snapshot_column_get_text(&layout->texts[i], shell_row(tables[table], row));
                camber_buffer_append(texts, text, strlen(text) + 1);
            }
        }
    }
    shell.numbers.failed |= texts->failed;
    if (texts->size == known->size &&
        (texts->size == 0 || memcmp(texts->data, known->data, texts->size) == 0)) {
        SHELL_PUT(0, 0);
        return;
    }
    camber_buffer spare = *known;
    *known = *texts;
    *texts = spare;
    SHELL_PUT((double)(uintptr_t)known->data, (double)known->size);
}

static void shell_put_vars(camber_value vars, camber_buffer *known) {
    size_t size = camber_value_size(vars);
    if (size == known->size && (size == 0 || memcmp(vars.at, known->data, size) == 0)) {
        SHELL_PUT(0, 0);
        return;
    }
    camber_buffer *packed = &shell.packed_vars;
    camber_buffer_clear(known);
    camber_buffer_clear(packed);
    camber_put(known, NULL, vars);
    pack_write_under("vars", vars, packed);
    shell.numbers.failed |= known->failed || packed->failed;
    SHELL_PUT((double)(uintptr_t)packed->data, (double)packed->size);
}

static void shell_put_view(const camber_client_view *view, shell_known *known) {
    const shell_rows tables[TABLE_COUNT] = {
        [TABLE_CARS] = shell_entities(view->cars),
        [TABLE_PATCHES] = shell_entities(view->patches),
        [TABLE_OBSTACLES] = shell_entities(view->obstacles),
        [TABLE_TRIGGERS] = shell_entities(view->triggers),
        [TABLE_PROPS] = shell_entities(view->props),
        [TABLE_RACE] = {view->race, view->race != NULL, sizeof *view->race},
        [TABLE_STANDINGS] = {view->standings, view->standing_count, sizeof *view->standings},
        [TABLE_SLABS] = {view->slabs, view->slab_count, sizeof *view->slabs}};
    SHELL_PUT(view->tick);
    shell_put_texts(tables, &known->texts);
    shell_put_vars(view->vars, &known->vars);
    for (snapshot_table table = 0; table < TABLE_COUNT; table++) {
        const snapshot_layout *layout = &snapshot_layouts[table];
        SHELL_PUT((double)tables[table].count);
        for (size_t row = 0; row < tables[table].count; row++) {
            double numbers[TABLE_MAX_NUMBERS];
            for (size_t i = 0; i < layout->number_count; i++)
                numbers[i] =
                    snapshot_column_get(&layout->numbers[i], shell_row(tables[table], row));
            shell_put(numbers, layout->number_count);
        }
    }
}

static bool shell_is_in_numbers(const char *key) {
    static const char *const keys[] = {"type", "tick", "hash", "input", "events", "vars", NULL};
    for (snapshot_table table = 0; table < TABLE_COUNT; table++)
        if (strcmp(key, snapshot_layouts[table].key) == 0)
            return true;
    return field_choice(keys, key) >= 0;
}

static void shell_put_rest(const camber_client_snapshot *snapshot) {
    camber_buffer *rest = &shell.rest, *packed = &shell.packed_rest;
    camber_buffer_clear(rest);
    camber_buffer_clear(packed);
    size_t map = camber_open_map(rest, NULL);
    if (camber_count(snapshot->events) > 0)
        camber_put(rest, "events", snapshot->events);
    if (!snapshot->plain.at)
        camber_put(rest, "own", snapshot->own);
    CAMBER_EACH (item, snapshot->plain)
        if (!shell_is_in_numbers(item.key))
            camber_put(rest, item.key, item.value);
    camber_close(rest, map);
    if (camber_count(camber_value_in(rest)) > 0)
        pack_write(camber_value_in(rest), packed);
    shell.numbers.failed |= rest->failed || packed->failed;
    SHELL_PUT((double)(uintptr_t)packed->data, (double)packed->size);
}

const double *shell_snapshot(void) {
    const camber_client_snapshot *snapshot = &shell.snapshot;
    const camber_client_view *view = snapshot->view;
    camber_buffer_clear(&shell.numbers);
    SHELL_PUT(view->has_hash, (double)(view->hash >> 32), (uint32_t)view->hash);
    SHELL_PUT(snapshot->has_input, (double)snapshot->input_tick,
              snapshot->has_lead ? snapshot->lead : NAN, (double)snapshot->late_inputs);
    shell_put_rest(snapshot);
    shell_put_view(view, &shell.of_snapshots);
    return shell_numbers();
}

const double *shell_present(double now) {
    const camber_client_view *view = camber_session_present(shell.session, now);
    if (!view)
        return NULL;
    camber_buffer_clear(&shell.numbers);
    shell_put_view(view, &shell.of_present);
    return shell_numbers();
}

const double *shell_predictions(void) {
    camber_buffer *news = &shell.predictions;
    size_t size = news->failed ? 0 : news->size;
    camber_buffer_clear(news);
    if (!size)
        return NULL;
    camber_buffer_clear(&shell.numbers);
    SHELL_PUT((double)(uintptr_t)news->data, (double)size);
    return shell_numbers();
}

const double *shell_about(double now) {
    camber_client_info info = camber_session_about(shell.session, now);
    camber_buffer_clear(&shell.numbers);
    SHELL_PUT(info.round_trip_seconds, info.lead, (double)info.late_inputs, (double)info.own.count,
              info.own.total_m, (double)info.desyncs, (double)info.snapshots);
    return shell_numbers();
}

/* ---- A ghost ---- */

bool shell_open_ghost(void) {
    camber_buffer reply = {0};
    if (shell_unpack_input(&reply))
        shell.ghost = camber_ghost_create(camber_value_in(&reply), &shell.error);
    camber_buffer_free(&reply);
    return shell.ghost;
}

static const double *shell_pose(camber_ghost_pose pose) {
    camber_buffer_clear(&shell.numbers);
    SHELL_PUT(pose.x, pose.y, pose.z, pose.yaw, pose.seconds, pose.gap_seconds);
    return shell_numbers();
}

const double *shell_ghost_at(double seconds) {
    return shell_pose(camber_ghost_at(shell.ghost, seconds));
}

const double *shell_ghost_beside(double seconds, uint32_t laps, double distance,
                                 double last_lap_seconds, double finish_seconds) {
    camber_client_standing own = {.id = "",
                                  .standing = {.laps = laps,
                                               .distance = distance,
                                               .last_lap_seconds = last_lap_seconds,
                                               .finished = !isnan(finish_seconds),
                                               .finish_seconds = finish_seconds}};
    camber_client_view view = {
        .race = &(camber_race){.seconds = seconds}, .standings = &own, .standing_count = 1};
    camber_ghost_pose pose;
    return camber_ghost_beside(shell.ghost, &view, own.id, &pose) ? shell_pose(pose) : NULL;
}
