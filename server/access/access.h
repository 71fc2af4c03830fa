/* Who may do what. With a secret, tokens decide. Without one, whoever reaches the port may do
 * anything, except a web page, which a user may have opened without meaning to trust it. */
#ifndef SERVER_ACCESS_ACCESS_H
#define SERVER_ACCESS_ACCESS_H

#include "server/access/token.h"
#include "server/report/refusal.h"
#include "server/settings.h"

/* What the bearer of `token` may do. It is "" if none was given. */
bool access_claims(const settings *chosen, const char *token, token_claims *claims, refusal *why);

/* The same for a driver who resumes. A race may outlast the token that it was joined with, and the
 * grace period is too short to fetch another, so this one may have expired. */
bool access_claims_to_resume(const settings *chosen, const char *token, token_claims *claims,
                             refusal *why);

bool access_check_room(const token_claims *claims, const char *room, refusal *why);
bool access_check_create(const token_claims *claims, refusal *why);

/* Whether its `match` is for this queue, which may be "". */
bool access_names_queue(const token_claims *claims, const char *queue);

/* For a request that concerns every room. */
bool access_check_server(const token_claims *claims, const char *request, refusal *why);

/* Whether --allow-origin names it. */
bool access_origin_allowed(const settings *chosen, const char *origin);

/* Judges whatever has come through a proxy, which may bring the world to a port on loopback. */
bool access_check_proxy(const settings *chosen, refusal *why);

/* Judges a request by its Host and Origin headers, each "" if absent. */
bool access_check_page(const settings *chosen, const char *host, const char *origin, refusal *why);

#endif
