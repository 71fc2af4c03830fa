#include "core/traffic/spawner.h"

#include "core/math/random.h"
#include "core/road/anchor.h"
#include "core/road/road.h"
#include "core/traffic/pool.h"
#include "core/world/event.h"
#include "core/world/roster.h"

/* One spawner, for the length of a call. */
typedef struct stream {
    camber_world *world;
    const entity *entity;
    spawner *props;
    anchors windows;
} stream;

static void spawner_take_up(stream *s, camber_world *world, const entity *e) {
    s->world = world;
    s->entity = e;
    s->props = entity_part(e, PART_SPAWNER);
    anchors_of(world, s->props->player, &s->props->player_hint, &s->windows);
}

static bool spawner_owns(const stream *s, const entity *car) {
    return car->identity.owner == s->entity->identity.birth;
}

/* How far `along` is ahead of a window's player. A closed track is cut opposite the window. */
static double spawner_lead(const stream *s, double along, double player_along) {
    const spawner *p = s->props;
    if (s->world->road.loop == 0)
        return along - player_along;
    double front = p->release_ahead > 0 ? p->release_ahead : p->spawn_ahead + p->spawn_ahead_jitter;
    double middle = (front - p->release_behind) / 2;
    return middle + road_gap(&s->world->road, along - player_along - middle);
}

static bool spawner_inside(const stream *s, const entity *car, const anchor *window) {
    double lead = spawner_lead(s, car->body.along, window->along);
    return lead >= -s->props->release_behind &&
           (lead <= s->props->release_ahead || s->props->release_ahead == 0);
}

/* The player of the window that the car was last in, even one who has since left. */
static const entity *spawner_last_player(const stream *s, const entity *car) {
    if (s->windows.per_driver && car->identity.window < s->world->seats)
        return world_entity(s->world, (uint32_t)car->identity.window);
    return s->windows.items[0].entity;
}

static void spawner_retire(const stream *s, entity *car, const char *reason) {
    camber_world *world = s->world;
    const entity *player = spawner_last_player(s, car);
    if (!reason)
        reason = spawner_lead(s, car->body.along, player ? player->body.along : 0) < 0 ? "behind"
                                                                                       : "ahead";
    pool_release(world, car);
    if (!event_is_wanted(world, EVENT_SPAWNER_DESPAWNED))
        return;
    camber_buffer *out =
        EVENT_OPEN(world, EVENT_SPAWNER_DESPAWNED, ID(car), ID(s->entity), NUMBER(car->body.z),
                   TEXT(reason), TEXT(player ? player->identity.id : NULL));
    if (world->road.track)
        camber_put_number(out, "along", car->body.along);
    event_send(world, EVENT_SPAWNER_DESPAWNED, -1);
}

/* Whether the car is in any window. It stays with the one that it has for as long as it can. */
static bool spawner_keeps(const stream *s, entity *car) {
    const anchor *windows = s->windows.items;
    uint32_t count = s->windows.count, own = (uint32_t)car->identity.window;
    if (own < count && windows[own].number == own && spawner_inside(s, car, &windows[own]))
        return true;
    const anchor *found = NULL;
    for (const anchor *window = windows; window < windows + count; window++)
        if (spawner_inside(s, car, window) && (!found || window->number == own))
            found = window;
    if (found && found->number != own) {
        car->identity.window = found->number;
        entity_seal(car, s->world->rules);
    }
    return found;
}

/* Returns how many cars are left. */
static int64_t spawner_sweep(const stream *s) {
    int64_t alive = 0;
    EACH_WITH (car, s->world, ROSTER_TRAFFIC) {
        if (!spawner_owns(s, car))
            continue;
        if (spawner_keeps(s, car))
            alive++;
        else
            spawner_retire(s, car, NULL);
    }
    return alive;
}

static double spawner_lane_offset(const spawner *p, int64_t lane) {
    return p->lane_offset + ((double)lane - (double)(p->lane_count - 1) / 2) * p->lane_spacing;
}

/* Marks the lanes that cannot take a car at `along`. Returns false if none can, for other reasons.
 */
static bool spawner_block_lanes(const stream *s, const anchor *window, double along,
                                bool *blocked) {
    const spawner *p = s->props;
    const road *way = &s->world->road;
    /* Round a short loop, even a lone driver can be where its own window ends. */
    bool shared = s->windows.count > 1 || (way->loop > 0 && along - window->along > way->loop / 2);
    if (way->track && way->loop == 0 && (along < 0 || along > way->length))
        return false;
    for (uint32_t i = 0; shared && i < s->windows.count; i++)
        if (fabs(road_gap(way, along - s->windows.items[i].along)) < p->min_lane_gap)
            return false;

    memset(blocked, 0, (size_t)p->lane_count);
    double lead = spawner_lead(s, along, window->along);
    EACH_WITH (car, s->world, ROSTER_TRAFFIC) {
        if (!spawner_owns(s, car) || car->identity.place >= p->lane_count ||
            car->identity.place < 0)
            continue;
        if (spawner_inside(s, car, window)
                ? lead - spawner_lead(s, car->body.along, window->along) < p->min_lane_gap
                : fabs(road_gap(way, along - car->body.along)) < p->min_lane_gap)
            blocked[car->identity.place] = true;
    }
    return true;
}

static void spawner_send_out(const stream *s, const anchor *window, double along, int64_t lane) {
    camber_world *world = s->world;
    const road *way = &world->road;
    spawner *p = s->props;
    bool enemy = random_unit(&p->state.stream) < p->enemy_chance;
    double spread = random_between(&p->state.stream, -p->speed_jitter, p->speed_jitter);
    double speed = (enemy ? p->enemy_speed : p->traffic_speed) * (1 + spread);

    camber_place place = {road_normalise(way, along), spawner_lane_offset(p, lane)};
    camber_station station = road_station(way, place.along);
    vec3 position = road_point(way, &station, place.across);
    position.y += p->spawn_y;
    if (!way->track) { /* its lanes follow its own copy of the curve */
        double swing =
            p->curve.amplitude * real_sin_cos_turns(place.along * (1 / p->curve.wavelength)).sin;
        position = (vec3){place.across + swing, p->spawn_y, place.along};
    }

    uint8_t bytes[256];
    camber_buffer extras = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    size_t map = camber_open_map(&extras, NULL);
    camber_put_text(&extras, "spawnerId", s->entity->identity.id);
    camber_put_number(&extras, "speed", speed);
    camber_put_number(&extras, "lane", (double)lane);
    camber_put_bool(&extras, "enemy", enemy);
    camber_close(&extras, map);

    pool_request request = {.pool = enemy ? p->enemy_pool : p->traffic_pool,
                            .position = position,
                            .yaw = road_yaw(&station),
                            .place = &place,
                            .speed = &speed,
                            .identity = {.owner = s->entity->identity.birth,
                                         .place = lane,
                                         .window = window->number,
                                         .enemy = enemy},
                            .extras = camber_value_in(&extras)};
    const entity *car = pool_spawn(world, &request);
    if (!car || !event_is_wanted(world, EVENT_SPAWNER_SPAWNED))
        return;
    camber_buffer *out = EVENT_OPEN(world, EVENT_SPAWNER_SPAWNED, ID(car), ID(s->entity),
                                    TEXT(request.pool), NUMBER(lane), NUMBER(position.x),
                                    NUMBER(position.z), FLAG(enemy), NUMBER(speed));
    if (way->track) {
        camber_put_number(out, "along", place.along);
        camber_put_number(out, "across", place.across);
    }
    event_send(world, EVENT_SPAWNER_SPAWNED, -1);
}

/* Returns false if every lane is blocked. */
static bool spawner_attempt(const stream *s) {
    spawner *p = s->props;
    uint32_t turn = (uint32_t)p->state.turn % s->windows.count;
    const anchor *window = &s->windows.items[turn];
    p->state.turn = (turn + 1) % s->windows.count;

    double along =
        window->along + p->spawn_ahead + random_unit(&p->state.stream) * p->spawn_ahead_jitter;
    int64_t start = random_below(&p->state.stream, (uint32_t)p->lane_count);
    bool blocked[MAX_LANES];
    if (!spawner_block_lanes(s, window, along, blocked))
        return false;
    for (int64_t i = 0; i < p->lane_count; i++) {
        int64_t lane = (start + i) % p->lane_count;
        if (!blocked[lane]) {
            spawner_send_out(s, window, along, lane);
            return true;
        }
    }
    return false;
}

static void spawner_run(camber_world *world, const entity *e) {
    stream s;
    spawner_take_up(&s, world, e);
    spawner *p = s.props;
    int64_t alive = spawner_sweep(&s), due = world_ticks_in(world, p->interval);
    if (p->spawning && p->state.waited < due)
        p->state.waited++;
    if (p->spawning && p->state.waited >= due && alive < p->max_alive && spawner_attempt(&s))
        p->state.waited = 0;
}

void spawner_step(camber_world *world) {
    /* Refreshing moves no spawner on its roster, since none comes or goes here. */
    EACH_WITH (e, world, PART_SPAWNER) {
        if (entity_runs(e, PART_SPAWNER)) {
            spawner_run(world, e);
            roster_refresh(world);
        }
    }
}

void spawner_clear(camber_world *world, entity *e) {
    stream s;
    spawner_take_up(&s, world, e);
    EACH_WITH (car, world, ROSTER_TRAFFIC)
        if (spawner_owns(&s, car))
            spawner_retire(&s, car, "cleared");
}
