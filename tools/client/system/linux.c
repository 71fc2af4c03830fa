#include "tools/client/system/system.h"

#include <errno.h>
#include <math.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

double system_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int system_cause(void) {
    return errno;
}

system_text system_describe(int cause) {
    system_text said = {""};
    strerror_r(cause, said.text, sizeof said.text);
    return said;
}

bool system_says_try_again(int cause) {
    return cause == EAGAIN || cause == EINTR;
}

/* ---- Threads ---- */

static void *system_run(void *own) {
    system_job *job = own;
    job->run(job);
    return NULL;
}

bool system_start(system_job *job) {
    pthread_t thread;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&thread, NULL, system_run, job) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    return started;
}

void system_lock(system_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

void system_unlock(system_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

/* ---- Sockets ---- */

void system_start_network(void) {
}

bool system_find(const char *host, const char *port, const struct addrinfo *hints,
                 struct addrinfo **found, system_text *why) {
    int failure = getaddrinfo(host, port, hints, found);
    if (failure)
        snprintf(why->text, sizeof why->text, "%s", gai_strerror(failure));
    return !failure;
}

system_socket system_open_socket(int family, int type) {
    return socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

void system_close_socket(system_socket *socket) {
    if (*socket != SYSTEM_NO_SOCKET)
        close(*socket);
    *socket = SYSTEM_NO_SOCKET;
}

bool system_connect(system_socket socket, const struct addrinfo *to) {
    const int on = 1;
    return setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0 &&
           (connect(socket, to->ai_addr, to->ai_addrlen) == 0 || errno == EINPROGRESS);
}

bool system_connect_is_over(system_socket socket, int *cause) {
    if (poll(&(struct pollfd){.fd = socket, .events = POLLOUT}, 1, 0) <= 0)
        return false;
    if (getsockopt(socket, SOL_SOCKET, SO_ERROR, cause, &(socklen_t){sizeof *cause}) != 0)
        *cause = errno;
    return true;
}

ptrdiff_t system_send(system_socket socket, const uint8_t *bytes, size_t size,
                      const struct sockaddr_storage *to, socklen_t to_size) {
    return sendto(socket, bytes, size, MSG_NOSIGNAL, (const struct sockaddr *)to, to_size);
}

ptrdiff_t system_receive(system_socket socket, uint8_t *bytes, size_t capacity) {
    return recv(socket, bytes, capacity, 0);
}

/* ---- Waiting ---- */

void system_wait(system_interest interest, double seconds) {
    struct pollfd all[] = {{.fd = interest.readers[0], .events = POLLIN},
                           {.fd = interest.readers[1], .events = POLLIN},
                           {.fd = interest.writer, .events = POLLOUT}};
    poll(all, sizeof all / sizeof *all, (int)ceil(seconds * 1000));
}

system_socket system_open_bell(void) {
    return eventfd(0, EFD_CLOEXEC);
}

void system_ring(system_socket bell) {
    eventfd_write(bell, 1);
}

bool system_open_watch(int *watch) {
    return (*watch = epoll_create1(EPOLL_CLOEXEC)) >= 0;
}

void system_close_watch(int watch) {
    system_close_socket(&watch);
}

bool system_watch(int watch, system_socket socket) {
    return epoll_ctl(watch, EPOLL_CTL_ADD, socket, &(struct epoll_event){.events = EPOLLIN}) == 0;
}

void system_unwatch(int watch, system_socket socket) {
    epoll_ctl(watch, EPOLL_CTL_DEL, socket, NULL);
}
