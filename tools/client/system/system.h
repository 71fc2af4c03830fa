/* What the client needs of an operating system. linux.c and windows.c each give all of it.
 *
 * A call that fails leaves its cause for system_cause. No socket blocks. */
#ifndef TOOLS_CLIENT_SYSTEM_SYSTEM_H
#define TOOLS_CLIENT_SYSTEM_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
typedef SOCKET system_socket;
typedef SRWLOCK system_mutex;
#define SYSTEM_NO_SOCKET INVALID_SOCKET
#define SYSTEM_MUTEX SRWLOCK_INIT
#else
#include <netdb.h>
#include <pthread.h>
typedef int system_socket;
typedef pthread_mutex_t system_mutex;
#define SYSTEM_NO_SOCKET (-1)
#define SYSTEM_MUTEX PTHREAD_MUTEX_INITIALIZER
#endif

double system_seconds(void); /* on a clock that never goes back */

typedef struct system_text {
    char text[160]; /* UTF-8 */
} system_text;

int system_cause(void);
system_text system_describe(int cause);
bool system_says_try_again(int cause);

/* ---- Threads ---- */

typedef struct system_job {
    void (*run)(struct system_job *job);
} system_job;

/* Runs it on a thread that nobody waits for, and that takes none of the program's signals. */
bool system_start(system_job *job);

void system_lock(system_mutex *mutex);
void system_unlock(system_mutex *mutex);

/* ---- Sockets ---- */

/* Comes before any other use of the network. If it fails, so do they. */
void system_start_network(void);

/* As getaddrinfo, but says why it failed. */
bool system_find(const char *host, const char *port, const struct addrinfo *hints,
                 struct addrinfo **found, system_text *why);

system_socket system_open_socket(int family, int type); /* or SYSTEM_NO_SOCKET */
void system_close_socket(system_socket *socket);        /* takes that, and leaves it */

/* Begins to connect, with no delay for small writes. The second says whether that is over, and
 * then sets `cause`, to 0 if it went well. */
bool system_connect(system_socket socket, const struct addrinfo *to);
bool system_connect_is_over(system_socket socket, int *cause);

/* Each returns a number of bytes, or -1. `to` is NULL for a connection. A datagram that is too long
 * is cut short. */
ptrdiff_t system_send(system_socket socket, const uint8_t *bytes, size_t size,
                      const struct sockaddr_storage *to, socklen_t to_size);
ptrdiff_t system_receive(system_socket socket, uint8_t *bytes, size_t capacity);

/* ---- Waiting ---- */

/* What to wait for. Any of them may be SYSTEM_NO_SOCKET. */
typedef struct system_interest {
    system_socket readers[2], writer;
} system_interest;

void system_wait(system_interest interest, double seconds);

/* A bell is readable once it has rung, which any thread may make it do. Close it as a socket. */
system_socket system_open_bell(void);
void system_ring(system_socket bell);

/* A watch is one descriptor that is readable when any of its sockets is, for a program's own event
 * loop. Windows has no such thing: there it stays -1, and these succeed and do nothing. */
bool system_open_watch(int *watch);
void system_close_watch(int watch);
bool system_watch(int watch, system_socket socket);
void system_unwatch(int watch, system_socket socket);

#endif
