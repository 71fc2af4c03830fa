/* Where a client's server is, and whom to trust there. Looking a name up and reading certificates
 * both block, so a thread does them. A numeric address without TLS needs none. */
#ifndef TOOLS_CLIENT_LOOKUP_H
#define TOOLS_CLIENT_LOOKUP_H

#include "tools/client/system/system.h"
#include "tools/client/tls.h"

enum { CLIENT_MAX_ADDRESS_BYTES = 300 };

typedef struct client_lookup client_lookup;

typedef struct client_place {
    const char *host;
    const struct addrinfo *addresses;
    tls_trust *trust; /* NULL without TLS */
} client_place;

/* Takes HOST:PORT, which may follow "tls://". A malformed one is CAMBER_INVALID. `ca_file` may be
 * NULL. */
client_lookup *lookup_begin(const char *address, const char *ca_file, camber_error *error);

/* Takes NULL. A name that is still being looked up is not waited for. */
void lookup_free(client_lookup *self);

const char *lookup_ca_file(const client_lookup *self);

/* It rings when the lookup is done, and is SYSTEM_NO_SOCKET if that was from the start. */
system_socket lookup_bell(const client_lookup *self);
bool lookup_is_done(const client_lookup *self);

/* Once it is done: what it found, which lasts as long as it does; or NULL. */
const client_place *lookup_result(const client_lookup *self, camber_error *error);

#endif
