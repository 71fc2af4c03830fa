#include "server/route/router.h"

#include "server/message/dispatch.h"
#include "server/route/order_routes.h"
#include "server/route/result_routes.h"
#include "server/route/room_routes.h"
#include "server/route/run_routes.h"
#include "server/route/viewer.h"

#include <stdlib.h>

static bool router_websocket(http_request *request, const char *name, refusal *why) {
    (void)name;
    return http_upgrade(request, dispatch_adopt, why);
}

static bool router_health(http_request *request, const char *name, refusal *why) {
    (void)name;
    if (!service_check_health(service_of(request->link), why))
        return false;
    http_respond(request, HTTP_STATUS_OK, "text/plain", "ok\n", strlen("ok\n"));
    return true;
}

/* A proxy of HTTP can keep a route in. One of TCP passes on whatever it is sent. */
static bool router_metrics(http_request *request, const char *name, refusal *why) {
    (void)name;
    if (request->link->proxied)
        return refuse(why, REFUSAL_FORBIDDEN, "/metrics is not served through a proxy of TCP");
    camber_buffer text = {0};
    service_write_metrics(service_of(request->link), &text);
    bool written = !text.failed;
    if (written)
        http_respond(request, HTTP_STATUS_OK, "text/plain; version=0.0.4; charset=utf-8", text.data,
                     text.size);
    camber_buffer_free(&text);
    return written || error_no_memory(&why->error);
}

static bool router_catalogue(http_request *request, const char *name, refusal *why) {
    (void)name;
    char asked[12];
    if (!http_parameter(request, "rules", asked, sizeof asked, why))
        return false;
    char *end;
    long rules = asked[0] ? strtol(asked, &end, 10) : CAMBER_RULES;
    if (rules < 1 || rules > CAMBER_RULES || (asked[0] && *end))
        return refuse(why, REFUSAL_INVALID,
                      "rules: must be a whole number from 1 to %d, got \"%s\"", CAMBER_RULES,
                      asked);
    camber_buffer body = {0};
    camber_catalogue_under((uint32_t)rules, &body);
    return route_answer(request, HTTP_STATUS_OK, &body);
}

static const route router_routes[] = {{HTTP_GET, "/ws", router_websocket},
                                      {HTTP_GET, "/healthz", router_health},
                                      {HTTP_GET, "/metrics", router_metrics},
                                      {HTTP_GET, "/catalogue", router_catalogue},
                                      {0}};

static const route *const router_tables[] = {router_routes, room_routes,   order_routes,
                                             run_routes,    result_routes, viewer_routes};

/* For a path that is known, but not with the request's method. */
static bool router_offer_methods(http_request *request, const char *methods, refusal *why) {
    http_add_header(request, "Allow", methods);
    if (request->method != HTTP_OPTIONS)
        return refuse(why, REFUSAL_BAD_METHOD, "this route takes %s", methods);
    http_add_header(request, "Access-Control-Allow-Methods", methods);
    http_add_header(request, "Access-Control-Allow-Headers", "Authorization, Content-Type");
    http_add_header(request, "Access-Control-Max-Age", "600");
    http_respond(request, HTTP_STATUS_NO_CONTENT, NULL, NULL, 0);
    return true;
}

static bool router_route(http_request *request, refusal *why) {
    const char *path = request->parts[HTTP_PART_PATH];
    llhttp_method_t method = request->method == HTTP_HEAD ? HTTP_GET : request->method;
    char name[RUN_NAME_SIZE], methods[64] = "", *end = methods;
    for (size_t i = 0; i < COUNT_OF(router_tables); i++)
        for (const route *row = router_tables[i]; row->path; row++) {
            if (!route_matches(row, path, name))
                continue;
            if (row->method == method)
                return row->handle(request, name, why);
            end = text_append(end, end == methods ? "" : ", ");
            end = text_append(end, row->method == HTTP_GET ? "GET, HEAD"
                                                           : llhttp_method_name(row->method));
        }
    if (!methods[0])
        return refuse(why, REFUSAL_NOT_FOUND, "there is no route \"%.100s\"", path);
    return router_offer_methods(request, methods, why);
}

static void router_handle(http_request *request) {
    const service *host = service_of(request->link);
    const char *origin = request->parts[HTTP_PART_ORIGIN];
    refusal why = {0};
    /* A full server still answers those who watch over it, but keeps no socket for them. */
    if (!service_check_connection(request->link, &(refusal){0}))
        http_make_last(request);
    if (access_origin_allowed(&host->settings, origin))
        http_add_header(request, "Access-Control-Allow-Origin", origin);
    bool proxied = request->proxied || request->link->proxied;
    if ((proxied && !access_check_proxy(&host->settings, &why)) ||
        !access_check_page(&host->settings, request->parts[HTTP_PART_HOST], origin, &why) ||
        !router_route(request, &why))
        http_refuse(request, &why);
}

void router_adopt(connection *link) {
    http_adopt(link, router_handle);
}
