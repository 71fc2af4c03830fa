/* What is known of the way to a client. */
#ifndef SERVER_NET_REACH_H
#define SERVER_NET_REACH_H

#include <stdbool.h>

typedef struct client_reach {
    double round_trip_ms; /* 0 if it is not known */
    bool echoes;      /* the client answers pings, so the round trip is its own through any proxy */
    bool unreachable; /* it has sent nothing for a while, and takes or answers nothing */
} client_reach;

#endif
