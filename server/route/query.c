#include "server/route/query.h"

#include "core/data/field.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { QUERY_TEXT_SIZE = 64, QUERY_LIST_SIZE = 128, QUERY_VALUE_SIZE = 256 };

static bool query_refuse_key(const char *key, const char *const *keys, refusal *why) {
    char known[QUERY_LIST_SIZE] = "none";
    for (size_t i = 0, used = 0; keys[i] && used < sizeof known; i++)
        used += (size_t)snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", keys[i]);
    return refuse(why, REFUSAL_INVALID, "unknown query key \"%s\"; this route takes %s", key,
                  known);
}

bool query_check_keys(const http_request *request, const char *const *keys, refusal *why) {
    uint64_t seen = 0;
    const char *at = request->query;
    for (at += strspn(at, "&"); *at; at += strspn(at, "&")) {
        char key[QUERY_TEXT_SIZE];
        size_t length = strcspn(at, "=&");
        snprintf(key, sizeof key, "%.*s", (int)length, at);
        int index = field_choice(keys, key);
        if (index < 0)
            return query_refuse_key(key, keys, why);
        if (at[length] != '=')
            return refuse(why, REFUSAL_INVALID, "%s: must have a value, as in %s=VALUE", key, key);
        if (seen >> index & 1)
            return refuse(why, REFUSAL_INVALID, "%s: may be given only once", key);
        seen |= UINT64_C(1) << index;
        at += strcspn(at, "&");
    }
    return true;
}

bool query_number(const http_request *request, const char *key, uint64_t least, uint64_t most,
                  uint64_t *number, refusal *why) {
    char text[20]; /* too few digits to overflow */
    if (!http_parameter(request, key, text, sizeof text, why))
        return false;
    if (!text[0])
        return true;
    *number = strtoull(text, NULL, 10);
    return (!text[strspn(text, "0123456789")] && *number >= least && *number <= most) ||
           refuse(why, REFUSAL_INVALID,
                  "%s: must be a whole number from %" PRIu64 " to %" PRIu64 ", got \"%s\"", key,
                  least, most, text);
}

bool query_gather(const http_request *request, const char *const *keys, camber_buffer *out,
                  refusal *why) {
    if (!query_check_keys(request, keys, why))
        return false;
    size_t map = camber_open_map(out, NULL);
    for (; *keys; keys++) {
        char text[QUERY_VALUE_SIZE];
        if (!http_parameter(request, *keys, text, sizeof text, why))
            return false;
        if (text_valid_prefix(text, strlen(text)) < strlen(text))
            return refuse(why, REFUSAL_INVALID, "%s: is not UTF-8", *keys);
        if (text[0])
            camber_put_text(out, *keys, text);
    }
    camber_close(out, map);
    return !out->failed || error_no_memory(&why->error);
}
