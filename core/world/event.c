#include "core/world/event.h"

#include "core/data/field.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

const event_type event_types[EVENT_COUNT] = {
    [EVENT_TREADMILL_READY] = {"roadTreadmill.ready",
                               {"entityId", "segmentIds"},
                               .help = "A ring of slabs has appeared."},
    [EVENT_TREADMILL_RECYCLED] =
        {"roadTreadmill.recycled",
         {"entityId", "ownerEntityId", "index", "x", "z", "laps", "distance"},
         .help = "A slab has jumped by `laps` ring lengths. `distance` is the road gone by."},
    [EVENT_TREADMILL_RESET] = {"roadTreadmill.relaid",
                               {"entityId"},
                               .help = "`roadTreadmill.reset` has applied."},
    [EVENT_POOL_SPAWN] =
        {"pool.spawn",
         {"pool", "x", "y", "z", "spawnerId", "speed", "lane", "enemy", "scatterId"},
         .optional = 5,
         .open = true,
         .help =
             "Something has asked a pool for an instance. The keys after `z` are the asker's own."},
    [EVENT_POOL_ACQUIRED] = {"pool.acquired",
                             {"entityId", "pool", "x", "y", "z", "spawnerId", "speed", "lane",
                              "enemy", "scatterId"},
                             .optional = 5,
                             .open = true,
                             .help = "A pool has answered. Every key of the request comes along."},
    [EVENT_POOL_SPAWNED] = {"pool.spawned",
                            {"entityId", "pool"},
                            .help = "An instance is in the world."},
    [EVENT_POOL_RELEASE] = {"pool.release",
                            {"entityId"},
                            .help = "Something has handed an instance back."},
    [EVENT_POOL_RELEASED] = {"pool.released",
                             {"entityId", "pool"},
                             .help = "An instance has gone back, on request or to make room."},
    [EVENT_SPAWNER_SPAWNED] =
        {"roadSpawner.spawned",
         {"entityId", "spawnerId", "pool", "lane", "x", "z", "enemy", "speed", "along", "across"},
         .optional = 2,
         .help = "A spawner has a new car out. The last two keys are there on a track."},
    [EVENT_SPAWNER_DESPAWNED] =
        {"roadSpawner.despawned",
         {"entityId", "spawnerId", "z", "reason", "playerEntityId", "along"},
         .optional = 2,
         .reasons = WORDS("behind", "ahead", "cleared"),
         .help = "A car has retired: `behind` or `ahead` of that player, or `cleared`."},
    [EVENT_PATCH_ENTERED] = {"surfacePatch.entered",
                             {"entityId", "patchEntityId", "surface", "modifier"},
                             .help =
                                 "A car has come onto a patch, whose six scales are `modifier`."},
    [EVENT_PATCH_EXITED] = {"surfacePatch.exited",
                            {"entityId", "patchEntityId", "surface"},
                            .help = "A car is no longer on a patch, for whatever reason."},
    [EVENT_PATCH_ENABLED] = {"component.SurfacePatchComponent.enabled",
                             {"entityId"},
                             .help = "A patch has been switched on."},
    [EVENT_PATCH_DISABLED] = {"component.SurfacePatchComponent.disabled",
                              {"entityId"},
                              .help = "A patch has been switched off."},
    [EVENT_SURFACES_SWITCHED] = {"surfacePatch.system.changed",
                                 {"enabled"},
                                 .help = "Patches as a whole have been switched on or off."},
    [EVENT_CAR_CONTACT] =
        {"car.contact",
         {"entityId", "otherEntityId", "speed", "x", "y", "z", "impulse"},
         .optional = 4,
         .help = "A car has begun to touch something, closing at `speed`. A wall goes by "
                 "the id of its road or track. From rules 2 it has the point, and the `impulse` in "
                 "N s."},
    [EVENT_CAR_RESET] =
        {"car.reset",
         {"entityId", "reason"},
         .reasons = WORDS("asked", "strayed"),
         .help = "A car has been put back on the road: `asked`, or it `strayed` in a race."},
    [EVENT_TRIGGER_ENTERED] = {"trigger.entered",
                               {"entityId", "triggerEntityId"},
                               .help = "A car has set off a trigger."},
    [EVENT_RACE_WAITING] = {"race.waiting",
                            {"entityId"},
                            .help = "The race waits for `race.start`."},
    [EVENT_RACE_COUNTDOWN] = {"race.countdown",
                              {"entityId", "seconds"},
                              .help = "The start is this many whole seconds away."},
    [EVENT_RACE_STARTED] = {"race.started", {"entityId"}, .help = "The cars are free to go."},
    [EVENT_RACE_LAP] = {"race.lap",
                        {"entityId", "lap", "seconds"},
                        .help = "A car has completed a lap, counted from 1, in `seconds`."},
    [EVENT_RACE_FINISHED] = {"race.finished",
                             {"entityId", "position", "seconds"},
                             .help = "A car has finished, `seconds` after the start."},
    [EVENT_RACE_WRONG_WAY] = {"race.wrongWay",
                              {"entityId", "wrongWay"},
                              .help =
                                  "A car has gone backward for a second, or has stopped doing so."},
    [EVENT_RACE_OVER] = {"race.over",
                         {"entityId", "reason"},
                         .reasons = WORDS("finished", "timeLimit", "grace", "idle", "eliminated",
                                          "ranked"),
                         .help = "The race has ended: all have `finished`, the `timeLimit` or "
                                 "`grace` has run out, the rest are `idle`, all are `eliminated`, "
                                 "or `game.finish` has `ranked` them."},
    [EVENT_COMPONENT_CHANGED] = {"component.changed",
                                 {"entityId", "component", "props"},
                                 .help = "A command has set these props."},
    [EVENT_ENTITY_ADDED] = {"entity.added",
                            {"entityId", "tags", "components", "data"},
                            .optional = 3,
                            .help = "`entity.add` has applied."},
    [EVENT_ENTITY_REMOVED] = {"entity.removed",
                              {"entityId"},
                              .help = "`entity.remove` has applied."},
    [EVENT_ENTITY_ACTIVE_CHANGED] = {"entity.active.changed",
                                     {"entityId", "active"},
                                     .help = "`entity.active.set` has applied."},
    [EVENT_ENTITY_MOVED] = {"entity.moved",
                            {"entityId", "x", "y", "z", "yaw"},
                            .help = "`entity.move` has applied."},
    [EVENT_SEAT_TAKEN] = {"seat.taken",
                          {"entityId", "class"},
                          .optional = 1,
                          .help =
                              "A seat's car has entered the world, or changed class on the grid."},
    [EVENT_SEAT_LEFT] = {"seat.left", {"entityId"}, .help = "A seat's car has left the world."},
    [EVENT_GAME] = {"game.emit", {"name", "data"}, .optional = 1, .help = "A game's own event."},
    [EVENT_COMMAND_REFUSED] =
        {"command.refused",
         {"command", "reason", "entityId"},
         .optional = 1,
         .help = "A command could not apply when its tick came, and did nothing."},
    [EVENT_CAR_TOOK_OFF] = {"car.tookOff",
                            {"entityId", "speed"},
                            .since = 2,
                            .help = "A car's wheels have left the ground, parting at `speed`."},
    [EVENT_CAR_LANDED] = {"car.landed",
                          {"entityId", "speed"},
                          .since = 2,
                          .help = "A car has come down on the ground, closing at `speed`."},
    [EVENT_BUTTON_PRESSED] = {"button.pressed",
                              {"entityId", "button"},
                              .since = 2,
                              .help = "A seat's driver has pressed a button."},
    [EVENT_BUTTON_RELEASED] = {"button.released",
                               {"entityId", "button"},
                               .since = 2,
                               .help = "A seat's driver has let go of a button, or has left."},
    [EVENT_GAME_ERROR] = {"game.error",
                          {"message", "line", "column"},
                          .since = 2,
                          .help =
                              "A handler of the game's script has failed, and has stopped there."},
    [EVENT_SEAT_ELIMINATED] =
        {"seat.eliminated",
         {"entityId", "position"},
         .optional = 1,
         .since = 2,
         .help = "A seat's car is out of the world, and in a race it now stands at `position`."},
    [EVENT_RACE_RANKED] = {"race.ranked",
                           {"entityId"},
                           .since = 2,
                           .help = "`game.finish` has put the standings in their last order."},
    [EVENT_PROJECTILE_HIT] =
        {"projectile.hit",
         {"entityId", "otherEntityId", "kind", "x", "y", "z", "bounced", "ownerEntityId"},
         .optional = 1,
         .since = 2,
         .help =
             "A shot has met a `car`, an `obstacle`, a `trigger` or a `wall`, which goes by the id "
             "of its road. Unless it has `bounced`, it goes back to its pool as the step ends."},
    [EVENT_PROJECTILE_EXPIRED] =
        {"projectile.expired",
         {"entityId", "x", "y", "z", "ownerEntityId"},
         .optional = 1,
         .since = 2,
         .help = "A shot's time is up. It goes back to its pool as the step ends."},
};

static const struct {
    const char *type;
    const char *const *keys;
} event_key_types[] = {
    {"text", WORDS("entityId", "ownerEntityId", "otherEntityId", "patchEntityId", "playerEntityId",
                   "triggerEntityId", "spawnerId", "scatterId", "pool", "surface", "reason",
                   "component", "command", "message", "name", "class", "button", "kind")},
    {"number", WORDS("x", "y", "z", "yaw", "along", "across", "speed", "distance", "seconds",
                     "line", "column", "index", "lane", "lap", "laps", "position", "impulse")},
    {"boolean", WORDS("enemy", "enabled", "active", "wrongWay", "bounced")},
    {"list of text", WORDS("segmentIds", "tags")},
    {"map of number", WORDS("modifier")},
    {"map", WORDS("props", "components")},
};

const char *event_key_type(const char *key) {
    for (size_t i = 0; i < COUNT_OF(event_key_types); i++)
        if (field_choice(event_key_types[i].keys, key) >= 0)
            return event_key_types[i].type;
    return "any";
}

/* Where an event's map opens: after its tag and its size. */
enum { EVENT_MARK = 5 };

camber_buffer *event_open(camber_world *world, event_id id, const event_argument *arguments,
                          size_t count) {
    camber_buffer *out = &world->event;
    camber_buffer_clear(out);
    camber_open_map(out, NULL);
    camber_put_text(out, "type", event_types[id].name);
    camber_put_number(out, "tick", (double)world->state.tick);
    for (size_t i = 0; i < count; i++) {
        const char *key = event_types[id].keys[i];
        if (arguments[i].kind == CAMBER_NUMBER)
            camber_put_number(out, key, arguments[i].number);
        else if (arguments[i].kind == CAMBER_BOOL)
            camber_put_bool(out, key, arguments[i].number != 0);
        else if (arguments[i].kind == CAMBER_ABSENT)
            camber_put(out, key, arguments[i].value);
        else if (arguments[i].text)
            camber_put_text(out, key, arguments[i].text);
    }
    return out;
}

static void event_keep(camber_world *world, event_id id) {
    uint8_t *room = camber_buffer_extend(&world->game_events, 1 + world->event.size);
    if (room) {
        *room = (uint8_t)id;
        memcpy(room + 1, world->event.data, world->event.size);
    }
}

void event_send(camber_world *world, event_id id, int ring_seat) {
    camber_close(&world->event, EVENT_MARK);
    camber_event event = {.type = event_types[id].name,
                          .code = id,
                          .ring_seat = ring_seat,
                          .body = camber_value_in(&world->event)};
    if (world->own_events & EVENT_BIT(id))
        event_keep(world, id);
    if (world->listener)
        world->listener->hear(world->listener->context, &event);
}
