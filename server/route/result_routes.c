#include "server/route/result_routes.h"

#include "server/results/question.h"
#include "server/route/query.h"

static bool result_routes_ask(http_request *request, const question_kind *kind, refusal *why) {
    service *host = service_of(request->link);
    camber_buffer given = {0};
    token_claims claims;
    question plan;
    if (!route_claims(request, &claims, why))
        return false;
    question_reader asker = question_reader_of(&claims);
    bool begun = query_gather(request, kind->keys, &given, why) &&
                 question_read(&plan, kind, &asker, camber_value_in(&given), host, why) &&
                 fetch_begin(request, question_lane(&plan, host), &plan.fetch, sizeof plan, why);
    camber_buffer_free(&given);
    return begun;
}

static bool result_routes_feed(http_request *request, const char *name, refusal *why) {
    (void)name;
    return result_routes_ask(request, &question_feed, why);
}

static bool result_routes_runs(http_request *request, const char *name, refusal *why) {
    (void)name;
    return result_routes_ask(request, &question_runs, why);
}

static bool result_routes_leaderboard(http_request *request, const char *name, refusal *why) {
    (void)name;
    return result_routes_ask(request, &question_leaderboard, why);
}

static bool result_routes_ghost(http_request *request, const char *name, refusal *why) {
    (void)name;
    return result_routes_ask(request, &question_ghost, why);
}

const route result_routes[] = {{HTTP_GET, "/results", result_routes_feed},
                               {HTTP_GET, "/runs", result_routes_runs},
                               {HTTP_GET, "/leaderboard", result_routes_leaderboard},
                               {HTTP_GET, "/ghost", result_routes_ghost},
                               {0}};
