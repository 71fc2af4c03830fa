#include "server/net/http.h"

#include "proto/text/json.h"
#include "proto/text/print.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

static const char *const http_header_names[HTTP_PART_COUNT] = {
    [HTTP_PART_HOST] = "host",
    [HTTP_PART_ORIGIN] = "origin",
    [HTTP_PART_AUTHORIZATION] = "authorization",
    [HTTP_PART_EXPECT] = "expect",
    [HTTP_PART_UPGRADE] = "upgrade",
    [HTTP_PART_WEBSOCKET_KEY] = "sec-websocket-key",
    [HTTP_PART_WEBSOCKET_VERSION] = "sec-websocket-version"};

/* Those by which a proxy makes itself known. Unlike the others, each may be given many times. */
static const char *const http_proxy_headers[] = {
    "forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"};

/* ---- Responses ---- */

void http_add_header(http_request *request, const char *name, const char *value) {
    print_into(&request->headers, "%s: %s\r\n", name, value);
}

void http_make_last(http_request *request) {
    request->keep_alive = false;
}

static void http_send(http_request *request, int status, const void *body, size_t size) {
    camber_buffer *out = &request->link->out.bytes;
    size_t start = out->size;
    print_into(out, "HTTP/1.1 %d %s\r\n", status, llhttp_status_name((llhttp_status_t)status));
    camber_buffer_append(out, request->headers.data, request->headers.size);
    print_into(out, "\r\n");
    camber_buffer_append(out, body, size);
    out->failed |= request->headers.failed;
    camber_buffer_clear(&request->headers);
    connection_send(request->link, start);
}

/* The names are English because the process never leaves the C locale. */
static void http_add_date(http_request *request) {
    char date[sizeof "Sun, 06 Nov 1994 08:49:37 GMT"];
    struct tm parts;
    if (gmtime_r(&(time_t){time(NULL)}, &parts) &&
        strftime(date, sizeof date, "%a, %d %b %Y %H:%M:%S GMT", &parts))
        http_add_header(request, "Date", date);
}

static void http_finish(http_request *request, int status, const char *type, const void *body,
                        size_t size) {
    if (type) {
        http_add_header(request, "Content-Type", type);
        print_into(&request->headers, "Content-Length: %zu\r\n", size);
    }
    http_add_date(request);
    http_add_header(request, "Cache-Control", "no-store");
    http_add_header(request, "X-Content-Type-Options", "nosniff");
    http_add_header(request, "Connection", request->keep_alive ? "keep-alive" : "close");
    http_send(request, status, body, request->method == HTTP_HEAD ? 0 : size);
    connection_resume(request->link);
    connection_expect(request->link);
    if (!request->keep_alive)
        connection_close(request->link);
}

void http_respond(http_request *request, int status, const char *type, const void *body,
                  size_t size) {
    refusal why;
    if (connection_reserve_download(request->link, size)) {
        http_finish(request, status, type, body, size);
    } else {
        refuse(&why, REFUSAL_CAPACITY, "downloads may hold %d bytes in all; try again",
               DOWNLOAD_BUDGET_BYTES);
        http_refuse(request, &why);
    }
}

void http_respond_json(http_request *request, int status, camber_value body) {
    camber_buffer json = {0};
    json_write(body, &json);
    camber_buffer_append(&json, "\n", 1);
    if (body.at && !json.failed)
        http_respond(request, status, "application/json", json.data, json.size);
    else
        http_finish(request, HTTP_STATUS_INTERNAL_SERVER_ERROR, "text/plain", NULL, 0);
    camber_buffer_free(&json);
}

void http_refuse(http_request *request, const refusal *why) {
    const refusal_kind *kind = refusal_kind_of(why);
    uint8_t bytes[2 * sizeof *why];
    camber_buffer body = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    size_t map = camber_open_map(&body, NULL);
    refusal_write(why, &body);
    camber_close(&body, map);
    if (kind->closes)
        http_make_last(request);
    if (why->code == REFUSAL_UNAUTHORIZED)
        http_add_header(request, "WWW-Authenticate", "Bearer");
    http_respond_json(request, kind->http_status, camber_value_in(&body));
}

static bool http_is_1_1(const http_request *request) {
    return request->parser.http_major == 1 && request->parser.http_minor >= 1;
}

bool http_upgrade(http_request *request, void (*successor)(connection *link), refusal *why) {
    char accept[WEBSOCKET_ACCEPT_SIZE];
    const char *const *parts = request->parts;
    if (request->method != HTTP_GET || !http_is_1_1(request) ||
        !llhttp_get_upgrade(&request->parser) ||
        strcasecmp(parts[HTTP_PART_UPGRADE], "websocket") != 0 ||
        strcmp(parts[HTTP_PART_WEBSOCKET_VERSION], "13") != 0 ||
        !websocket_accept(parts[HTTP_PART_WEBSOCKET_KEY], accept)) {
        http_add_header(request, "Sec-WebSocket-Version", "13");
        return refuse(why, REFUSAL_INVALID, "this route takes only a WebSocket handshake");
    }
    http_add_header(request, "Upgrade", "websocket");
    http_add_header(request, "Connection", "Upgrade");
    http_add_header(request, "Sec-WebSocket-Accept", accept);
    http_send(request, HTTP_STATUS_SWITCHING_PROTOCOLS, NULL, 0);
    request->successor = successor;
    return true;
}

/* ---- Paths and queries ---- */

bool http_decode(const char *text, size_t length, bool in_query, char *out, size_t size) {
    size_t used = 0;
    for (size_t i = 0; i < length; i++) {
        int byte = in_query && text[i] == '+' ? ' ' : text[i];
        if (byte == '%') {
            if (length - i < 3 || !isxdigit((uint8_t)text[i + 1]) ||
                !isxdigit((uint8_t)text[i + 2]))
                return false;
            byte = (int)strtol((char[]){text[i + 1], text[i + 2], '\0'}, NULL, 16);
            i += 2;
        }
        if (byte == 0 || used + 1 == size)
            return false;
        out[used++] = (char)byte;
    }
    out[used] = '\0';
    return true;
}

bool http_parameter(const http_request *request, const char *name, char *out, size_t size,
                    refusal *why) {
    size_t named = strlen(name) + 1;
    out[0] = '\0';
    for (const char *at = request->query; *at; at += *at == '&') {
        size_t length = strcspn(at, "&");
        if (strncmp(at, name, named - 1) == 0 && at[named - 1] == '=')
            return http_decode(at + named, length - named, true, out, size) ||
                   refuse(why, REFUSAL_INVALID, "%s: is badly escaped, or longer than %zu bytes",
                          name, size - 1);
        at += length;
    }
    return true;
}

/* ---- Requests ----
 *
 * A request stays among the connection's unread bytes until it is whole, so its parts are kept as
 * spans of those, and it counts against the budget for unfinished messages. */

static int http_extend(const http_request *request, struct http_span *span, const char *at,
                       size_t length) {
    if (span->start == span->end)
        span->start = (size_t)(at - request->bytes);
    span->end = (size_t)(at - request->bytes) + length;
    return 0;
}

static bool http_span_is(const http_request *request, struct http_span span, const char *text) {
    return span.end - span.start == strlen(text) &&
           strncasecmp(request->bytes + span.start, text, strlen(text)) == 0;
}

static int http_on_url(llhttp_t *parser, const char *at, size_t length) {
    http_request *request = parser->data;
    return http_extend(request, &request->spans[HTTP_PART_PATH], at, length);
}

static int http_on_name(llhttp_t *parser, const char *at, size_t length) {
    http_request *request = parser->data;
    return http_extend(request, &request->name, at, length);
}

static int http_on_name_end(llhttp_t *parser) {
    http_request *request = parser->data;
    request->value = NULL;
    for (size_t part = HTTP_PART_HOST; part < HTTP_PART_COUNT && !request->head_done; part++)
        if (http_span_is(request, request->name, http_header_names[part]))
            request->value = &request->spans[part];
    for (size_t i = 0; i < COUNT_OF(http_proxy_headers); i++)
        request->proxied |= http_span_is(request, request->name, http_proxy_headers[i]);
    request->name = (struct http_span){0};
    request->repeats = request->value && request->value->end;
    return 0;
}

static int http_on_value(llhttp_t *parser, const char *at, size_t length) {
    http_request *request = parser->data;
    if (request->repeats) { /* here, since llhttp takes a reason only from a callback for data */
        llhttp_set_error_reason(parser, "a header is given twice");
        return HPE_USER;
    }
    return request->value ? http_extend(request, request->value, at, length) : 0;
}

/* llhttp drops the blanks before a header's value, but not those after it. */
static void http_trim(const http_request *request, struct http_span *span) {
    while (span->end > span->start && isblank((uint8_t)request->bytes[span->end - 1]))
        span->end--;
}

static int http_on_head_end(llhttp_t *parser) {
    http_request *request = parser->data;
    request->head_done = true;
    for (size_t part = HTTP_PART_HOST; part < HTTP_PART_COUNT; part++)
        http_trim(request, &request->spans[part]);
    if (parser->content_length <= MAX_STRANGER_MESSAGE_BYTES && http_is_1_1(request) &&
        http_span_is(request, request->spans[HTTP_PART_EXPECT], "100-continue"))
        http_send(request, HTTP_STATUS_CONTINUE, NULL, 0);
    return 0;
}

static int http_on_body(llhttp_t *parser, const char *at, size_t length) {
    camber_buffer *body = &((http_request *)parser->data)->body;
    camber_buffer_append(body, at, length);
    return body->failed ? -1 : 0;
}

static int http_on_end(llhttp_t *parser) {
    http_request *request = parser->data;
    request->method = llhttp_get_method(parser);
    request->keep_alive = llhttp_should_keep_alive(parser);
    return HPE_PAUSED;
}

static void http_await_request(http_request *request) {
    static const llhttp_settings_t callbacks = {.on_url = http_on_url,
                                                .on_header_field = http_on_name,
                                                .on_header_field_complete = http_on_name_end,
                                                .on_header_value = http_on_value,
                                                .on_headers_complete = http_on_head_end,
                                                .on_body = http_on_body,
                                                .on_message_complete = http_on_end};
    llhttp_init(&request->parser, HTTP_REQUEST, &callbacks);
    request->parser.data = request;
    memset(request->spans, 0, sizeof request->spans);
    request->parsed = 0;
    request->head_done = request->proxied = false;
    camber_buffer_free(&request->body);
}

/* Ends each part in place, over the delimiter that follows it. */
static void http_cut_parts(http_request *request, char *bytes) {
    for (size_t part = 0; part < HTTP_PART_COUNT; part++) {
        struct http_span span = request->spans[part];
        bytes[span.end] = '\0';
        request->parts[part] = bytes + span.start;
    }
    char *question = strchr(bytes + request->spans[HTTP_PART_PATH].start, '?');
    request->query = question ? question + 1 : "";
    if (question)
        *question = '\0';
}

/* A target such as http://host/path names the host itself, and overrules Host (RFC 9112, 3.2.2). */
static void http_cut_absolute_target(http_request *request, char *target) {
    if (strncasecmp(target, "http://", strlen("http://")) != 0 &&
        strncasecmp(target, "https://", strlen("https://")) != 0)
        return;
    const char *authority = strchr(target, '/') + 2;
    size_t length = strcspn(authority, "/");
    request->parts[HTTP_PART_PATH] = authority[length] ? authority + length : "/";
    memmove(target, authority, length); /* over the scheme, which leaves room to end it */
    target[length] = '\0';
    request->parts[HTTP_PART_HOST] = target;
}

/* The characters of a name or an address, and of a port (RFC 3986, 3.2). */
static bool http_check_host(const char *host, refusal *why) {
    const char *at = host;
    while (isalnum((uint8_t)*at) || (*at && strchr("-._~%!$&'()*+,;=:[]", *at)))
        at++;
    return !*at ||
           refuse(why, REFUSAL_FRAMING, "malformed HTTP: \"%.100s\" is no host and port", host);
}

/* Settles which host a request is for. */
static bool http_find_host(http_request *request, char *bytes, refusal *why) {
    if (http_is_1_1(request) && !request->parts[HTTP_PART_HOST][0])
        return refuse(why, REFUSAL_FRAMING, "malformed HTTP: a request needs a Host header");
    if (!http_check_host(request->parts[HTTP_PART_HOST], why))
        return false;
    http_cut_absolute_target(request, bytes + request->spans[HTTP_PART_PATH].start);
    return http_check_host(request->parts[HTTP_PART_HOST], why);
}

static void http_release(connection *link) {
    http_request *request = link->state;
    camber_buffer_free(&request->body);
    camber_buffer_free(&request->headers);
    free(request);
}

static void http_hand_over(connection *link) {
    void (*successor)(connection *) = ((http_request *)link->state)->successor;
    link->proxied |= ((http_request *)link->state)->proxied;
    if (connection_upgrade(link)) {
        http_release(link);
        successor(link);
    } else {
        connection_close(link);
    }
}

/* Parses on, and returns false if the request is malformed or too large. */
static bool http_parse(http_request *request, size_t size, bool *whole, refusal *why) {
    llhttp_t *parser = &request->parser;
    size_t bound = request->head_done ? MAX_STRANGER_MESSAGE_BYTES : MAX_HTTP_HEAD_BYTES;
    size_t end = size < bound ? size : bound;
    llhttp_errno_t outcome =
        llhttp_execute(parser, request->bytes + request->parsed, end - request->parsed);
    *whole = outcome == HPE_PAUSED;
    request->parsed = *whole ? (size_t)(llhttp_get_error_pos(parser) - request->bytes) : end;
    if (*whole)
        return true;
    if (request->body.failed)
        return error_no_memory(&why->error);
    if (outcome != HPE_OK)
        return refuse(why, REFUSAL_FRAMING, "malformed HTTP: %s", llhttp_get_error_reason(parser));
    if (!request->head_done)
        return end < bound ||
               refuse(why, REFUSAL_LIMIT, "a request's head may have %zu bytes", bound);
    return (end < MAX_STRANGER_MESSAGE_BYTES &&
            parser->content_length <= MAX_STRANGER_MESSAGE_BYTES - end) ||
           refuse(why, REFUSAL_LIMIT, "a request may have %d bytes", MAX_STRANGER_MESSAGE_BYTES);
}

static bool http_receive(connection *link) {
    http_request *request = link->state;
    refusal why = {0};
    size_t size;
    bool whole;
    char *bytes = (char *)connection_unread(link, &size);
    request->bytes = bytes;
    if (!http_parse(request, size, &whole, &why))
        connection_dismiss(link, &why);
    if (!whole)
        return request->parsed < size;
    http_cut_parts(request, bytes);
    connection_take(link, request->parsed);
    if (http_find_host(request, bytes, &why))
        request->handle(request);
    else
        http_refuse(request, &why);
    if (request->successor)
        http_hand_over(link);
    else
        http_await_request(request);
    return true;
}

/* A connection that is idle between requests is owed no words. */
static void http_dismiss(connection *link, const refusal *why) {
    http_request *request = link->state;
    size_t unread;
    connection_unread(link, &unread);
    if (why && unread && !link->pinned) {
        request->method = HTTP_GET;
        http_make_last(request);
        http_refuse(request, why);
    }
}

void http_adopt(connection *link, void (*handle)(http_request *request)) {
    static const connection_protocol protocol = {http_receive, http_dismiss, http_release};
    http_request *request = calloc(1, sizeof *request);
    if (!connection_adopt(link, &protocol, request))
        return;
    request->link = link;
    request->handle = handle;
    http_await_request(request);
}
