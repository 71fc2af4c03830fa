#include "server/access/access.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <strings.h>
#include <time.h>

enum { ACCESS_HOST_SIZE = 256 };

static bool access_claims_at(const settings *chosen, const char *token, double now,
                             token_claims *claims, refusal *why) {
    if (!chosen->secret.size) {
        *claims = (token_claims){.room = TOKEN_ANY_ROOM,
                                 .role = ROLE_DIRECTOR,
                                 .may_create = true,
                                 .may_read_runs = true};
        return true;
    }
    if (!token[0])
        return refuse(why, REFUSAL_UNAUTHORIZED, "this server needs a token");
    return token_verify(&chosen->secret, chosen->audience, token, now, claims, &why->error) ||
           refuse_as(why, REFUSAL_UNAUTHORIZED);
}

bool access_claims(const settings *chosen, const char *token, token_claims *claims, refusal *why) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return access_claims_at(chosen, token, (double)now.tv_sec + (double)now.tv_nsec / 1e9, claims,
                            why);
}

bool access_claims_to_resume(const settings *chosen, const char *token, token_claims *claims,
                             refusal *why) {
    return access_claims_at(chosen, token, TOKEN_ANY_TIME, claims, why);
}

bool access_check_room(const token_claims *claims, const char *room, refusal *why) {
    return strcmp(claims->room, TOKEN_ANY_ROOM) == 0 || strcmp(claims->room, room) == 0 ||
           refuse(why, REFUSAL_FORBIDDEN, "the token is for room \"%s\", not \"%s\"", claims->room,
                  room);
}

bool access_check_create(const token_claims *claims, refusal *why) {
    return claims->may_create ||
           refuse(why, REFUSAL_FORBIDDEN, "making a room needs a token with \"create\": true");
}

bool access_names_queue(const token_claims *claims, const char *queue) {
    return queue[0] && (!strcmp(claims->queue, queue) || !strcmp(claims->queue, TOKEN_ANY_ROOM));
}

bool access_check_server(const token_claims *claims, const char *request, refusal *why) {
    return (claims->role == ROLE_DIRECTOR && strcmp(claims->room, TOKEN_ANY_ROOM) == 0) ||
           refuse(why, REFUSAL_FORBIDDEN, "%s: needs a director's token for room \"*\"", request);
}

/* An origin that was copied from an address bar ends in a slash. */
static bool access_listed(const settings_names *names, const char *name) {
    size_t length = strlen(name);
    for (size_t i = 0; i < names->count; i++) {
        const char *item = names->items[i];
        if (strcmp(item, "*") == 0 || (strncasecmp(item, name, length) == 0 &&
                                       (!item[length] || strcmp(item + length, "/") == 0)))
            return true;
    }
    return false;
}

bool access_origin_allowed(const settings *chosen, const char *origin) {
    return origin[0] && access_listed(&chosen->origins, origin);
}

/* Any other name could be a hostile site's, which has pointed it at this machine. */
static bool access_host_allowed(const settings *chosen, const char *host) {
    char name[ACCESS_HOST_SIZE];
    struct in6_addr address;
    bool bracketed = host[0] == '[';
    snprintf(name, sizeof name, "%.*s", (int)strcspn(host + bracketed, bracketed ? "]" : ":"),
             host + bracketed);
    return !host[0] || strcasecmp(name, "localhost") == 0 ||
           inet_pton(bracketed ? AF_INET6 : AF_INET, name, &address) == 1 ||
           access_listed(&chosen->hosts, name);
}

bool access_check_proxy(const settings *chosen, refusal *why) {
    return chosen->secret.size || chosen->open ||
           refuse(why, REFUSAL_FORBIDDEN,
                  "this came through a proxy, so the server needs --secret-file, or --open to let "
                  "anyone in");
}

bool access_check_page(const settings *chosen, const char *host, const char *origin, refusal *why) {
    if (chosen->secret.size)
        return true;
    if (!access_host_allowed(chosen, host))
        return refuse(why, REFUSAL_FORBIDDEN,
                      "Host \"%.100s\" is refused without a secret; admit it with --allow-host",
                      host);
    const char *scheme_end = strstr(origin, "://");
    bool own_page = scheme_end && strcasecmp(scheme_end + 3, host) == 0;
    return !origin[0] || own_page || access_origin_allowed(chosen, origin) ||
           refuse(why, REFUSAL_FORBIDDEN,
                  "Origin \"%.100s\" is refused without a secret; admit it with --allow-origin",
                  origin);
}
