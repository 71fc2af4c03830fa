/* Each allocation of a conversation fails in turn. The client is then answered or closed, never
 * left waiting; the server serves the next one and gives all back; and what it recorded verifies.
 */
#include "server/message/dispatch.h"
#include "server/report/log.h"
#include "server/route/router.h"
#include "tests/replays/recording_rig.h"
#include "tests/support/allocation.h"
#include "tests/support/staged.h"

#include <stdio.h>

enum { HEARD_BYTES = 1 << 20, PAUSE_MS = 20, MAX_REQUESTS = 12 };

#define STRIP                                                                                      \
    "{'Car': {'tags': ['player'], 'components': {'CarDrive': {}}}, 'Strip': {'components': {"      \
    "'Race': {}, 'TrackSurface': {'spacing': 9}, 'Track': {'points': [{'x': 0, 'z': 0}, "          \
    "{'x': 0, 'z': 30}]}}}}"

typedef struct conversation {
    void (*adopt)(connection *link);
    camber_buffer requests[MAX_REQUESTS];
    size_t count;
    const char *last_words; /* that the client hears if all goes well */
} conversation;

static bool has_heard(const staged_peer *peer, const char *words) {
    for (size_t at = 0; at + strlen(words) <= peer->heard.size; at++)
        if (memcmp(peer->heard.data + at, words, strlen(words)) == 0)
            return true;
    return false;
}

static void assert_next_client_is_served(staged *stage) {
    staged_peer *next = staged_connect(stage, dispatch_adopt);
    staged_send(stage, next, LITERAL("\x81\xa4type\xa4join"));
    staged_pass(stage, PAUSE_MS);
    staged_pass(stage, PAUSE_MS);
    ck_assert(has_heard(next, "snapshot"));
}

/* Returns whether the failure came. */
static bool converse(const conversation *talk, recorder *writer, camber_scene *scene, size_t nth) {
    staged *stage = staged_open(writer, fixture_path("runs.db"));
    log_configure((log_level)(LOG_ERROR + 1), LOG_BRIEF); /* or it tells of each failure */
    staged_host(stage, scene);
    camber_buffer_extend(&stage->peers[0].heard, HEARD_BYTES); /* so that hearing cannot fail */
    camber_buffer_clear(&stage->peers[0].heard);

    allocation_fail_after(nth);
    staged_peer *peer = staged_connect(stage, talk->adopt);
    for (size_t i = 0; i < talk->count; i++) {
        staged_send(stage, peer, talk->requests[i].data, talk->requests[i].size);
        staged_pass(stage, PAUSE_MS);
    }
    bool failed = allocation_stop_failing();
    for (int rounds = 0; !has_heard(peer, talk->last_words) && peer->socket >= 0; rounds++) {
        if (failed && has_heard(peer, "message")) /* as each refusal has */
            break;
        ck_assert_msg(rounds < 100, "allocation %zu: the client is left waiting", nth);
        recorder_flush(writer, NULL); /* a mark's reply waits for the disk, which no clock winds */
        staged_pass(stage, PAUSE_MS);
    }
    ck_assert(failed || has_heard(peer, talk->last_words));
    ck_assert_msg(has_heard(peer, "internal") ||
                      !(has_heard(peer, "invalid") || has_heard(peer, "framing")),
                  "allocation %zu: the client is blamed", nth);
    assert_next_client_is_served(stage);
    staged_close(stage);
    return failed;
}

static bool assert_verifies(void *store, const run_info *run, camber_error *error) {
    verify_verdict verdict;
    ck_assert(verify_run(store, run, &(verify_options){.threads = 1}, &verdict, error));
    ck_assert_msg(verify_passed(&verdict), "%s", verdict.obstacle.message);
    return true;
}

static void fail_each_allocation(conversation *talk) {
    recorder *writer = record_open((recorder_options){0});
    camber_scene *scene = fixture_scene(STRIP);
    size_t nth = 0;
    while (converse(talk, writer, scene, nth))
        nth++;
    ck_assert_uint_gt(nth, 10);
    recorder_close(writer, NULL);
    archive *store = archive_open(fixture_path("runs.db"), NULL);
    record_assert(catalog_each(store, &(catalog_filter){0}, assert_verifies, store, &record_error));
    archive_close(store);
    camber_scene_release(scene);
    for (size_t i = 0; i < talk->count; i++)
        camber_buffer_free(&talk->requests[i]);
}

static void in_msgpack(const char *messages, const char *last_words) {
    conversation talk = {.adopt = dispatch_adopt, .last_words = last_words};
    CAMBER_EACH (item, fixture_value("[%s]", messages))
        pack_write(item.value, &talk.requests[talk.count++]);
    fail_each_allocation(&talk);
}

static void in_http(const char *request, size_t size, const char *last_words) {
    conversation talk = {.adopt = router_adopt, .count = 1, .last_words = last_words};
    camber_buffer_append(&talk.requests[0], request, size);
    fail_each_allocation(&talk);
}

TEST(making_and_driving_in_a_realtime_room) {
    in_msgpack("{'type': 'join', 'stream': 'delta', 'create': {'scene': " STRIP ", 'bots': 1}},"
               "[1, 9, 127, 0, 0], {'type': 'ready'}, {'type': 'command', 'command': 'race.start'},"
               "{'type': 'rematch'}, {'type': 'mark', 'note': 'odd'}",
               "marked");
}

TEST(joining_with_a_mirror) {
    in_msgpack("{'type': 'join', 'stream': 'mirror'}, {'type': 'desync'}, {'type': 'ping'}",
               "pong");
}

TEST(episodes_in_a_lockstep_room) {
    in_msgpack("{'type': 'join', 'sensors': true, 'create': {'scene': " STRIP ", 'bots': 1,"
               " 'clock': 'lockstep'}}, {'type': 'input', 'ticks': 2},"
               "{'type': 'reset', 'commands': [{'command': 'race.start'}]},"
               "{'type': 'save', 'standalone': true}",
               "saved");
}

TEST(a_batch) {
    in_msgpack("{'type': 'batch.create', 'scene': " STRIP ", 'worlds': 2, 'record': true},"
               "{'type': 'batch.reset', 'seeds': 5}",
               "batch.opened");
}

TEST(playing_a_run_back_and_taking_a_car_over) {
    static recording_rig rig;
    char messages[256];
    record_highway(&rig, 70);
    snprintf(messages, sizeof messages,
             "{'type': 'join', 'create': {'replay': '%s'}}, {'type': 'playback', 'seek': 65},"
             "{'type': 'takeover'}, {'type': 'ping'}",
             rig.id);
    in_msgpack(messages, "pong");
}

TEST(making_a_room_over_http_and_fetching_its_mesh) {
    in_http(LITERAL("POST /rooms HTTP/1.1\r\nHost: localhost\r\n"
                    "Content-Length: 20\r\n\r\n{\"scene\": \"skidpad\"}"
                    "GET /rooms HTTP/1.1\r\nHost: localhost\r\n\r\n"
                    "GET /rooms/main/track.glb HTTP/1.1\r\nHost: localhost\r\n\r\n"),
            "glTF");
}

TEST(joining_over_a_websocket) {
    in_http(LITERAL("GET /ws HTTP/1.1\r\nHost: localhost\r\n"
                    "Upgrade: websocket\r\nConnection: Upgrade\r\n"
                    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n"
                    "\r\n\x82\x8b\0\0\0\0\x81\xa4type\xa4join"),
            "snapshot");
}
