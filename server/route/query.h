/* Reading a request's query. A key that is left out, or is empty, leaves its result alone. */
#ifndef SERVER_ROUTE_QUERY_H
#define SERVER_ROUTE_QUERY_H

#include "server/net/http.h"

/* Refuses what would be ignored: a key that is not among `keys`, which NULL ends, or that has no
 * "=", or that comes twice. */
bool query_check_keys(const http_request *request, const char *const *keys, refusal *why);

bool query_number(const http_request *request, const char *key, uint64_t least, uint64_t most,
                  uint64_t *number, refusal *why);

/* Checks the keys likewise, and writes them as a map of texts. */
bool query_gather(const http_request *request, const char *const *keys, camber_buffer *out,
                  refusal *why);

#endif
