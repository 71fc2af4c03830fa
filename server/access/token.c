#include "server/access/token.h"

#include "proto/text/json.h"
#include "server/load/file.h"
#include "server/report/log.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <stdio.h>

const char *const role_names[] = {"spectator", "driver", "director", NULL};

/* A JWT has base64url: OpenSSL's base64 with these digits swapped, and no padding. */
static char token_swap_digit(char digit) {
    static const char standard_or_url[] = "+/-_", url_or_standard[] = "-_+/";
    const char *found = strchr(standard_or_url, digit);
    return (char)(found ? url_or_standard[found - standard_or_url] : digit);
}

/* Leaves a NUL after the end of `out`. */
static void token_encode(const void *bytes, size_t size, camber_buffer *out) {
    size_t start = out->size, count = (4 * size + 2) / 3;
    uint8_t *digits = camber_buffer_extend(out, EVP_ENCODE_LENGTH(size));
    if (!digits)
        return;
    EVP_EncodeBlock(digits, bytes, (int)size);
    for (size_t i = 0; i < count; i++)
        digits[i] = (uint8_t)token_swap_digit((char)digits[i]);
    digits[count] = '\0';
    out->size = start + count;
}

/* Reads the JSON map that the digits from `at` to `end` encode. */
static bool token_decode(const char *at, const char *end, camber_buffer *map, camber_error *error) {
    uint8_t digits[TOKEN_MAX_BYTES + 3], json[TOKEN_MAX_BYTES];
    size_t count = (size_t)(end - at), padded = (count + 3) / 4 * 4;
    for (size_t i = 0; i < padded; i++)
        digits[i] = (uint8_t)(i < count ? token_swap_digit(at[i]) : '=');
    bool decoded = count && EVP_DecodeBlock(json, digits, (int)padded) == (int)(padded / 4 * 3);
    camber_buffer_clear(map);
    return (decoded && json_read(json, count * 3 / 4, map, NULL) &&
            camber_kind_of(camber_value_in(map)) == CAMBER_MAP) ||
           error_set(error, CAMBER_INVALID, "is no JWT: a part is not a JSON map in base64url");
}

/* Editors end a file with a newline that is seldom meant as part of the secret. */
static size_t token_trimmed_size(const camber_buffer *secret) {
    size_t size = secret->size;
    while (size && (secret->data[size - 1] == '\n' || secret->data[size - 1] == '\r'))
        size--;
    return size;
}

/* A secret may be any bytes, so only what random ones would not have counts as a sign of text. */
static const char *token_secret_flaw(const uint8_t *bytes, size_t size) {
    size_t nuls = 0;
    bool crlf = false;
    for (size_t i = 0; i < size; i++) {
        nuls += bytes[i] == '\0';
        crlf |= i && bytes[i - 1] == '\r' && bytes[i] == '\n';
    }
    bool wide = size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2));
    if (wide ? nuls > 0 : 3 * nuls > size)
        return "is in UTF-16";
    if (size >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3))
        return "starts with a byte order mark (BOM)";
    if (crlf && text_valid_prefix((const char *)bytes, size) == size)
        return "has CRLF between its lines";
    return NULL;
}

bool token_read_secret(const char *path, camber_buffer *secret, camber_error *error) {
    if (!file_read(path, TOKEN_MAX_SECRET_BYTES, secret, error))
        return error_prefix(error, "%s", path);
    size_t size = token_trimmed_size(secret);
    if (size == 0)
        return error_set(error, CAMBER_INVALID,
                         "%s: the secret is empty; make one with: openssl rand -hex 32", path);
    const char *flaw = token_secret_flaw(secret->data, size);
    if (flaw)
        return error_set(error, CAMBER_INVALID,
                         "%s: the secret %s, so a backend would sign with other bytes; save it as "
                         "one line of UTF-8 with no BOM",
                         path, flaw);
    if (size < TOKEN_STRONG_SECRET_BYTES)
        log_warning("%s: a secret of %zu bytes can be guessed; use %d or more", path, size,
                    TOKEN_STRONG_SECRET_BYTES);
    return true;
}

static void token_sign(const uint8_t *key, size_t key_size, const void *text, size_t size,
                       camber_buffer *out) {
    uint8_t digest[SHA256_DIGEST_LENGTH];
    if (HMAC(EVP_sha256(), key, (int)key_size, text, size, digest, NULL))
        token_encode(digest, sizeof digest, out);
    else
        out->failed = true;
}

static bool token_signed_with(const uint8_t *key, size_t key_size, const char *token,
                              const char *signature) {
    uint8_t text[EVP_ENCODE_LENGTH(SHA256_DIGEST_LENGTH)];
    camber_buffer expected = {.data = text, .capacity = sizeof text, .fixed = true};
    token_sign(key, key_size, token, (size_t)(signature - 1 - token), &expected);
    return !expected.failed && strlen(signature) == expected.size &&
           CRYPTO_memcmp(signature, text, expected.size) == 0;
}

/* A backend may have read the same file with its line ending, without, or with CRLF as LF. */
static bool token_signed_by(const camber_buffer *secret, const char *token, const char *signature) {
    uint8_t line[TOKEN_MAX_SECRET_BYTES + 1];
    size_t size = token_trimmed_size(secret);
    memcpy(line, secret->data, size);
    line[size] = '\n';
    return token_signed_with(line, size, token, signature) ||
           token_signed_with(line, size + 1, token, signature) ||
           token_signed_with(secret->data, secret->size, token, signature);
}

bool token_value_set(token_value *claim, camber_value value) {
    camber_buffer out = {.data = claim->bytes, .capacity = sizeof claim->bytes, .fixed = true};
    bool fits = camber_value_size(value) <= sizeof claim->bytes;
    claim->given = camber_kind_of(value) > CAMBER_NULL;
    if (fits)
        camber_put(&out, NULL, value);
    else
        camber_put_null(&out, NULL);
    return fits;
}

static void token_write_text(const char *claim, const char *text, camber_buffer *out) {
    if (text[0])
        camber_put_text(out, claim, text);
}

static void token_write_claims(const char *audience, const token_claims *claims,
                               camber_buffer *out) {
    size_t map = camber_open_map(out, NULL);
    camber_put_text(out, "sub", claims->account);
    if (audience)
        camber_put_text(out, "aud", audience);
    token_write_text("name", claims->name, out);
    token_write_text("room", claims->room, out);
    token_write_text("match", claims->queue, out);
    camber_put_text(out, "role", role_names[claims->role]);
    token_write_text("seat", claims->seat, out);
    token_write_text("class", claims->class_name, out);
    camber_put(out, "classes", token_value_of(&claims->classes));
    camber_put(out, "vars", token_value_of(&claims->vars));
    camber_put(out, "data", token_value_of(&claims->data));
    if (claims->may_create)
        camber_put_bool(out, "create", true);
    if (claims->may_read_runs)
        camber_put_bool(out, "runs", true);
    camber_put_number(out, "exp", claims->expires);
    camber_close(out, map);
}

bool token_mint(const camber_buffer *secret, const char *audience, const token_claims *claims,
                camber_buffer *out, camber_error *error) {
    static const char header[] = "{\"alg\":\"HS256\",\"typ\":\"JWT\"}";
    camber_buffer value = {0}, json = {0};
    token_write_claims(audience, claims, &value);
    json_write(camber_value_in(&value), &json);
    size_t start = out->size;
    token_encode(header, sizeof header - 1, out);
    camber_buffer_append(out, ".", 1);
    token_encode(json.data, json.size, out);
    camber_buffer_append(out, ".", 1);
    bool whole = !value.failed && !json.failed && !out->failed;
    if (whole)
        token_sign(secret->data, token_trimmed_size(secret), out->data + start,
                   out->size - 1 - start, out);
    camber_buffer_free(&value);
    camber_buffer_free(&json);
    return (whole && !out->failed) || error_no_memory(error);
}

typedef struct token_payload {
    camber_value account, seat;
    field_text room;
    int64_t role;
    field_flag create, runs;
    double expires, not_before;
} token_payload;

static const field token_rows[] = {
    FIELD(ANY, token_payload, account, "sub", .required = true),
    FIELD(TEXT, token_payload, room, "room"),
    FIELD(CHOICE, token_payload, role, "role", .choices = role_names, .preset = ROLE_DRIVER),
    FIELD(ANY, token_payload, seat, "seat"),
    FIELD(BOOL, token_payload, create, "create"),
    FIELD(BOOL, token_payload, runs, "runs"),
    FIELD(NUMBER, token_payload, expires, "exp", FIELD_RANGE(DBL_MAX), .required = true),
    FIELD(NUMBER, token_payload, not_before, "nbf", FIELD_RANGE(DBL_MAX))};

static const field_table token_table = {FIELD_ROWS(token_payload, token_rows), .open = true};

/* RFC 7519, 4.1.3: one name, or a list of them. */
static bool token_check_audience(camber_value given, const char *audience, camber_error *error) {
    bool named = camber_kind_of(given) <= CAMBER_NULL ||
                 (camber_kind_of(given) == CAMBER_TEXT && !strcmp(camber_text(given), audience));
    CAMBER_EACH (item, given)
        named |= !item.key && camber_kind_of(item.value) == CAMBER_TEXT &&
                 !strcmp(camber_text(item.value), audience);
    return named || error_set(error, CAMBER_INVALID,
                              "aud: must name \"%.100s\", this server's --audience", audience);
}

static bool token_check_printable(const char *claim, const char *text, camber_error *error) {
    return text_is_printable(text) ||
           error_set(error, CAMBER_INVALID, "%s: may have no control characters, got \"%.100s\"",
                     claim, text);
}

/* Other services put such claims in their tokens too, so one that is too long is only cut. */
static void token_read_text(camber_value map, const char *claim, field_text out) {
    run_copy_name(out, sizeof(field_text), camber_text(camber_get(map, claim)));
    text_make_printable(out);
}

static bool token_read_claims(camber_value map, double now, token_claims *claims,
                              camber_error *error) {
    token_payload given;
    if (!field_load(&(reader){.error = error}, &token_table, map, &given))
        return false;
    const char *account = camber_text(given.account);
    if (!account[0] || strlen(account) >= sizeof claims->account)
        return error_set(error, CAMBER_INVALID, "sub: must be text of 1 to %zu bytes",
                         sizeof claims->account - 1);
    if (now >= given.expires + TOKEN_LEEWAY_SECONDS)
        return error_set(error, CAMBER_INVALID, "expired %.0f s ago", now - given.expires);
    if (now < given.not_before - TOKEN_LEEWAY_SECONDS)
        return error_set(error, CAMBER_INVALID, "is not valid for another %.0f s",
                         given.not_before - now);
    *claims = (token_claims){.role = (role)given.role,
                             .may_create = given.create,
                             .may_read_runs = given.runs,
                             .expires = given.expires};
    snprintf(claims->account, sizeof claims->account, "%s", account);
    memcpy(claims->room, given.room, sizeof claims->room);
    if (camber_kind_of(given.seat) == CAMBER_NUMBER)
        snprintf(claims->seat, sizeof claims->seat, "%g", camber_number(given.seat));
    else
        snprintf(claims->seat, sizeof claims->seat, "%s", camber_text(given.seat));
    token_read_text(map, "name", claims->name);
    token_read_text(map, "class", claims->class_name);
    token_read_text(map, "match", claims->queue);
    token_value_set(&claims->vars, camber_get(map, "vars"));
    token_value_set(&claims->classes, camber_get(map, "classes"));
    if (camber_kind_of(camber_get(map, "data")) == CAMBER_MAP) /* any other is the backend's own */
        token_value_set(&claims->data, camber_get(map, "data"));
    return token_check_printable("sub", claims->account, error) &&
           token_check_printable("room", claims->room, error) &&
           token_check_printable("seat", claims->seat, error);
}

static bool token_check(const camber_buffer *secret, const char *audience, const char *token,
                        double now, token_claims *claims, camber_buffer *part,
                        camber_error *error) {
    const char *first_dot = strchr(token, '.'), *last_dot = strrchr(token, '.');
    if (strlen(token) > TOKEN_MAX_BYTES)
        return error_set(error, CAMBER_INVALID, "may have %d bytes", TOKEN_MAX_BYTES);
    if (first_dot == last_dot)
        return error_set(error, CAMBER_INVALID, "is no JWT: it needs three parts");
    if (!token_decode(token, first_dot, part, error))
        return false;
    const char *algorithm = camber_text(camber_get(camber_value_in(part), "alg"));
    if (strcmp(algorithm, "HS256") != 0)
        return error_set(error, CAMBER_INVALID, "alg: must be \"HS256\", got \"%.16s\"", algorithm);
    if (camber_get(camber_value_in(part), "crit").at)
        return error_set(error, CAMBER_INVALID, "crit: no extension is understood");
    if (!token_signed_by(secret, token, last_dot + 1))
        return error_set(error, CAMBER_INVALID, "is not signed with this server's secret");
    return token_decode(first_dot + 1, last_dot, part, error) &&
           token_check_audience(camber_get(camber_value_in(part), "aud"), audience, error) &&
           token_read_claims(camber_value_in(part), now, claims, error);
}

bool token_verify(const camber_buffer *secret, const char *audience, const char *token, double now,
                  token_claims *claims, camber_error *error) {
    camber_buffer part = {0};
    bool valid = token_check(secret, audience, token, now, claims, &part, error);
    camber_buffer_free(&part);
    return valid || error_prefix(error, "token");
}
