/* A failure of a game's script, for a client that would not hear of it as an event. */
#ifndef SERVER_REPORT_SCRIPT_FAILURE_H
#define SERVER_REPORT_SCRIPT_FAILURE_H

#include "core/camber.h"

enum { SCRIPT_FAILURE_MESSAGE_BYTES = 400 };

/* The first of some failures, and how many they are. Start from {0}. */
typedef struct script_failure {
    uint64_t count, tick;
    uint32_t line, column;
    char message[SCRIPT_FAILURE_MESSAGE_BYTES];
} script_failure;

/* A listener's `hear`. It takes any event. */
void script_failure_hear(void *failure, const camber_event *event);

/* Writes `tick`, `message`, `line`, `column` and `count` into an open map. */
void script_failure_write(const script_failure *self, camber_buffer *out);

#endif
