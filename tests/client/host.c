#include "tests/client/host.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "server/report/log.h"
#include "server/server.h"
#include "tests/support/test.h"

static bool host_serve(int report) {
    log_configure(LOG_ERROR, LOG_TEXT);
    settings chosen = {.listen = "127.0.0.1:0",
                       .threads = 1,
                       .max_rooms = 4,
                       .max_connections = 64,
                       .max_rate = 1000,
                       .max_load = 1,
                       .join_seconds = 60,
                       .grace_seconds = 60};
    server *self = server_open(&chosen, NULL);
    return self && dprintf(report, "%s", server_address(self)) > 0 && server_run(self, NULL);
}

host host_start(void) {
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    host started = {.process = fork()};
    ck_assert_int_ge(started.process, 0);
    if (started.process == 0)
        _exit(host_serve(ends[1]) ? 0 : 1);
    close(ends[1]);
    ck_assert_int_gt(read(ends[0], started.address, sizeof started.address - 1), 0);
    close(ends[0]);
    return started;
}

void host_stop(const host *running) {
    ck_assert_int_eq(kill(running->process, SIGTERM), 0);
    int status;
    ck_assert_int_eq(waitpid(running->process, &status, 0), running->process);
    ck_assert_int_eq(status, 0);
}

camber_error wait_for_the_end(camber_client *player) {
    camber_error error;
    while (camber_client_poll(player, &error))
        camber_client_wait(player, 1);
    return error;
}

const char *welcomed(const camber_client *player, const char *key) {
    return camber_text(camber_get(camber_client_welcome(player), key));
}

/* The library keeps its sockets to itself, but Linux tells what a descriptor watches. */
void break_connection(const camber_client *player) {
    char line[256];
    snprintf(line, sizeof line, "/proc/self/fdinfo/%d", camber_client_socket(player));
    FILE *watched = fopen(line, "r");
    ck_assert_ptr_nonnull(watched);
    while (fgets(line, sizeof line, watched))
        if (strncmp(line, "tfd:", strlen("tfd:")) == 0)
            shutdown((int)strtol(line + strlen("tfd:"), NULL, 10), SHUT_RDWR);
    fclose(watched);
}
