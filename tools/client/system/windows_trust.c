#include "tools/client/system/windows_trust.h"

#include "tools/client/system/system.h"

#include <wincrypt.h> /* before OpenSSL, which takes some of its names back */

#include <openssl/ssl.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { INQUIRY_OPEN = -1 };

/* About one server's chain. The handshake and the thread each hold it. */
typedef struct inquiry {
    system_job job; /* first, so that it stands for the whole */
    HCERTSTORE chain;
    PCCERT_CONTEXT leaf;
    atomic_int verdict; /* INQUIRY_OPEN, and then X509_V_OK or one of OpenSSL's reasons */
    atomic_int holders;
} inquiry;

static int inquiry_slot; /* among a handshake's extra data */

static void inquiry_release(inquiry *self) {
    if (!self || --self->holders > 0)
        return;
    CertFreeCertificateContext(self->leaf);
    if (self->chain)
        CertCloseStore(self->chain, 0);
    free(self);
}

static int inquiry_ask(const inquiry *self) {
    char *uses[] = {szOID_PKIX_KP_SERVER_AUTH};
    CERT_CHAIN_PARA wanted = {.cbSize = sizeof wanted, .RequestedUsage.Usage = {1, uses}};
    PCCERT_CHAIN_CONTEXT built;
    if (!CertGetCertificateChain(NULL, self->leaf, NULL, self->chain, &wanted, 0, NULL, &built))
        return X509_V_ERR_UNSPECIFIED;
    SSL_EXTRA_CERT_CHAIN_POLICY_PARA server = {.cbSize = sizeof server,
                                               .dwAuthType = AUTHTYPE_SERVER};
    CERT_CHAIN_POLICY_PARA policy = {.cbSize = sizeof policy, .pvExtraPolicyPara = &server};
    CERT_CHAIN_POLICY_STATUS status = {.cbSize = sizeof status};
    bool trusted =
        built->TrustStatus.dwErrorStatus == CERT_TRUST_NO_ERROR &&
        CertVerifyCertificateChainPolicy(CERT_CHAIN_POLICY_SSL, built, &policy, &status) &&
        status.dwError == 0;
    bool expired = built->TrustStatus.dwErrorStatus & CERT_TRUST_IS_NOT_TIME_VALID;
    CertFreeCertificateChain(built);
    return trusted ? X509_V_OK : expired ? X509_V_ERR_CERT_HAS_EXPIRED : X509_V_ERR_CERT_UNTRUSTED;
}

static void inquiry_run(system_job *job) {
    inquiry *self = (inquiry *)job;
    self->verdict = inquiry_ask(self);
    inquiry_release(self);
}

static bool inquiry_add(inquiry *self, const X509 *certificate, PCCERT_CONTEXT *added) {
    uint8_t *bytes = NULL;
    int size = i2d_X509(certificate, &bytes);
    bool fine =
        size > 0 && CertAddEncodedCertificateToStore(self->chain, X509_ASN_ENCODING, bytes,
                                                     (DWORD)size, CERT_STORE_ADD_ALWAYS, added);
    OPENSSL_free(bytes);
    return fine;
}

static bool inquiry_start(inquiry *self, const X509_STORE_CTX *check) {
    const STACK_OF(X509) *others = X509_STORE_CTX_get0_untrusted(check);
    self->chain = CertOpenStore(CERT_STORE_PROV_MEMORY, 0, 0, 0, NULL);
    bool fine = self->chain && inquiry_add(self, X509_STORE_CTX_get0_cert(check), &self->leaf);
    for (int i = 0; fine && i < sk_X509_num(others); i++)
        fine = inquiry_add(self, sk_X509_value(others, i), NULL);
    self->holders++;
    fine = fine && system_start(&self->job);
    self->holders -= !fine;
    return fine;
}

static int inquiry_verdict(SSL *stream, const X509_STORE_CTX *check) {
    inquiry *self = SSL_get_ex_data(stream, inquiry_slot);
    if (self)
        return self->verdict;
    self = malloc(sizeof *self);
    if (!self || !SSL_set_ex_data(stream, inquiry_slot, self)) {
        free(self);
        return X509_V_ERR_OUT_OF_MEM;
    }
    *self = (inquiry){.job = {inquiry_run}, .verdict = INQUIRY_OPEN, .holders = 1};
    if (!inquiry_start(self, check))
        self->verdict = X509_V_ERR_UNSPECIFIED;
    return self->verdict;
}

/* With the server's own certificate trusted, OpenSSL checks its name, as it does on any system. */
static bool windows_trust_check_name(X509_STORE_CTX *check) {
    STACK_OF(X509) *trusted = sk_X509_new_null();
    bool fine = trusted && sk_X509_push(trusted, X509_STORE_CTX_get0_cert(check));
    X509_STORE_CTX_set0_trusted_stack(check, trusted);
    X509_STORE_CTX_set0_untrusted(check,
                                  NULL); /* or it would judge some that Windows did not use */
    X509_STORE_CTX_set_flags(check, X509_V_FLAG_PARTIAL_CHAIN);
    fine = fine && X509_verify_cert(check) > 0;
    sk_X509_free(trusted);
    return fine;
}

static int windows_trust_check(X509_STORE_CTX *check, void *unused) {
    (void)unused;
    SSL *stream = X509_STORE_CTX_get_ex_data(check, SSL_get_ex_data_X509_STORE_CTX_idx());
    int verdict = inquiry_verdict(stream, check);
    if (verdict == INQUIRY_OPEN)
        return SSL_set_retry_verify(stream);
    X509_STORE_CTX_set_error(check, verdict);
    return verdict == X509_V_OK && windows_trust_check_name(check);
}

static void windows_trust_forget(void *stream, void *held, CRYPTO_EX_DATA *all, int slot,
                                 long number, void *pointer) {
    (void)stream, (void)all, (void)slot, (void)number, (void)pointer;
    inquiry_release(held);
}

static void windows_trust_take_slot(void) {
    inquiry_slot = SSL_get_ex_new_index(0, NULL, NULL, NULL, windows_trust_forget);
}

/* An inquiry is about the first chain alone, so the server may not show another. */
bool windows_trust_install(SSL_CTX *trust) {
    static CRYPTO_ONCE once = CRYPTO_ONCE_STATIC_INIT;
    SSL_CTX_set_options(trust, SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_cert_verify_callback(trust, windows_trust_check, NULL);
    return CRYPTO_THREAD_run_once(&once, windows_trust_take_slot) && inquiry_slot >= 0;
}
