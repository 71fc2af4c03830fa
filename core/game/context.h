/* What the parts of a script's API share. */
#ifndef CORE_GAME_CONTEXT_H
#define CORE_GAME_CONTEXT_H

#include "core/language/program.h"
#include "core/world/event.h"

enum { GAME_MAX_HANDLERS = 256 };
enum { GAME_ERROR_WORK = 10000 }; /* so that a tick has few errors */

/* The keys of the random streams of handlers in the step, and of bots. */
enum { GAME_STREAM = 0x67616d65, GAME_BOT_STREAM };

/* What a handler can be for: an event_id, or one of these. */
enum { MOMENT_OPEN = EVENT_COUNT, MOMENT_START, MOMENT_TICK, MOMENT_BOT, MOMENT_COUNT };

typedef struct game_handler {
    js_value function;
    js_place place;
    uint16_t next; /* for the same moment, counted from 1; 0 for none */
} game_handler;

typedef struct game_script {
    uint16_t first[MOMENT_COUNT]; /* counted from 1; 0 for none */
    uint16_t handler_count;
    game_handler handlers[GAME_MAX_HANDLERS];
    uint8_t keys[]; /* by atom: what it means as a key of an entity; see entity_object.c */
} game_script;

#define GAME_EACH_HANDLER(handler, script, moment)                                                 \
    for (const game_handler *handler = game_handler_at(script, (script)->first[moment]); handler;  \
         (handler) =                                                                               \
             game_handler_at(script, (handler)->next)) /* NOLINT(bugprone-macro-parentheses) */

static inline const game_handler *game_handler_at(const game_script *script, uint16_t number) {
    return number ? &script->handlers[number - 1] : NULL;
}

/* A machine's `context`. */
typedef struct game_context {
    camber_scene *scene;
    const camber_world *world; /* NULL at the top level */
    camber_world *live;        /* the same, unless it must not change */
    uint64_t stream;           /* Math.random's, before any draw */
    uint64_t *draws;
    js_array *lists; /* those of Vars that this handler holds */
    bool commanded;
} game_context;

/* Each fails, and returns NULL, where the script has no such access. */
static inline const camber_world *game_world(js_machine *m) {
    const camber_world *world = ((game_context *)m->context)->world;
    if (!world)
        js_fail(m, "the top level has no world yet; do this in a handler, such as on(\"open\", …)");
    return m->failed ? NULL : world;
}

static inline camber_world *game_live_world(js_machine *m) {
    camber_world *world = ((game_context *)m->context)->live;
    if (game_world(m) && !world)
        js_fail(m, "a bot's handler can change nothing; return buttons, and act on button.pressed");
    return m->failed ? NULL : world;
}

/* What a search of the whole world counts as. */
static inline int64_t game_search_work(const camber_world *world) {
    return 10 + world->entity_count / 4;
}

/* A JS_HOST value is some side of one entity. Its `id` is the entity's birth. */
typedef enum game_side {
    SIDE_ENTITY,
    SIDE_VARS,
    SIDE_LIST,
    SIDE_PROPS,
    SIDE_PART,
    SIDE_INPUT,
    SIDE_STANDING
} game_side;

/* `detail` is a part, or the place of a list among the Vars. */
static inline js_value game_handle(const entity *e, game_side side, uint32_t detail) {
    return (js_value){JS_HOST, (uint32_t)side << 28 | detail << 16 | e->slot,
                      .id = e->identity.birth};
}

static inline game_side game_side_of(js_value handle) {
    return (game_side)(handle.tag >> 28);
}

static inline uint32_t game_detail_of(js_value handle) {
    return handle.tag >> 16 & 0xfff;
}

/* An entity that has left the world can still be read, until another takes its place. */
static inline entity *game_entity_of(js_machine *m, js_value handle) {
    entity *e = world_entity(((game_context *)m->context)->world, handle.tag & 0xffff);
    if (e->identity.birth != handle.id)
        js_fail(m, "this entity has gone, and another has its place");
    return m->failed ? NULL : e;
}

#endif
