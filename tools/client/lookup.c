#include "tools/client/lookup.h"

#include <netdb.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "core/data/error.h"

#define TLS_SCHEME "tls://"

struct client_lookup {
    char text[CLIENT_MAX_ADDRESS_BYTES]; /* which `host` and `port` point into */
    const char *port;
    bool wants_tls;
    char *ca_file;
    client_place place;
    struct addrinfo *found;
    camber_error failure;

    int bell;
    atomic_bool done;
    atomic_int holders;
    pthread_mutex_t trust_lock; /* so that the thread is out of OpenSSL before a program can exit */
};

/* Cuts `text` into its host and its port. Returns false if it has no such form. */
static bool lookup_split(client_lookup *self) {
    char *text = self->text, *colon = strrchr(text, ':');
    if (!colon || colon == text || strchr(text, '/'))
        return false;
    *colon = '\0';
    self->port = colon + 1;
    bool bracketed = text[0] == '[' && colon[-1] == ']';
    if (bracketed)
        colon[-1] = '\0';
    self->place.host = text + bracketed;
    long number = strtol(self->port, NULL, 10);
    return !self->port[strspn(self->port, "0123456789")] && number >= 1 && number <= UINT16_MAX &&
           (bracketed || !strchr(text, ':'));
}

static int lookup_find(client_lookup *self, int flags) {
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV | flags};
    int failure = getaddrinfo(self->place.host, self->port, &hints, &self->found);
    self->place.addresses = self->found;
    return failure;
}

static void lookup_release(client_lookup *self) {
    if (--self->holders > 0)
        return;
    if (self->found)
        freeaddrinfo(self->found);
    if (self->bell >= 0)
        close(self->bell);
    pthread_mutex_destroy(&self->trust_lock);
    free(self->ca_file);
    free(self);
}

static void *lookup_run(void *own) {
    client_lookup *self = own;
    pthread_mutex_lock(&self->trust_lock);
    if (self->wants_tls) {
        self->place.trust = tls_trust_load(self->ca_file, &self->failure);
        tls_leave_thread();
    }
    pthread_mutex_unlock(&self->trust_lock);
    int failure = self->failure.status ? 0 : lookup_find(self, 0);
    if (failure)
        error_set(&self->failure, CAMBER_ENVIRONMENT, "cannot find %s: %s", self->place.host,
                  gai_strerror(failure));
    self->done = true;
    eventfd_write(self->bell, 1);
    lookup_release(self);
    return NULL;
}

/* The program's signals are for its own threads. */
static bool lookup_start_thread(client_lookup *self) {
    pthread_t thread;
    sigset_t all, before;
    sigfillset(&all);
    self->holders++;
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&thread, NULL, lookup_run, self) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    else
        self->holders--;
    return started;
}

static bool lookup_start(client_lookup *self, const char *address, const char *ca_file,
                         camber_error *error) {
    self->wants_tls = strncmp(address, TLS_SCHEME, strlen(TLS_SCHEME)) == 0;
    const char *rest = address + (self->wants_tls ? strlen(TLS_SCHEME) : 0);
    if (snprintf(self->text, sizeof self->text, "%s", rest) >= (int)sizeof self->text ||
        !lookup_split(self))
        return error_set(error, CAMBER_INVALID,
                         "the address must be HOST:PORT or " TLS_SCHEME
                         "HOST:PORT with a port from 1 to 65535, got \"%.100s\"",
                         address);
    if (ca_file && !self->wants_tls)
        return error_set(error, CAMBER_INVALID,
                         "certificates to trust are given, but the address lacks " TLS_SCHEME);
    self->done = !self->wants_tls && lookup_find(self, AI_NUMERICHOST) == 0;
    if (self->done)
        return true;
    if (ca_file && !(self->ca_file = strdup(ca_file)))
        return error_no_memory(error);
    self->bell = eventfd(0, EFD_CLOEXEC);
    return (self->bell >= 0 && lookup_start_thread(self)) ||
           error_set(error, CAMBER_ENVIRONMENT, "the system has no thread to look up %s",
                     self->place.host);
}

client_lookup *lookup_begin(const char *address, const char *ca_file, camber_error *error) {
    client_lookup *self = malloc(sizeof *self);
    if (!self) {
        error_no_memory(error);
        return NULL;
    }
    *self = (client_lookup){.bell = -1, .holders = 1, .trust_lock = PTHREAD_MUTEX_INITIALIZER};
    if (lookup_start(self, address, ca_file, error))
        return self;
    lookup_release(self);
    return NULL;
}

void lookup_free(client_lookup *self) {
    if (!self)
        return;
    pthread_mutex_lock(&self->trust_lock);
    self->wants_tls = false;
    tls_trust_free(self->place.trust);
    pthread_mutex_unlock(&self->trust_lock);
    lookup_release(self);
}

const char *lookup_ca_file(const client_lookup *self) {
    return self->ca_file;
}

int lookup_descriptor(const client_lookup *self) {
    return self->bell;
}

bool lookup_is_done(const client_lookup *self) {
    return self->done;
}

const client_place *lookup_result(const client_lookup *self, camber_error *error) {
    if (self->failure.status && error)
        *error = self->failure;
    return self->failure.status ? NULL : &self->place;
}
