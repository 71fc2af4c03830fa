/* A token: the input as it is, and its first two lines as the header and claims of a signed one. */
#include "server/access/token.h"
#include "tests/fuzz/fuzz.h"

#include <openssl/hmac.h>
#include <openssl/sha.h>

#define KEY "a secret of at least thirty-two bytes"
#define NOW 1e9

static const camber_buffer secret = {.data = (uint8_t *)KEY, .size = sizeof KEY - 1};

static void token_sow(void) {
    static const char lines[] =
        "{\"alg\": \"HS256\", \"typ\": \"JWT\"}\n{\"sub\": \"ada\", \"exp\": 2e9, \"nbf\": 1, "
        "\"room\": \"*\", \"role\": \"director\", \"seat\": 2, \"create\": true, \"runs\": true}\n";
    camber_buffer bytes = {0};
    camber_buffer_append(&bytes, lines, sizeof lines - 1);
    fuzz_seed(&bytes);
    REQUIRE(
        token_mint(&secret, NULL, &(token_claims){"ada", "main", .expires = 2e9}, &bytes, NULL));
    fuzz_seed(&bytes);
}

static void token_append_base64url(const uint8_t *bytes, size_t size, camber_buffer *out) {
    size_t start = out->size;
    uint8_t *to = camber_buffer_extend(out, (size + 2) / 3 * 4 + 1);
    EVP_EncodeBlock(to, bytes, (int)size);
    for (; *to && *to != '='; to++)
        *to = *to == '+' ? '-' : *to == '/' ? '_' : *to;
    out->size = start + (size * 4 + 2) / 3;
}

/* Returns whether it is valid, and leaves the buffer empty. */
static bool token_try(camber_buffer *token, token_claims *claims) {
    camber_buffer_append(token, "", 1);
    bool valid =
        token_verify(&secret, TOKEN_AUDIENCE, (char *)token->data, NOW, claims, &fuzz_error);
    if (valid)
        REQUIRE(claims->account[0] && claims->expires + TOKEN_LEEWAY_SECONDS > NOW &&
                claims->role <= ROLE_DIRECTOR);
    else
        fuzz_require_refusal();
    camber_buffer_free(token);
    return valid;
}

static void token_run(const uint8_t *bytes, size_t size) {
    camber_buffer token = {0};
    token_claims claims, again;
    camber_buffer_append(&token, bytes, size);
    if (token_try(&token, &claims)) /* none but the seed can have its signature */
        REQUIRE(strcmp(claims.account, "ada") == 0 && claims.role == ROLE_SPECTATOR);

    const uint8_t *split = memchr(bytes, '\n', size);
    uint8_t signature[SHA256_DIGEST_LENGTH];
    if (!split)
        return;
    token_append_base64url(bytes, (size_t)(split - bytes), &token);
    camber_buffer_append(&token, ".", 1);
    token_append_base64url(split, size - (size_t)(split - bytes), &token);
    HMAC(EVP_sha256(), KEY, sizeof KEY - 1, token.data, token.size, signature, NULL);
    camber_buffer_append(&token, ".", 1);
    token_append_base64url(signature, sizeof signature, &token);
    if (!token_try(&token, &claims))
        return;
    REQUIRE(token_mint(&secret, TOKEN_AUDIENCE, &claims, &token, &fuzz_error) &&
            token_try(&token, &again));
    REQUIRE(strcmp(claims.account, again.account) == 0 && strcmp(claims.room, again.room) == 0 &&
            strcmp(claims.seat, again.seat) == 0 && claims.role == again.role);
}

const fuzz_target fuzz_token = {"token", token_sow, token_run, .of_values = true};
