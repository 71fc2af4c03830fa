/* Lets Windows say which certificates to trust. Its list of roots cannot just be read, since it
 * fetches most of them only when it is asked about a chain. That may take seconds, so a thread
 * asks, and until it knows, the handshake gives SSL_ERROR_WANT_RETRY_VERIFY. */
#ifndef TOOLS_CLIENT_SYSTEM_WINDOWS_TRUST_H
#define TOOLS_CLIENT_SYSTEM_WINDOWS_TRUST_H

#include <stdbool.h>

struct ssl_ctx_st;

bool windows_trust_install(struct ssl_ctx_st *trust);

#endif
