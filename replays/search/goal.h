/* What a hunt looks for, and what shrinking must keep: an event, a failure of the script, or an
 * invariant that is broken. */
#ifndef REPLAYS_SEARCH_GOAL_H
#define REPLAYS_SEARCH_GOAL_H

#include "core/data/field.h"
#include "replays/play/event_filter.h"

/* {0} is any broken invariant, or any failure of the script. */
typedef struct goal {
    event_filter events;                     /* if it goes by type, an event that it passes */
    char invariant[CAMBER_MAX_ID_BYTES + 1]; /* otherwise the one of this name */
    field_text emitted;                      /* if not "", the name that a `game.emit` must have */
    uint32_t line;                           /* if not 0, where a `game.error` must be */
} goal;

/* Reads `--until`: types of event as event_filter_add has them, or the name of a game's own. */
bool goal_read(goal *wanted, const char *text, const camber_scene *scene, camber_error *error);

typedef struct goal_sighting {
    uint64_t tick;
    bool event;
    char name[CAMBER_MAX_ID_BYTES + 1]; /* of the event's type or the invariant */
    char note[1024];                    /* "event NAME: ..." or "invariant NAME: ...", for a mark */
} goal_sighting;

/* Steps the world, and returns whether that shows the goal. Invariants are slow to check, so they
 * are only if `check` says so. */
bool goal_step(const goal *wanted, camber_world *world, const camber_frame *frame, bool check,
               goal_sighting *sighting);

/* Narrows the goal to the very event, line or invariant that a sighting's note names. Returns
 * false, and leaves it alone, for any other text. */
bool goal_read_note(goal *wanted, const char *note);

#endif
