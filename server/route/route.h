/* What the tables of HTTP routes share. Routes run on the front thread. */
#ifndef SERVER_ROUTE_ROUTE_H
#define SERVER_ROUTE_ROUTE_H

#include "server/access/access.h"
#include "server/net/http.h"
#include "server/service.h"

/* A row in a table of routes, which a row with no `path` ends. */
typedef struct route {
    llhttp_method_t method; /* HTTP_GET takes HEAD too */
    const char *path;       /* in which one segment may be a star */
    /* `name` is that segment, decoded. It answers, now or later, or returns false with `why`. */
    bool (*handle)(http_request *request, const char *name, refusal *why);
} route;

/* The request's bearer token, or "", and what it allows. */
const char *route_token(const http_request *request);
bool route_claims(const http_request *request, token_claims *claims, refusal *why);

/* Reads the body into `map`, less its nulls; none is an empty map. It refuses any query. */
bool route_read_body(const http_request *request, camber_buffer *map, refusal *why);

/* Answers with the value in `body` as JSON, and frees it. Returns true. */
bool route_answer(http_request *request, int status, camber_buffer *body);

/* Whether `path` fits the route's, with `name` set to what its star stands for. */
bool route_matches(const route *row, const char *path, char name[RUN_NAME_SIZE]);

#endif
