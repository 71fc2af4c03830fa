#define _DEFAULT_SOURCE /* for timegm */
#include "replays/store/timestamp.h"

#include "core/data/error.h"
#include "core/math/real.h"
#include "replays/prune/retention.h"

#include <stdlib.h>
#include <time.h>

/* What may follow a date and time: a fraction of a second, and a zone. */
static bool timestamp_read_zone(const char *rest, double *time) {
    char *end;
    if (*rest == '.') {
        *time += strtod(rest, &end);
        rest = end;
    }
    struct tm zone = {0};
    if (*rest && (!(end = strptime(rest, "%z", &zone)) || *end))
        return false;
    *time -= (double)zone.tm_gmtoff;
    return true;
}

static bool timestamp_read(const char *text, double *seconds) {
    static const char *const forms[] = {"%Y-%m-%dT%T", "%Y-%m-%d %T", "%Y-%m-%dT%R", "%Y-%m-%d %R",
                                        "%Y-%m-%d",    "%T",          "%R"};
    time_t now = time(NULL), midnight = now - now % 86400;
    retention age;
    if (retention_parse(text, &age, NULL) && !age.max_bytes) {
        *seconds = (double)now - age.max_seconds;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct tm parts;
        const char *rest = strptime(text, forms[i], gmtime_r(&midnight, &parts));
        *seconds = (double)timegm(&parts);
        if (rest && timestamp_read_zone(rest, seconds))
            return true;
    }
    char *end;
    *seconds = strtod(text, &end);
    return end != text && !*end && *seconds >= 0 && *seconds < 1e11;
}

bool timestamp_parse(const char *text, double *seconds, camber_error *error) {
    if (!timestamp_read(text, seconds))
        return error_set(error, CAMBER_INVALID,
                         "must be a time such as 2026-03-14T09:26, 09:26 (today, in UTC), 2h (ago) "
                         "or seconds since 1970, got \"%s\"",
                         text);
    *seconds = real_max(*seconds, 1);
    return true;
}
