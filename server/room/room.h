/* A room: one world at a time, its seats, its clients and its recording.
 *
 * A room is made on the front thread, and from then on belongs to its loop's. Where its frames come
 * from, and when its clients hear of them, is up to its clock. */
#ifndef SERVER_ROOM_ROOM_H
#define SERVER_ROOM_ROOM_H

#include "proto/stream/button_latch.h"
#include "server/access/ban_list.h"
#include "server/load/class_list.h"
#include "server/message/client.h"
#include "server/room/command_queue.h"
#include "server/room/mark_quota.h"
#include "server/room/mark_replies.h"
#include "server/room/script_console.h"
#include "server/room/script_errors.h"
#include "server/room/send/own_table.h"
#include "server/room/send/send_quota.h"
#include "server/room/send/world_cache.h"
#include "server/room/step_meter.h"
#include "server/room/terms.h"
#include "server/thread/meter.h"

#define ROOM_MAIN "main"

/* What a car does while nobody drives it. Its buttons stay, lest a return be a second press. */
#define ROOM_BRAKING ((camber_input){.brake = 255})

typedef struct room room;

typedef struct room_clock {
    const char *name;
    size_t size, size_per_seat; /* of its own struct, which begins with the room */
    metric rooms_metric;
    size_t max_message, backlog_bytes; /* for each client */
    bool metered;                      /* --max-rate holds, and newcomers are let in by turns */
    bool opens_full;                   /* every seat is taken at tick 0, and not just the bots' */
    const client_request *requests;    /* that only this kind of room takes */

    void (*open)(room *self);
    void (*close)(room *self);
    /* Someone has come or gone. `newcomer`, unless NULL, is to be welcomed. */
    void (*changed)(room *self, client *newcomer);
    bool (*input)(client *driver, compact_input input, uint32_t ticks, refusal *why);

    /* The rest are optional. */
    /* Has the last word on a newcomer, whose role it may change. */
    bool (*admit)(client *guest, refusal *why);
    /* Writes more keys into a welcome. */
    void (*greet)(const room *self, camber_buffer *out);
    void (*chore)(room *self);
    /* Has `frame` bring in the cars of those who have come since the last step, and take out those
     * of who have gone, as the next step will. Returns false for want of memory. */
    bool (*frame_seats)(const room *self, camber_frame *frame);
    /* Whether the client's requests must wait, until the clock calls peer_resume. */
    bool (*makes_wait)(const client *sender);
    /* Hears a driver's `ping`, before it is answered. */
    bool (*pinged)(client *driver, camber_value message, refusal *why);
    /* The fraction of the present tick that has gone by. */
    double (*phase)(const room *self);
} room_clock;

typedef struct room_plan {
    field_text name, scene_name;
    const room_clock *clock;
    uint64_t seed;
    uint32_t seats;
    room_terms terms; /* of which other clocks than realtime heed only `bots` */
    class_list bot_classes;
    uint32_t rules; /* of each fresh run, whatever a restored one had; 0 for the scene's */
    bool record, permanent, listed;
    field_text queue;          /* that it is made for, or "" */
    char maker[RUN_NAME_SIZE]; /* the account that made it or its queue, or "" */
    double stall_seconds;
    double hold_seconds;                /* for which it waits, empty, for its first driver */
    struct read_ahead *read_ahead;      /* of a playback room */
    char parent[RUN_ID_SIZE];           /* the run that its first world was taken from, or "" */
    camber_value first_vars, bot_names; /* which room_create copies */
    run_tag tag;                        /* of its next match */
} room_plan;

typedef enum seat_holder {
    SEAT_FREE,
    SEAT_BOT,
    SEAT_DRIVER,
    SEAT_RECORDED, /* by someone in the run that a playback room plays */
    SEAT_AWAY      /* its driver's connection was lost, and it is kept for them */
} seat_holder;

/* What a seat remembers, until the run ends, of those who have given it up. */
typedef struct seat_past {
    bool finished;               /* one of them drove its car across the line */
    bool left_by_person;         /* and nobody has had it since */
    char account[RUN_NAME_SIZE]; /* of that finisher, or else of the last person */
} seat_past;

typedef struct seat {
    seat_holder holder;
    client *driver;
    client_identity who;
    uint32_t number;       /* of a bot among the bots, or that its driver first had as a client */
    camber_buffer profile; /* that its driver came with: see profile.h */
    meter chatter, renames;
    seat_past past;
    bool maker, ready;
    bool ready_next;          /* for the run after this one */
    bool vacated;             /* the car in the world is still that of someone who has left */
    bool awaits_car;          /* its holder has just come, or the run has just begun */
    field_text class_name;    /* that its holder has chosen, or "" */
    bool changes_class;       /* the world has yet to hear of it */
    camber_buffer first_vars; /* that its driver came with */
    bool awaits_vars;
    char resume[CLIENT_RESUME_DIGITS + 1];
    char last_resume[CLIENT_RESUME_DIGITS +
                     1];           /* good until its driver is seen to have the new one */
    button_latch buttons;          /* which the clock feeds, and each step takes from */
    button_tally buttons_received; /* from its driver, in every run, and across resumes */
    /* Bits that meant other buttons in the last run. They are passed over until the driver is known
     * to have the new welcome, or until this time. */
    uint16_t stale_buttons;
    uint64_t stale_until_ms;
    /* While its driver is away. */
    uint64_t kept_until_ms;
    stream_subscriber *subscriber; /* gathers the events that they miss */
    stream_options stream;

    camber_bot bot;
} seat;

struct room {
    room_plan plan;
    service *service;
    loop *loop;
    listing listing;

    camber_world *world;
    uint32_t run_number; /* from 1, since a run that is not recorded has no id */
    uint64_t first_tick; /* of the run */
    camber_frame frame;  /* the next */
    command_queue commands;
    camber_buffer first_vars; /* {ENTITY: {KEY: VALUE}}, for each fresh run */
    board_key board;          /* of the run, if it is a realtime race */
    script_errors script_errors;
    script_console console;
    recording *recording;
    stream_source *source;
    step_meter meter;
    world_cache cache;
    own_table own;
    send_quota quotas[SEND_QUOTA_KINDS];
    bool any_served;        /* some client is `served` */
    scoreboard *scoreboard; /* of a race that has a lobby, or NULL */
    bool owes_results;      /* its race is over, and they are on their way to the disk */
    mark_quota mark_quota;
    mark_replies mark_replies;

    seat *seats; /* plan.seats of them */
    camber_buffer bot_names;
    ban_list bans;
    uint32_t bars_seen; /* the server's count of changes, when it last looked */
    list clients;
    uint32_t client_count, clients_ever;
    uint32_t promises_kept; /* as in its listing */
    bool has_raced;         /* so its queue sends it nobody more */
    bool changing;          /* the world of its next run is being made, so its lobby waits */
    bool closed;            /* by an order */
    bool lingers;
    meter chatter;     /* of all who have no seat */
    meter trials;      /* of its maker's commands from outside */
    uint32_t roster;   /* goes up whenever what `players` says changes */
    uint32_t audience; /* and this, whenever a client with no seat comes or goes */

    uv_timer_t timer; /* for the clock, if it wants one */
    task chore;
    uint64_t held_until_ms, lingers_until_ms;
};

void room_plan_name_scene(room_plan *plan, const char *name);

/* Gives a plan with no seats the scene's own, raised to `least` and to what its terms need. */
void room_plan_fit_seats(room_plan *plan, const camber_scene *scene, uint32_t least);

/* The world that a room of this plan opens with. It may take long, and any thread may call it. */
camber_world *room_plan_world(const room_plan *plan, camber_scene *scene, camber_error *error);

/* Makes a room, which takes `world` even on failure. No other may have the plan's name. Until
 * room_launch, no other thread knows of it. */
room *room_create(service *host, const room_plan *plan, camber_world *world, refusal *why);

/* Lists the room, with so many reservations, and gives it to its loop. In a queue's room, each is
 * the promise of a seat. */
void room_launch(room *self, uint32_t reservations);

/* For a `runNumber` from a client, which is 0 if it gave none. */
static inline bool room_is_in_run(const room *self, int64_t run_number) {
    return !run_number || run_number == self->run_number;
}

static inline uint64_t room_tick(const room *self) {
    return camber_world_tick(self->world);
}

static inline uint32_t room_rules(const room *self) {
    return self->frame.rules;
}

static inline uint32_t room_tick_rate(const room *self) {
    return camber_scene_about(camber_world_scene(self->world)).tick_rate;
}

/* Call this when a step has changed the scene, or the room has another world. */
static inline void room_outdate_scene(room *self) {
    world_cache_outdate(&self->cache);
    own_table_outdate(&self->own);
}

static inline camber_value room_buttons(const room *self) {
    return camber_scene_buttons(camber_world_scene(self->world));
}

/* "open" without a race, or else "waiting", "countdown", "running" or "over". */
const char *room_phase_name(const room *self);

/* Gives the frame the bots' inputs, the drivers' buttons and the commands that are due, and steps
 * the world with it. */
void room_step(room *self);

/* Steps the world with a whole frame, and moves the streams on. `listener` must pass events to
 * them. */
void room_advance(room *self, const camber_frame *frame, const camber_listener *listener);

/* Ends the run, and begins another with `world`, which is `fresh` if it was not restored. */
void room_begin_run(room *self, camber_world *world, bool fresh);

/* Queues a command from outside the room for a tick. All of those come this way, and only they can
 * make a run count as tuned. The room's own go straight into its frame. */
bool room_send_command(room *self, uint64_t tick, camber_value command, camber_error *error);

/* Sets the tag of the matches to come, from the present one on if that has yet to count down. */
void room_set_tag(room *self, const run_tag *tag);

/* The leaderboard for a seat's holder, whose first Vars may give them another than the room's. */
board_key room_board_of(const room *self, uint32_t index);

/* Brings the room's listing up to date. */
void room_relist(room *self);

/* Finds the seat that a request's `car` names. */
bool room_read_seat(const room *self, camber_value message, int *index, refusal *why);

/* Tells the recording who holds a seat. */
void room_note_seat(room *self, uint32_t index, recording_change change);
recording_driver room_driver(const room *self, uint32_t index);

static inline bool seat_is_a_persons(const seat *place) {
    return place->holder == SEAT_DRIVER || place->holder == SEAT_AWAY;
}

/* Gives a free seat to a bot, with the first name and class that no other has. Nobody is told. The
 * second gives a bot those anew, after the lists of them have changed. */
void room_seat_bot(room *self, uint32_t index);
void room_dress_bot(room *self, uint32_t index, const camber_scene *scene);

/* The seat of the room's host, or -1. */
int room_host_seat(const room *self);

/* How many more people its queue may send. */
uint32_t room_vacancies(const room *self);

/* Frees a seat at once. Its driver, if connected, stays as a client with no seat. The first is for
 * one who has left of their own accord. */
void room_vacate(room *self, uint32_t index);
void room_evict(room *self, uint32_t index, recording_change why);

/* Ends a race that has not ended by itself, as scoreboard_conclude does. */
void room_end_race(room *self, scoreboard_outcome why);

/* Whether the room has been closed or cannot keep up, or the server is stopping, or is draining and
 * has no race here to wait for. The second says why, and returns false if it is closing. */
bool room_is_closing(const room *self);
bool room_check_open(const room *self, refusal *why);

/* Keeps the room, should it be empty, for as long from now as its terms say. */
void room_linger(room *self);

/* Closes the room if nobody is in it or is waited for. It is then freed on the loop's next turn. */
void room_close_if_empty(room *self);

#endif
