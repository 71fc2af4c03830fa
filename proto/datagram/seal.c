#include "proto/datagram/seal.h"

#include "core/data/bytes.h"

#include <openssl/evp.h>

enum { SEAL_NONCE_BYTES = 12 };

bool seal_open(datagram_seal *self, const uint8_t key[SEAL_KEY_BYTES], bool is_server) {
    *self = (datagram_seal){.is_server = is_server, .cipher = EVP_CIPHER_CTX_new()};
    return self->cipher && EVP_EncryptInit_ex(self->cipher, EVP_aes_128_gcm(), NULL, key, NULL);
}

void seal_close(datagram_seal *self) {
    EVP_CIPHER_CTX_free(self->cipher);
    self->cipher = NULL;
}

/* All of sealing or opening but the tag. */
static bool seal_turn(const datagram_seal *self, bool seals, uint32_t counter, uint8_t *body,
                      size_t size) {
    uint8_t nonce[SEAL_NONCE_BYTES] = {[SEAL_COUNTER_BYTES] = seals == self->is_server};
    int turned;
    bytes_store(nonce, counter, SEAL_COUNTER_BYTES);
    return EVP_CipherInit_ex(self->cipher, NULL, NULL, NULL, nonce, seals) &&
           EVP_CipherUpdate(self->cipher, body, &turned, body, (int)size);
}

size_t seal_wrap(datagram_seal *self, uint8_t *datagram, size_t size) {
    uint8_t *body = datagram + SEAL_COUNTER_BYTES, *tag = body + size;
    int turned;
    if (self->sent == UINT32_MAX)
        return 0;
    bytes_store(datagram, ++self->sent, SEAL_COUNTER_BYTES);
    bool sealed = seal_turn(self, true, self->sent, body, size) &&
                  EVP_CipherFinal_ex(self->cipher, tag, &turned) &&
                  EVP_CIPHER_CTX_ctrl(self->cipher, EVP_CTRL_AEAD_GET_TAG, SEAL_TAG_BYTES, tag);
    return sealed ? size + SEAL_BYTES : 0;
}

const uint8_t *seal_unwrap(datagram_seal *self, uint8_t *datagram, size_t *size) {
    if (*size <= SEAL_BYTES || *size > DATAGRAM_BYTES)
        return NULL;
    *size -= SEAL_BYTES;
    uint32_t counter = (uint32_t)bytes_load(datagram, SEAL_COUNTER_BYTES);
    uint8_t *body = datagram + SEAL_COUNTER_BYTES, *tag = body + *size;
    int turned;
    if (counter <= self->heard || !seal_turn(self, false, counter, body, *size) ||
        !EVP_CIPHER_CTX_ctrl(self->cipher, EVP_CTRL_AEAD_SET_TAG, SEAL_TAG_BYTES, tag) ||
        EVP_CipherFinal_ex(self->cipher, tag, &turned) <= 0)
        return NULL;
    self->heard = counter;
    return body;
}
