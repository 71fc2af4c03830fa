/* Follows the mirror stream on standard input with a session, and prints each tick's hash. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "camber_session.h"

static bool follow_discard(void *transport, const uint8_t *bytes, size_t size) {
    (void)transport, (void)bytes, (void)size;
    return true;
}

static void follow_print(void *context, const camber_client_snapshot *snapshot) {
    (void)context;
    printf("%016" PRIx64 "\n", snapshot->view->hash);
}

int main(void) {
    camber_error error;
    const camber_client_options options = {.stream = "mirror", .on_snapshot = follow_print};
    camber_session *session = camber_session_create(&options, follow_discard, NULL, &error);
    if (session) {
        camber_session_join(session, 0);
        uint8_t bytes[4096];
        while (!feof(stdin) && !ferror(stdin))
            camber_session_receive(session, bytes, fread(bytes, 1, sizeof bytes, stdin), 0);
    }
    bool lives = session && camber_session_lives(session, &error);
    if (!lives)
        fprintf(stderr, "%s\n", error.message);
    camber_session_destroy(session);
    return lives ? EXIT_SUCCESS : EXIT_FAILURE;
}
