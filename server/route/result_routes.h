/* GET /results, /runs, /leaderboard and /ghost: the questions of server/results/question.h. */
#ifndef SERVER_ROUTE_RESULT_ROUTES_H
#define SERVER_ROUTE_RESULT_ROUTES_H

#include "server/route/route.h"

extern const route result_routes[];

#endif
