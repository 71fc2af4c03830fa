/* What a server sends, to the C client: a welcome and any of the three streams. */
#include "core/data/text.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/talk.h"
#include "tests/fuzz/world.h"
#include "tools/client/camber_session.h"

enum { PIECES = 4 };

static void client_sow_one(camber_buffer *text) {
    staged *stage = staged_open(NULL, NULL);
    staged_host(stage, world_scene(0));
    talk_pack(text);
    talk_play(stage, text->data, text->size);
    camber_buffer_free(text);
    for (uint32_t i = 0; i < stage->peer_count; i++) {
        /* The scene in a welcome is large, and the client does not look at it. */
        camber_buffer message = {0}, lean = {0}, bytes = {0};
        stage->peers[i].read = 0;
        for (camber_value said; (said = staged_next(&stage->peers[i], &message)).at;) {
            size_t map = camber_open_map(&lean, NULL);
            CAMBER_EACH (item, said)
                if (item.key && strcmp(item.key, "scene") != 0)
                    camber_put(&lean, item.key, item.value);
            camber_close(&lean, map);
            pack_write(camber_kind_of(said) == CAMBER_MAP ? camber_value_in(&lean) : said, &bytes);
            camber_buffer_clear(&lean);
        }
        fuzz_seed(&bytes);
        camber_buffer_free(&message);
        camber_buffer_free(&lean);
    }
    staged_close(stage);
}

static void client_sow(void) {
    fuzz_seed_files("tests/fuzz/seeds/messages/*.jsonl", client_sow_one);
}

static void client_hear(void *context, camber_value value) {
    (void)context;
    REQUIRE(camber_value_check(value.at, camber_value_size(value)).at);
}

static bool client_take(void *transport, const uint8_t *bytes, size_t size) {
    (void)transport;
    size_t length;
    REQUIRE(pack_scan(&(pack_scanner){0}, bytes, size, SIZE_MAX, &length, NULL) == PACK_COMPLETE);
    REQUIRE(length == size);
    return true;
}

static void client_look(const camber_client_view *view) {
    for (size_t i = 0; view && i < view->cars.count; i++) {
        const char *id = view->cars.items[i].id;
        REQUIRE(text_valid_prefix(id, strlen(id)) == strlen(id));
    }
}

/* Does what a game does in a frame. */
static void client_use(camber_session *session, double now) {
    camber_session_tend(session, now);
    camber_session_drive(session, camber_input_of(1, 0, now), now);
    camber_session_about(session, now);
    client_look(camber_session_interpolate(session, camber_session_render_tick(session, now)));
    client_look(camber_session_present(session, now));
}

static void client_run(const uint8_t *bytes, size_t size) {
    camber_client_options options = {.on_event = client_hear, .on_message = client_hear};
    camber_session *session = camber_session_create(&options, client_take, NULL, &fuzz_error);
    double now = 1;
    REQUIRE(session);
    camber_session_join(session, now);
    for (size_t piece = size / (PIECES + size % PIECES) + 1, at = 0; at < size; at += piece) {
        camber_session_receive(session, bytes + at, size - at < piece ? size - at : piece, now);
        now += 0.02;
        client_use(session, now);
    }
    camber_error error;
    REQUIRE(camber_session_lives(session, &error) || error.status != CAMBER_NO_MEMORY);
    camber_session_join(session, now);
    camber_session_destroy(session);
}

const fuzz_target fuzz_client = {"client", client_sow, client_run, .of_values = true};
