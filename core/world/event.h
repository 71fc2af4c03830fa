/* The table of events, and how a system emits one. One that nobody wants costs one test. */
#ifndef CORE_WORLD_EVENT_H
#define CORE_WORLD_EVENT_H

#include "core/world/world.h"

/* Streams carry these numbers, so a new event goes last. */
typedef enum event_id {
    EVENT_TREADMILL_READY,
    EVENT_TREADMILL_RECYCLED,
    EVENT_TREADMILL_RESET,
    EVENT_POOL_SPAWN,
    EVENT_POOL_ACQUIRED,
    EVENT_POOL_SPAWNED,
    EVENT_POOL_RELEASE,
    EVENT_POOL_RELEASED,
    EVENT_SPAWNER_SPAWNED,
    EVENT_SPAWNER_DESPAWNED,
    EVENT_PATCH_ENTERED,
    EVENT_PATCH_EXITED,
    EVENT_PATCH_ENABLED,
    EVENT_PATCH_DISABLED,
    EVENT_SURFACES_SWITCHED,
    EVENT_CAR_CONTACT,
    EVENT_CAR_RESET,
    EVENT_TRIGGER_ENTERED,
    EVENT_RACE_WAITING,
    EVENT_RACE_COUNTDOWN,
    EVENT_RACE_STARTED,
    EVENT_RACE_LAP,
    EVENT_RACE_FINISHED,
    EVENT_RACE_WRONG_WAY,
    EVENT_RACE_OVER,
    EVENT_COMPONENT_CHANGED,
    EVENT_ENTITY_ADDED,
    EVENT_ENTITY_REMOVED,
    EVENT_ENTITY_ACTIVE_CHANGED,
    EVENT_ENTITY_MOVED,
    EVENT_SEAT_TAKEN,
    EVENT_SEAT_LEFT,
    EVENT_GAME,
    EVENT_COMMAND_REFUSED,
    EVENT_CAR_TOOK_OFF,
    EVENT_CAR_LANDED,
    EVENT_BUTTON_PRESSED,
    EVENT_BUTTON_RELEASED,
    EVENT_GAME_ERROR,
    EVENT_SEAT_ELIMINATED,
    EVENT_RACE_RANKED,
    EVENT_PROJECTILE_HIT,
    EVENT_PROJECTILE_EXPIRED,
    EVENT_COUNT
} event_id;

#define EVENT_BIT(id) ((event_set)1 << (id))
_Static_assert(EVENT_COUNT <= 64, "an event_set has a bit for each");

static inline bool event_is_wanted(const camber_world *world, event_id id) {
    return world->wanted & EVENT_BIT(id);
}

enum { EVENT_MAX_KEYS = 12 };

typedef struct event_type {
    const char *name;
    const char *keys[EVENT_MAX_KEYS]; /* in the order of the arguments; ended by NULL */
    const char *help;
    uint16_t since; /* the rules that added it; 0 for the first */

    /* For the catalogue. */
    uint8_t optional;           /* how many of the last keys it may lack */
    bool open;                  /* it may have further keys */
    const char *const *reasons; /* what its `reason` may be, ended by NULL; NULL for any text */
} event_type;

extern const event_type event_types[EVENT_COUNT];

/* The type of a key, such as "number". It is the same in every event that has the key. */
const char *event_key_type(const char *key);

typedef struct event_argument {
    camber_kind
        kind; /* CAMBER_ABSENT stands for `value`, and leaves the key out if that is absent */
    union {
        camber_value value;
        double number;
        const char *text;
    };
} event_argument;

#define NUMBER(x)                                                                                  \
    {                                                                                              \
        CAMBER_NUMBER, {                                                                           \
            .number = (double)(x) + 0.0                                                            \
        }                                                                                          \
    } /* never -0 */
#define FLAG(x)                                                                                    \
    {                                                                                              \
        CAMBER_BOOL, {                                                                             \
            .number = (x) ? 1 : 0                                                                  \
        }                                                                                          \
    }
#define TEXT(x)                                                                                    \
    {                                                                                              \
        CAMBER_TEXT, {                                                                             \
            .text = (x)                                                                            \
        }                                                                                          \
    } /* NULL leaves the key out */
#define VALUE(x)                                                                                   \
    {                                                                                              \
        CAMBER_ABSENT, {                                                                           \
            .value = (x)                                                                           \
        }                                                                                          \
    }
#define ID(e) TEXT((e)->identity.id)

/* Starts a wanted event with the first keys of its type. The caller may write more into the result.
 */
camber_buffer *event_open(camber_world *world, event_id id, const event_argument *arguments,
                          size_t count);
void event_send(camber_world *world, event_id id, int ring_seat);

#define EVENT_OPEN(world, id, ...)                                                                 \
    event_open(world, id, (event_argument[]){__VA_ARGS__},                                         \
               sizeof((event_argument[]){__VA_ARGS__}) / sizeof(event_argument))

/* EMIT(world, EVENT_SEAT_TAKEN, ID(car), NUMBER(car->slot)); */
#define EMIT(world, id, ...)                                                                       \
    do {                                                                                           \
        if (event_is_wanted(world, id)) {                                                          \
            EVENT_OPEN(world, id, __VA_ARGS__);                                                    \
            event_send(world, id, -1);                                                             \
        }                                                                                          \
    } while (0)

#endif
