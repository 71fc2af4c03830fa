/* An HTTP response that takes a worker to make, because it reads the disk or builds a mesh. */
#ifndef SERVER_ROUTE_FETCH_H
#define SERVER_ROUTE_FETCH_H

#include "server/net/http.h"
#include "server/service.h"

enum { FETCH_TRIAL_MS = 200 }; /* of a worker's processor time */

/* The first member of a struct that holds what `produce` needs. */
typedef struct fetch {
    /* On a worker: fills `body`, or `why` and returns false. */
    bool (*produce)(struct fetch *self, service *host);
    const char *type; /* of `body`; NULL if that is a value, to be sent as JSON */
    /* Optional. Work that outlasts FETCH_TRIAL_MS starts again here, out of the way of the rest. */
    job_lane *slow_lane;
    camber_buffer body;
    refusal why;

    /* Private. */
    job job;
    task chore;
    http_request *request;
    _Atomic bool abandoned;
    double trial_end_ms;
    bool produced, outlasted, slow;
} fetch;

/* Copies the `size` bytes of the struct, and answers the request in time. False: no memory. */
bool fetch_begin(http_request *request, job_lane *lane, const fetch *plan, size_t size,
                 refusal *why);

/* For `produce` to ask often, of its fetch. Once this is false, what it gives is dropped. */
bool fetch_is_wanted(void *context);

#endif
