/* A driver that sees only snapshots, for the streams that bring no world for camber_bot_drive. */
#ifndef TOOLS_CLI_BOT_DRIVER_H
#define TOOLS_CLI_BOT_DRIVER_H

#include "tools/client/camber_client.h"

/* Start from {0}. All of it is private. */
typedef struct bot_driver {
    bool planned;
    double plan_tick;
    double size;        /* of its car, as a multiple of a 4 m one */
    bool single_track;  /* whose steer is an angle, and whose pedals can spin it */
    double lane;        /* how far right of the road's middle it wants to be */
    double speed;       /* how fast it dares go */
    double steer;       /* its last */
    double stuck_since; /* the tick at which it last moved */
    double reverse_until;
} bot_driver;

/* The input for `tick`, which is some way after the view's. */
camber_input bot_driver_drive(bot_driver *driver, const camber_client_view *view,
                              const camber_scene *scene, double tick);

#endif
