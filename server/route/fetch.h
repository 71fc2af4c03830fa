/* An answer that takes a worker to make, because it reads the disk or builds a mesh. A fetch
 * belongs to the front thread. */
#ifndef SERVER_ROUTE_FETCH_H
#define SERVER_ROUTE_FETCH_H

#include "server/net/http.h"
#include "server/service.h"

enum { FETCH_TRIAL_MS = 200 }; /* of a worker's processor time */

typedef struct fetch fetch;

/* Whom a fetch is for. */
typedef struct fetch_asker {
    /* `patient` says that the answer is long in coming. */
    bool (*has_left)(const fetch *self, bool patient);
    /* Called once. It passes on `body` if that was `produced`, or else `why`, and calls fetch_free.
     */
    void (*answer)(fetch *self, bool produced);
} fetch_asker;

/* The first member of a struct that holds what `produce` needs. */
struct fetch {
    /* On a worker: fills `body`, or `why` and returns false. */
    bool (*produce)(fetch *self, service *host);
    const char *type; /* of `body`; NULL if that is a value, to be sent as JSON */
    /* Optional. Work that outlasts FETCH_TRIAL_MS starts again here, out of the way of the rest. */
    job_lane *slow_lane;
    /* Optional. The first hears that `produce` has succeeded, and says whether `body` lacks what
     * the asker would wait `wait_seconds` for. Then `produce` runs again whenever the second says
     * so. */
    bool (*lacks_news)(fetch *self, service *host);
    bool (*may_have_news)(const fetch *self, service *host);
    double wait_seconds;
    camber_buffer body;
    refusal why;

    /* Private. */
    job job;
    task chore;
    list parking; /* among the service's waiting fetches, while it waits */
    service *host;
    const fetch_asker *asker;
    http_request *request;
    _Atomic bool abandoned;
    double trial_end_ms;
    uint64_t wait_end_ms;
    bool produced, outlasted, slow;
};

/* Copies the `size` bytes of the struct, and answers the request in time. False: no memory. */
bool fetch_begin(http_request *request, job_lane *lane, const fetch *plan, size_t size,
                 refusal *why);

/* The same for any asker. It takes `self`, which comes from malloc. */
void fetch_submit(fetch *self, service *host, job_lane *lane, const fetch_asker *asker);
void fetch_free(fetch *self); /* on any thread */

/* Answers those that wait for news with what they have. */
void fetch_end_waits(service *host);

/* For `produce` to ask often, of its fetch. Once this is false, what it gives is dropped. */
bool fetch_is_wanted(void *context);

#endif
