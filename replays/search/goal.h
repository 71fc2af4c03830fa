/* What a hunt looks for, and what shrinking must keep: an event, a value of a variable, a failure
 * of the script, or an invariant that is broken. */
#ifndef REPLAYS_SEARCH_GOAL_H
#define REPLAYS_SEARCH_GOAL_H

#include "core/sensor/variable.h"
#include "replays/play/event_filter.h"

/* {0} is any broken invariant, or any failure of the script. */
typedef struct goal {
    event_filter events;                     /* if it goes by type, an event that it passes */
    char invariant[CAMBER_MAX_ID_BYTES + 1]; /* otherwise the one of this name */
    bool spares_script;                      /* a failure of the script is then no fault */
    uint32_t line;                           /* if not 0, where a `game.error` must be */
    struct goal_condition {
        field_text text; /* as it was typed; "" if the goal is none */
        variable_path path;
        double at_least, at_most;
        bool outside; /* those bounds */
    } condition;      /* for the seat that `events` names, or else for any */
} goal;

/* Reads `--until`: types of event as event_filter_add has them, the name of a game's own, or a
 * variable as in `health<=0`, `Match.wave>3`, `ammo==0`, `item=shield` or `reloading`. */
bool goal_read(goal *wanted, const char *text, camber_scene *scene, camber_error *error);

typedef enum goal_kind { GOAL_INVARIANT, GOAL_EVENT, GOAL_VARIABLE, GOAL_BOT } goal_kind;

extern const char *const goal_kind_names[];

typedef struct goal_sighting {
    uint64_t tick;
    goal_kind kind;
    char name[CAMBER_MAX_ID_BYTES + 1]; /* of the event's type, the invariant or the condition */
    char note[1024];                    /* "KIND NAME: ...", for a mark */
} goal_sighting;

/* Steps the world, and returns whether that shows the goal. Invariants are slow to check, so they
 * are only if `check` says so. */
bool goal_step(const goal *wanted, camber_world *world, const camber_frame *frame, bool check,
               goal_sighting *sighting);

/* A listener's `hear` for a built-in bot. It makes the sighting a GOAL_BOT. */
void goal_hear_bot(void *sighting, const camber_event *event);

/* Narrows the goal to the very event, line or invariant that a sighting's note names. Returns
 * false, and leaves it alone, for any other text. */
bool goal_read_note(goal *wanted, const char *note);

#endif
