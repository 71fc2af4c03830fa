/* Requests about the whole server: its queues and its bars. One handler serves the wire and HTTP.
 */
#ifndef SERVER_ORDER_OFFICE_H
#define SERVER_ORDER_OFFICE_H

#include "server/order/order.h"

typedef struct office_visit {
    service *host;
    const token_claims *claims;
    camber_value request;
    order_return back;
} office_visit;

typedef struct office_kind {
    const char *type;
    bool anywhere; /* any thread may run it, and not just the front's */
    /* Returns false, or else sees that `back` is called: at once, if it is `anywhere`. */
    bool (*serve)(const office_visit *visit, refusal *why);
} office_kind;

extern const office_kind office_kinds[]; /* ended by one with no type */

/* NULL if there is no such request. */
const office_kind *office_find(const char *type);

/* Checks the visitor's rights, and serves it. */
bool office_serve(const office_kind *kind, const office_visit *visit, refusal *why);

#endif
