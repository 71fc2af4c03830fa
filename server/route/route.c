#include "server/route/route.h"

#include "proto/text/json.h"
#include "server/message/request.h"
#include "server/route/query.h"

#include <strings.h>

const char *route_token(const http_request *request) {
    static const char scheme[] = "Bearer ";
    const char *header = request->parts[HTTP_PART_AUTHORIZATION];
    const char *token =
        strncasecmp(header, scheme, strlen(scheme)) == 0 ? header + strlen(scheme) : "";
    return token + strspn(token, " ");
}

bool route_claims(const http_request *request, token_claims *claims, refusal *why) {
    return access_claims(&service_of(request->link)->settings, route_token(request), claims, why);
}

bool route_read_body(const http_request *request, camber_buffer *map, refusal *why) {
    camber_buffer body = {0};
    bool read = query_check_keys(request, (const char *const[]){NULL}, why) &&
                (!request->body.size ||
                 (json_read(request->body.data, request->body.size, &body, &why->error) &&
                  request_check_kind("the body", camber_value_in(&body), CAMBER_MAP, why)));
    if (read)
        request_copy(camber_value_in(&body), NULL, map);
    camber_buffer_free(&body);
    return read && (!map->failed || error_no_memory(&why->error));
}

bool route_answer(http_request *request, int status, camber_buffer *body) {
    http_respond_json(request, status, camber_value_in(body));
    camber_buffer_free(body);
    return true;
}

bool route_matches(const route *row, const char *path, char name[RUN_NAME_SIZE]) {
    size_t before = strcspn(row->path, "*");
    name[0] = '\0';
    if (!row->path[before])
        return strcmp(row->path, path) == 0;
    if (strncmp(row->path, path, before) != 0)
        return false;
    size_t length = strcspn(path + before, "/");
    return length && strcmp(row->path + before + 1, path + before + length) == 0 &&
           http_decode(path + before, length, false, name, RUN_NAME_SIZE);
}
