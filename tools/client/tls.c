#include "tools/client/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <string.h>

#include "core/data/error.h"
#include "tools/client/system/windows_trust.h"

enum { TLS_WRITE_BYTES = 64 << 10 }; /* at once, so that a large request is not held twice */

/* The thread's queue of errors is the game's too, and SSL_get_error needs it empty. */
static const char *tls_take_reason(void) {
    unsigned long code = ERR_get_error();
    const char *reason =
        ERR_SYSTEM_ERROR(code) ? "it cannot be read" : ERR_reason_error_string(code);
    ERR_clear_error();
    return reason ? reason : "the other end closed it";
}

static bool tls_trust_system(SSL_CTX *trust) {
#ifdef _WIN32
    return windows_trust_install(trust);
#else
    return SSL_CTX_set_default_verify_paths(trust);
#endif
}

tls_trust *tls_trust_load(const char *file, camber_error *error) {
    SSL_CTX *trust = SSL_CTX_new(TLS_client_method());
    if (trust && SSL_CTX_set_min_proto_version(trust, TLS1_2_VERSION) &&
        (file ? SSL_CTX_load_verify_file(trust, file) : tls_trust_system(trust))) {
        SSL_CTX_set_verify(trust, SSL_VERIFY_PEER, NULL);
        return trust;
    }
    error_set(error, file ? CAMBER_INVALID : CAMBER_ENVIRONMENT,
              "no certificates to trust in %s: %s", file ? file : "the system's store",
              tls_take_reason());
    SSL_CTX_free(trust);
    return NULL;
}

void tls_trust_free(tls_trust *trust) {
    SSL_CTX_free(trust);
}

void tls_leave_thread(void) {
    OPENSSL_thread_stop();
}

/* An address is matched as one, and is no name to send ahead. */
static bool tls_expect(SSL *stream, const char *host) {
    SSL_set_hostflags(stream, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    return X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(stream), host) ||
           (SSL_set1_host(stream, host) && SSL_set_tlsext_host_name(stream, host));
}

tls_stream *tls_open(tls_trust *trust, const char *host) {
    SSL *stream = SSL_new(trust);
    BIO *in = BIO_new(BIO_s_mem()), *out = BIO_new(BIO_s_mem());
    if (!stream || !in || !out || !tls_expect(stream, host)) {
        SSL_free(stream);
        BIO_free(in);
        BIO_free(out);
        return NULL;
    }
    SSL_set_bio(stream, in, out);
    SSL_set_mode(stream, SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
    SSL_set_connect_state(stream);
    SSL_do_handshake(stream);
    return stream;
}

void tls_close(tls_stream *stream) {
    SSL_free(stream);
}

bool tls_is_shaking_hands(const tls_stream *stream) {
    return !SSL_is_init_finished(stream);
}

bool tls_awaits_verdict(const tls_stream *stream) {
    return SSL_want_retry_verify(stream);
}

void tls_write(tls_stream *stream, camber_buffer *plain, camber_buffer *sealed) {
    size_t size = plain->size < TLS_WRITE_BYTES ? plain->size : TLS_WRITE_BYTES, taken = 0;
    if (size && !tls_is_shaking_hands(stream) && SSL_write_ex(stream, plain->data, size, &taken)) {
        plain->size -= taken;
        memmove(plain->data, plain->data + taken, plain->size);
    }
    size = BIO_ctrl_pending(SSL_get_wbio(stream));
    uint8_t *end = size ? camber_buffer_extend(sealed, size) : NULL;
    if (end)
        BIO_read_ex(SSL_get_wbio(stream), end, size, &taken);
}

bool tls_feed(tls_stream *stream, const uint8_t *sealed, size_t size) {
    size_t taken;
    return BIO_write_ex(SSL_get_rbio(stream), sealed, size, &taken);
}

/* The server's last words may come with its close, which the next call then finds again. */
bool tls_read(tls_stream *stream, uint8_t *bytes, size_t capacity, size_t *size,
              camber_error *error) {
    ERR_clear_error();
    *size = 0;
    for (size_t got;
         *size < capacity && SSL_read_ex(stream, bytes + *size, capacity - *size, &got);)
        *size += got;
    bool goes_on =
        *size || SSL_get_error(stream, 0) == SSL_ERROR_WANT_READ || tls_awaits_verdict(stream);
    const char *reason = tls_take_reason();
    long verdict = SSL_get_verify_result(stream);
    if (verdict != X509_V_OK)
        return error_set(error, CAMBER_ENVIRONMENT, "its certificate is refused: %s",
                         X509_verify_cert_error_string(verdict));
    return goes_on || error_set(error, CAMBER_ENVIRONMENT, "TLS: %s", reason);
}
