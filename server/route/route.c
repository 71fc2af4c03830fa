#include "server/route/route.h"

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
