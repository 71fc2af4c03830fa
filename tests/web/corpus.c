/* corpus FILE: prints the newest run of a recording as a mirror stream, for the wasm build to
 * follow. Each message is one tick, and comes after this build's whole hash of it, as text. */
#include "proto/pack/pack.h"
#include "proto/snapshot/snapshot.h"
#include "proto/stream/compact.h"
#include "replays/play/playback.h"
#include "replays/store/catalog.h"

#include <stdio.h>
#include <stdlib.h>

/* Leaves the message open for the items that only a state has. */
static size_t corpus_open_message(compact_code code, const camber_world *world,
                                  const camber_buffer *frame, camber_buffer *out) {
    camber_put_text(out, NULL, snapshot_hash_of(camber_world_hash(world)).text);
    size_t list = camber_open_list(out, NULL);
    camber_put_number(out, NULL, code);
    camber_put_bytes(out, NULL, frame->data, frame->size);
    camber_put_number(out, NULL, (uint32_t)camber_world_hash(world));
    camber_put_number(out, NULL, CAMBER_EVERY_SEAT);
    camber_put_null(out, NULL);
    return list;
}

static bool corpus_write(playback *cursor, camber_buffer *out, camber_error *error) {
    camber_input previous[CAMBER_MAX_SEATS] = {{0}};
    camber_buffer bytes = {0};
    playback_move move;
    while ((move = playback_step(cursor, NULL, error)) == PLAYBACK_STEPPED ||
           move == PLAYBACK_JUMPED) {
        const camber_world *world = playback_world(cursor);
        bool opens = move == PLAYBACK_JUMPED;
        const camber_frame *frame = opens ? &(camber_frame){0} : playback_frame(cursor);
        camber_buffer_clear(&bytes);
        camber_frame_encode(frame, opens ? NULL : previous, camber_world_seats(world), &bytes);
        memcpy(previous, frame->inputs, sizeof previous);
        size_t list = corpus_open_message(opens ? COMPACT_MIRROR_STATE : COMPACT_MIRROR_FRAMES,
                                          world, &bytes, out);
        if (opens) {
            camber_buffer_clear(&bytes);
            camber_world_save(world, true, &bytes);
            camber_put_bytes(out, NULL, bytes.data, bytes.size);
        }
        camber_close(out, list);
    }
    camber_buffer_free(&bytes);
    return move == PLAYBACK_ENDED;
}

int main(int count, char **words) {
    camber_error error = {.message = "usage: corpus FILE"};
    camber_buffer messages = {0}, packed = {0};
    run_info run;
    archive *store = count == 2 ? archive_open(words[1], &error) : NULL;
    playback *cursor = store && catalog_find(store, NULL, &run, &error)
                           ? playback_open(store, &run, &error)
                           : NULL;
    size_t list = camber_open_list(&messages, NULL);
    bool whole = cursor && corpus_write(cursor, &messages, &error);
    camber_close(&messages, list);
    if (whole) {
        pack_write(camber_value_in(&messages), &packed);
        fwrite(packed.data, 1, packed.size, stdout);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    camber_buffer_free(&packed);
    camber_buffer_free(&messages);
    playback_close(cursor);
    archive_close(store);
    return whole ? EXIT_SUCCESS : EXIT_FAILURE;
}
