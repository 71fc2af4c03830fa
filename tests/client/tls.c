/* The client against an end of TLS in this process, which decides how its records are cut. */
#include <linux/sockios.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "tests/client/host.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

/* With a certificate for 127.0.0.1 that signs itself, and that is written to `path`. */
static SSL *tls_end_create(const char *path) {
    EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, NULL, "ED25519");
    X509 *certificate = X509_new();
    X509_EXTENSION *names = X509V3_EXT_conf_nid(NULL, NULL, NID_subject_alt_name, "IP:127.0.0.1");
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    BIO *file = BIO_new_file(path, "w");
    ck_assert(X509_gmtime_adj(X509_getm_notBefore(certificate), -3600) &&
              X509_gmtime_adj(X509_getm_notAfter(certificate), 3600) &&
              X509_set_pubkey(certificate, key) && X509_add_ext(certificate, names, -1) &&
              X509_sign(certificate, key, NULL) && PEM_write_bio_X509(file, certificate) &&
              SSL_CTX_use_cert_and_key(context, certificate, key, NULL, true));
    SSL *end = SSL_new(context);
    BIO_free(file);
    SSL_CTX_free(context);
    X509_EXTENSION_free(names);
    X509_free(certificate);
    EVP_PKEY_free(key);
    return end;
}

static int listen_for_tls(char *address, size_t capacity) {
    struct sockaddr_in place = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    ck_assert(bind(listener, (struct sockaddr *)&place, sizeof place) == 0 &&
              listen(listener, 1) == 0 &&
              getsockname(listener, (struct sockaddr *)&place, &(socklen_t){sizeof place}) == 0);
    snprintf(address, capacity, "tls://127.0.0.1:%u", ntohs(place.sin_port));
    return listener;
}

static void cork(int link, int holds) {
    ck_assert_int_eq(setsockopt(link, IPPROTO_TCP, TCP_CORK, &holds, sizeof holds), 0);
}

static void count_message(void *count, camber_value message) {
    (void)message;
    ++*(int *)count;
}

static void poll_once(camber_client *player) {
    camber_error error;
    ck_assert_msg(camber_client_poll(player, &error), "%s", error.message);
}

TEST(one_poll_reads_all_that_has_come_however_small_the_records) {
    enum { MESSAGES = 200 }; /* two and a half of the client's reads */
    char address[64];
    int heard = 0, listener = listen_for_tls(address, sizeof address), link;
    const char *path = fixture_path("server.pem");
    SSL *end = tls_end_create(path);
    camber_client *player =
        camber_client_connect(&(camber_client_options){.address = address,
                                                       .ca_file = path,
                                                       .timeout_seconds = 600,
                                                       .on_message = count_message,
                                                       .context = &heard},
                              NULL);
    while ((link = accept(listener, NULL, NULL)) < 0)
        poll_once(player);
    ck_assert(BIO_socket_nbio(link, true) && SSL_set_fd(end, link));
    while (SSL_accept(end) != 1)
        poll_once(player);

    uint8_t message[180] = "\x82\xa4type\xa4note\xa4text\xd9\xa2";
    memset(message + 18, 'x', sizeof message - 18);
    cork(link, true); /* so that the kernel needs little room for them */
    for (int i = 0; i < MESSAGES; i++)
        while (SSL_write(end, message, sizeof message) <= 0)
            poll(NULL, 0, 1);
    cork(link, false);
    for (int unsent; ioctl(link, SIOCOUTQ, &unsent) == 0 && unsent;)
        poll(NULL, 0, 1);
    poll_once(player);
    ck_assert_int_eq(heard, MESSAGES);

    camber_client_close(player);
    SSL_free(end);
    close(link);
    close(listener);
}

/* As a name that could not be found while the machine was offline would be. */
TEST(certificates_that_could_not_be_read_are_read_again_on_a_resume) {
    char address[64];
    int listener = listen_for_tls(address, sizeof address), link;
    const char *path = fixture_path("late.pem");
    camber_client_options options = {.address = address, .ca_file = path, .timeout_seconds = 600};
    camber_client *player;
    while (!(player = camber_client_connect(&options, NULL))) /* the thread may be that quick */
        continue;
    ck_assert_ptr_nonnull(strstr(wait_for_the_end(player).message, "no certificates to trust"));

    SSL_free(tls_end_create(path));
    ck_assert(camber_client_resume(player, NULL));
    while ((link = accept(listener, NULL, NULL)) < 0)
        poll_once(player);
    camber_client_close(player);
    close(link);
    close(listener);
}
