/* Datagrams and marks from a peer that has the key, to the shortcut that both ends run. An input is
 * a list of steps, each a byte that says what it is, a length and so many bytes. */
#include "proto/datagram/seal.h"
#include "tests/fuzz/fuzz.h"

enum { STEP_DATAGRAM, STEP_UNSEALED, STEP_CONNECTION, STEP_POST, STEP_TIME, STEPS };

typedef struct datagram_rig {
    shortcut way;
    datagram_seal near, far;
    camber_buffer connection;
    double now;
    size_t brought, spent; /* messages by datagram, and marks and copies on the connection */
} datagram_rig;

static void datagram_add(camber_buffer *out, uint8_t step, const char *bytes, uint8_t size) {
    camber_buffer_append(out, (uint8_t[]){step, size}, 2);
    camber_buffer_append(out, bytes, size);
}

static void datagram_sow(void) {
    camber_buffer seed = {0};
    datagram_add(&seed, STEP_CONNECTION, "\x92\x05\xce\0\0\0\0", 7);
    datagram_add(&seed, STEP_DATAGRAM, "\0\1\0\0\0\0\0\0\0\0\0\3\x92\1\2\1\x80", 17);
    datagram_add(&seed, STEP_POST, "\x93\1\2\3", 4);
    datagram_add(&seed, STEP_POST, "\x80", 1);
    datagram_add(&seed, STEP_DATAGRAM, "\0\2\0\1\0\0\0\1\0\0\0\1\x80\x80\1\x90", 16);
    datagram_add(&seed, STEP_TIME, "", 0);
    datagram_add(&seed, STEP_UNSEALED, "\1\0\0\0 twenty-one bytes..", 23);
    fuzz_seed(&seed);
}

static void datagram_hear(datagram_rig *rig, const uint8_t *bytes, size_t size) {
    uint8_t datagram[DATAGRAM_BYTES];
    memcpy(datagram + SEAL_COUNTER_BYTES, bytes, size);
    size_t opened = seal_wrap(&rig->far, datagram, size), length;
    const uint8_t *body = seal_unwrap(&rig->near, datagram, &opened);
    REQUIRE(size ? body && opened == size && memcmp(body, bytes, size) == 0 : !body);
    shortcut_load load = shortcut_read(&rig->way, bytes, size, rig->near.heard, rig->now);
    for (const uint8_t *message; (message = shortcut_peek(&rig->way, &load, &length));) {
        REQUIRE(message >= bytes && message + length <= bytes + size);
        shortcut_take_loaded(&rig->way);
        rig->brought++;
    }
}

static void datagram_step(datagram_rig *rig, uint8_t step, const uint8_t *bytes, size_t size) {
    uint8_t copy[DATAGRAM_BYTES];
    if (step == STEP_DATAGRAM) {
        datagram_hear(rig, bytes, size);
    } else if (step == STEP_UNSEALED) {
        REQUIRE(!seal_unwrap(&rig->near, memcpy(copy, bytes, size), &size));
    } else if (step == STEP_CONNECTION) {
        shortcut_verdict verdict = shortcut_judge(&rig->way, bytes, size);
        if (verdict == SHORTCUT_FRESH)
            shortcut_take(&rig->way);
        rig->spent += verdict == SHORTCUT_SPENT;
        REQUIRE(rig->spent <= rig->brought + 1);
    } else if (step == STEP_POST) {
        shortcut_post(&rig->way, size ? bytes : NULL, size, &rig->connection);
    } else {
        rig->now += 0.3;
        shortcut_tend(&rig->way, rig->now, &rig->connection);
    }
    REQUIRE(shortcut_write(&rig->way, rig->now, copy) <= SHORTCUT_BODY_BYTES);
    REQUIRE(rig->connection.size <= 2 * (size_t)SHORTCUT_BODY_BYTES);
    camber_buffer_clear(&rig->connection);
}

static void datagram_run(const uint8_t *bytes, size_t size) {
    static const uint8_t key[SEAL_KEY_BYTES] = {1};
    datagram_rig rig = {0};
    REQUIRE(seal_open(&rig.near, key, true) && seal_open(&rig.far, key, false));
    for (size_t at = 0; at + 2 <= size && at + 2 + bytes[at + 1] <= size;
         at += 2 + (size_t)bytes[at + 1])
        datagram_step(&rig, bytes[at] % STEPS, bytes + at + 2, bytes[at + 1]);
    seal_close(&rig.near);
    seal_close(&rig.far);
    camber_buffer_free(&rig.connection);
}

const fuzz_target fuzz_datagram = {.name = "datagram", .sow = datagram_sow, .run = datagram_run};
