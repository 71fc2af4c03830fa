/* The bytes of an HTTP connection, which may turn into a WebSocket. Their size picks the pieces
 * that they come in. */
#include "proto/text/print.h"
#include "server/route/router.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/world.h"
#include "tests/support/staged.h"

#define HEAD " HTTP/1.1\r\nHost: localhost:7400\r\n"
#define WITH_BODY HEAD "Content-Length: %zu\r\n\r\n%s"

static void http_sow_websocket(void) {
    /* Masked with zeros, so that what is inside can be mutated: a join in two fragments with a ping
     * between them, an input with a long length, and a close. */
    static const char frames[] = "\x02\x86\0\0\0\0\x81\xa4type"
                                 "\x89\x82\0\0\0\0hi"
                                 "\x80\x85\0\0\0\0\xa4join"
                                 "\x82\xfe\0\x06\0\0\0\0\x95\x01\0\x7f\0\0"
                                 "\x88\x82\0\0\0\0\x03\xe8";
    camber_buffer bytes = {0};
    print_into(&bytes, "GET /ws" HEAD "Upgrade: websocket\r\nConnection: Upgrade\r\n"
                       "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
                       "Sec-WebSocket-Version: 13\r\n\r\n");
    camber_buffer_append(&bytes, frames, sizeof frames - 1);
    fuzz_seed(&bytes);
}

/* Each comes after a request that makes the room "a". */
static void http_sow_orders(void) {
    static const char *const orders[][2] = {
        {"GET /rooms/a/roster", ""},
        {"PATCH /rooms/a", "{\"bots\": \"fill\", \"minDrivers\": 2, \"data\": {\"round\": 1}}"},
        {"POST /rooms/a/next", "{\"seed\": \"random\", \"grid\": [\"Bot 1\"], \"label\": \"b\"}"},
        {"POST /rooms/a/start", ""},
        {"POST /rooms/a/command", "{\"command\": \"game.emit\", \"name\": \"honk\"}"},
        {"POST /rooms/a/say", "{\"text\": \"gg\", \"kind\": \"emote\"}"},
        {"POST /rooms/a/kick", "{\"car\": \"Car#2\", \"seconds\": 1}"},
        {"DELETE /rooms/a", ""},
        {"PUT /queues/q", "{\"scene\": \"skidpad\", \"start\": \"full\"}"},
        {"GET /queues", ""},
        {"DELETE /queues/q", ""},
        {"PUT /bars/ada", "{\"seconds\": 5}"},
        {"GET /bars", ""}};
    static const char create[] =
        "{\"room\": \"a\", \"scene\": \"skidpad\", \"seats\": 2, \"bots\": 1}";
    camber_buffer bytes = {0};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        print_into(&bytes, "POST /rooms" WITH_BODY "%s" WITH_BODY, strlen(create), create,
                   orders[i][0], strlen(orders[i][1]), orders[i][1]);
        fuzz_seed(&bytes);
    }
}

static void http_sow(void) {
    static const char *const requests[] = {
        "GET /" HEAD "\r\nHEAD /healthz" HEAD "\r\nGET /metrics HTTP/1.0\r\n\r\n",
        "GET /scenes" HEAD "Origin: http://localhost:7400\r\n\r\nGET /catalogue" HEAD "\r\n",
        "GET /rooms" HEAD "\r\nGET /rooms/m%61in" HEAD "Connection: close\r\n\r\n",
        "GET /rooms/main/track.glb" HEAD "\r\n",
        "PROXY UNKNOWN\r\n\r\nGET http://localhost/rooms" HEAD "Via: 1.1 a\r\n\r\n",
        "OPTIONS /rooms HTTP/1.1\r\nHost: [::1]:80\r\nAuthorization: Bearer a.b.c\r\n\r\n",
        "POST /rooms" HEAD "Expect: 100-continue\r\nContent-Length: 62\r\n\r\n"
        "{\"room\": \"a\", \"scene\": \"skidpad\", \"seats\": 2, \"holdSeconds\":1}",
        "POST /rooms" HEAD "Transfer-Encoding: chunked\r\n\r\n"
        "14\r\n{\"clock\":\"lockstep\"}\r\n0\r\nTrailer: x\r\n\r\n",
        "GET /runs?driver=a+b&room=%41&limit=5" HEAD "\r\n",
        "GET /runs?label=a&since=24h&until=2026-03-14&account=b" HEAD "\r\n",
        "GET /results?after=1.a&limit=2&waitSeconds=1" HEAD "\r\n",
        "GET /leaderboard?scene=circuit&seed=7&by=race&around=me&name=Ada" HEAD "\r\n",
        "GET /leaderboard?board=0123456789abcdef&offset=2" HEAD "\r\nGET /ghost?entry=a.1" HEAD
        "\r\n"};
    static const char *const of_a_run[] = {"/results", "?from=0&to=20", "?mark=1",
                                           "/events?type=a,b&entity=Car&to=9"};
    camber_buffer bytes = {0};
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        print_into(&bytes, "%s", requests[i]);
        fuzz_seed(&bytes);
    }
    for (size_t i = 0; i < COUNT_OF(of_a_run); i++) {
        print_into(&bytes, "GET /runs/%s%s" HEAD "\r\n", world_recorded_run(), of_a_run[i]);
        fuzz_seed(&bytes);
    }
    http_sow_orders();
    http_sow_websocket();
}

static void http_run(const uint8_t *bytes, size_t size) {
    staged *stage = staged_open(NULL, WORLD_RECORDING);
    staged_host(stage, world_scene(0));
    staged_peer *peer = staged_connect(stage, router_adopt);
    for (size_t piece = size / (size % 7 + 1) + 1, at = 0; at < size; at += piece)
        staged_send(stage, peer, bytes + at, size - at < piece ? size - at : piece);
    staged_pass(stage, size % 2 ? 20 : 11000);
    if (peer->heard.size) {
        camber_buffer_append(&peer->heard, "", 1);
        const char *heard = (char *)peer->heard.data;
        REQUIRE(strncmp(heard, "HTTP/1.1 ", strlen("HTTP/1.1 ")) == 0);
        REQUIRE(!strstr(heard, "HTTP/1.1 500 Internal Server Error\r\n"));
        peer->heard.size--;
    }
    staged_close(stage);
}

const fuzz_target fuzz_http = {"http", http_sow, http_run, .of_values = false};
