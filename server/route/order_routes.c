#include "server/route/order_routes.h"

#include "server/message/stray_keys.h"
#include "server/order/office.h"
#include "server/order/orders.h"

static void order_routes_answer(void *asker, const char *type, camber_value body,
                                const refusal *why) {
    (void)type;
    connection *link = asker;
    connection_resume(link);
    if (why)
        http_refuse(link->state, why);
    else
        http_respond_json(link->state, HTTP_STATUS_OK, body);
}

/* ---- Rooms ---- */

static bool order_routes_order(http_request *request, const char *type, const char *name,
                               refusal *why) {
    token_claims claims;
    camber_buffer body = {0};
    bool sent =
        route_claims(request, &claims, why) && route_read_body(request, &body, why) &&
        stray_keys_refuse(type, camber_value_in(&body), why) &&
        order_send(service_of(request->link), orders_find(type), &claims, name,
                   camber_value_in(&body), (order_return){order_routes_answer, request->link}, why);
    if (sent)
        connection_pin(request->link);
    camber_buffer_free(&body);
    return sent;
}

/* Its path ends with the order's type. */
static bool order_routes_named(http_request *request, const char *name, refusal *why) {
    return order_routes_order(request, strrchr(request->parts[HTTP_PART_PATH], '/') + 1, name, why);
}

static bool order_routes_configure(http_request *request, const char *name, refusal *why) {
    return order_routes_order(request, "configure", name, why);
}

static bool order_routes_close(http_request *request, const char *name, refusal *why) {
    return order_routes_order(request, "close", name, why);
}

/* ---- The server ---- */

static bool order_routes_visit(http_request *request, const char *type, const camber_buffer *asked,
                               refusal *why) {
    token_claims claims;
    office_visit visit = {service_of(request->link),
                          &claims,
                          camber_value_in(asked),
                          {order_routes_answer, request->link}};
    connection_pin(request->link);
    bool served = route_claims(request, &claims, why) &&
                  (!asked->failed || error_no_memory(&why->error)) &&
                  office_serve(office_find(type), &visit, why);
    if (!served)
        connection_resume(request->link);
    return served;
}

static bool order_routes_queue(http_request *request, const char *name, refusal *why) {
    const char *type = !name[0]                      ? "queues"
                       : request->method == HTTP_PUT ? "queue.set"
                                                     : "queue.remove";
    camber_buffer body = {0}, asked = {0};
    bool read = route_read_body(request, &body, why);
    size_t map = camber_open_map(&asked, NULL);
    camber_put_text(&asked, "match", name);
    camber_put(&asked, "create", camber_value_in(&body));
    camber_close(&asked, map);
    bool served = read && order_routes_visit(request, type, &asked, why);
    camber_buffer_free(&body);
    camber_buffer_free(&asked);
    return served;
}

static bool order_routes_bar(http_request *request, const char *name, refusal *why) {
    camber_buffer body = {0}, asked = {0};
    bool read = route_read_body(request, &body, why) &&
                stray_keys_refuse("bar", camber_value_in(&body), why);
    size_t map = camber_open_map(&asked, NULL);
    camber_put_text(&asked, "account", name);
    if (request->method == HTTP_DELETE)
        camber_put_number(&asked, "seconds", 0);
    else
        camber_put(&asked, "seconds", camber_get(camber_value_in(&body), "seconds"));
    camber_close(&asked, map);
    bool served = read && order_routes_visit(request, name[0] ? "bar" : "bars", &asked, why);
    camber_buffer_free(&body);
    camber_buffer_free(&asked);
    return served;
}

const route order_routes[] = {{HTTP_PATCH, "/rooms/*", order_routes_configure},
                              {HTTP_DELETE, "/rooms/*", order_routes_close},
                              {HTTP_GET, "/rooms/*/roster", order_routes_named},
                              {HTTP_POST, "/rooms/*/start", order_routes_named},
                              {HTTP_POST, "/rooms/*/next", order_routes_named},
                              {HTTP_POST, "/rooms/*/command", order_routes_named},
                              {HTTP_POST, "/rooms/*/say", order_routes_named},
                              {HTTP_POST, "/rooms/*/kick", order_routes_named},
                              {HTTP_GET, "/queues", order_routes_queue},
                              {HTTP_PUT, "/queues/*", order_routes_queue},
                              {HTTP_DELETE, "/queues/*", order_routes_queue},
                              {HTTP_GET, "/bars", order_routes_bar},
                              {HTTP_PUT, "/bars/*", order_routes_bar},
                              {HTTP_DELETE, "/bars/*", order_routes_bar},
                              {0}};
