/* Reading one key of a question. It comes from a query, where all is text, or from a message. A key
 * that is left out leaves its result alone. */
#ifndef SERVER_RESULTS_QUESTION_KEYS_H
#define SERVER_RESULTS_QUESTION_KEYS_H

#include "core/camber.h"
#include "server/report/refusal.h"

bool question_keys_text(camber_value given, const char *key, char *text, size_t size, refusal *why);

bool question_keys_whole(camber_value given, const char *key, uint64_t least, uint64_t most,
                         uint64_t *number, refusal *why);
bool question_keys_seconds(camber_value given, const char *key, double most, double *seconds,
                           refusal *why);

/* As timestamp_parse reads it. */
bool question_keys_time(camber_value given, const char *key, double *seconds, refusal *why);

#endif
