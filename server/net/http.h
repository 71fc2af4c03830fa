/* HTTP/1.1 on a connection: one request at a time, each answered by exactly one call below. */
#ifndef SERVER_NET_HTTP_H
#define SERVER_NET_HTTP_H

#include "server/net/connection.h"

#include <llhttp.h>

/* The parts of a request that matter here. */
typedef enum http_part {
    HTTP_PART_PATH,
    HTTP_PART_HOST,
    HTTP_PART_ORIGIN,
    HTTP_PART_AUTHORIZATION,
    HTTP_PART_EXPECT,
    HTTP_PART_UPGRADE,
    HTTP_PART_WEBSOCKET_KEY,
    HTTP_PART_WEBSOCKET_VERSION,
    HTTP_PART_COUNT
} http_part;

/* It lasts as long as its connection, which a handler that answers later must pin. */
typedef struct http_request {
    connection *link;
    llhttp_method_t method;
    /* Text that lasts only for the call of the handler, and is "" where the request had none. */
    const char *parts[HTTP_PART_COUNT], *query;
    camber_buffer body;
    bool proxied; /* it has a header that proxies add */

    /* Private. */
    void (*handle)(struct http_request *request);
    void (*successor)(connection *link);
    llhttp_t parser;
    struct http_span {
        size_t start, end;
    } spans[HTTP_PART_COUNT], name;
    struct http_span *value; /* of the header being read, or NULL if it is of no interest */
    const char *bytes;       /* that the spans count from */
    size_t parsed;
    bool repeats; /* the header being read has been given before */
    bool head_done, keep_alive;
    camber_buffer headers;
} http_request;

/* Makes HTTP the connection's protocol, or closes it when memory runs out. */
void http_adopt(connection *link, void (*handle)(http_request *request));

/* Decodes `length` bytes of a path or a query. Fails if they are malformed or too long. */
bool http_decode(const char *text, size_t length, bool in_query, char *out, size_t size);

/* Decodes one parameter of the query. `out` is "" if there is none. */
bool http_parameter(const http_request *request, const char *name, char *out, size_t size,
                    refusal *why);

/* Adds a header to the coming response. */
void http_add_header(http_request *request, const char *name, const char *value);

/* Closes the connection after the coming response. */
void http_make_last(http_request *request);

void http_respond(http_request *request, int status, const char *type, const void *body,
                  size_t size);
void http_respond_json(http_request *request, int status, camber_value body);
void http_refuse(http_request *request, const refusal *why);

/* Shakes hands for a WebSocket, and hands the connection to `successor`. On failure the request
 * is still to be answered. */
bool http_upgrade(http_request *request, void (*successor)(connection *link), refusal *why);

#endif
