/* A client's side of TLS, by OpenSSL, with no socket: bytes go in and out through the caller. */
#ifndef TOOLS_CLIENT_TLS_H
#define TOOLS_CLIENT_TLS_H

#include "core/camber.h"

typedef struct ssl_ctx_st tls_trust;
typedef struct ssl_st tls_stream;

/* Reads the certificates to trust: those in `file`, or the system's for NULL. It blocks. */
tls_trust *tls_trust_load(const char *file, camber_error *error);
void tls_trust_free(tls_trust *trust); /* takes NULL */

/* Frees what OpenSSL keeps for the calling thread, which would otherwise happen as that ends. */
void tls_leave_thread(void);

/* Begins a handshake with a server whose certificate must be for `host`. NULL: no memory. */
tls_stream *tls_open(tls_trust *trust, const char *host);
void tls_close(tls_stream *stream); /* takes NULL */

bool tls_is_shaking_hands(const tls_stream *stream);

/* The system is judging the certificate. No socket tells when it is done, so read again soon. */
bool tls_awaits_verdict(const tls_stream *stream);

/* Takes what it can from `plain`, and appends all that is to be sent to `sealed`. A failure is left
 * for tls_read to find. */
void tls_write(tls_stream *stream, camber_buffer *plain, camber_buffer *sealed);

/* Takes bytes that have come. The second gives what they held, and sets `size`, which may be 0. Its
 * error is a reason, such as why a certificate is refused. */
bool tls_feed(tls_stream *stream, const uint8_t *sealed, size_t size);
bool tls_read(tls_stream *stream, uint8_t *bytes, size_t capacity, size_t *size,
              camber_error *error);

#endif
