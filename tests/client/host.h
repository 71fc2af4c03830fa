/* A real server in a process of its own, for the C client's tests. */
#ifndef TESTS_CLIENT_HOST_H
#define TESTS_CLIENT_HOST_H

#include <sys/types.h>

#include "tools/client/camber_client.h"

typedef struct host {
    pid_t process;
    char address[64];
} host;

host host_start(void);
void host_stop(const host *running);

/* Polls until the connection is over, and says why it is. */
camber_error wait_for_the_end(camber_client *player);

/* Shuts its sockets, as a network that has failed would. */
void break_connection(const camber_client *player);

/* A text of the last welcome. */
const char *welcomed(const camber_client *player, const char *key);

#endif
