#include "tools/client/lookup.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/data/error.h"

#define TLS_SCHEME "tls://"

struct client_lookup {
    system_job job;                      /* first, so that it stands for the whole */
    char text[CLIENT_MAX_ADDRESS_BYTES]; /* which `host` and `port` point into */
    const char *port;
    bool wants_tls;
    char *ca_file;
    client_place place;
    struct addrinfo *found;
    camber_error failure;

    system_socket bell;
    atomic_bool done;
    atomic_int holders;
    system_mutex trust_lock; /* so that the thread is out of OpenSSL before a program can exit */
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

static bool lookup_find(client_lookup *self, int flags, camber_error *error) {
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV | flags};
    system_text why;
    if (!system_find(self->place.host, self->port, &hints, &self->found, &why))
        return error_set(error, CAMBER_ENVIRONMENT, "cannot find %s: %s", self->place.host,
                         why.text);
    self->place.addresses = self->found;
    return true;
}

static void lookup_release(client_lookup *self) {
    if (--self->holders > 0)
        return;
    if (self->found)
        freeaddrinfo(self->found);
    system_close_socket(&self->bell);
    free(self->ca_file);
    free(self);
}

static void lookup_run(system_job *job) {
    client_lookup *self = (client_lookup *)job;
    system_lock(&self->trust_lock);
    if (self->wants_tls) {
        self->place.trust = tls_trust_load(self->ca_file, &self->failure);
        tls_leave_thread();
    }
    system_unlock(&self->trust_lock);
    if (!self->failure.status)
        lookup_find(self, 0, &self->failure);
    self->done = true;
    system_ring(self->bell);
    lookup_release(self);
}

static bool lookup_start_thread(client_lookup *self) {
    self->holders++;
    bool started = system_start(&self->job);
    if (!started)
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
    self->done = !self->wants_tls && lookup_find(self, AI_NUMERICHOST, NULL);
    if (self->done)
        return true;
    if (ca_file && !(self->ca_file = strdup(ca_file)))
        return error_no_memory(error);
    self->bell = system_open_bell();
    return (self->bell != SYSTEM_NO_SOCKET && lookup_start_thread(self)) ||
           error_set(error, CAMBER_ENVIRONMENT, "the system has no thread to look up %s",
                     self->place.host);
}

client_lookup *lookup_begin(const char *address, const char *ca_file, camber_error *error) {
    client_lookup *self = malloc(sizeof *self);
    if (!self) {
        error_no_memory(error);
        return NULL;
    }
    *self = (client_lookup){
        .job = {lookup_run}, .bell = SYSTEM_NO_SOCKET, .holders = 1, .trust_lock = SYSTEM_MUTEX};
    if (lookup_start(self, address, ca_file, error))
        return self;
    lookup_release(self);
    return NULL;
}

void lookup_free(client_lookup *self) {
    if (!self)
        return;
    system_lock(&self->trust_lock);
    self->wants_tls = false;
    tls_trust_free(self->place.trust);
    system_unlock(&self->trust_lock);
    lookup_release(self);
}

const char *lookup_ca_file(const client_lookup *self) {
    return self->ca_file;
}

system_socket lookup_bell(const client_lookup *self) {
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
