#include "tests/support/stream_rig.h"

#include <math.h>

#include "proto/pack/pack.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

const char rig_circuit[] =
    "{'Car': {'tags': ['player'], 'components': {'CarDrive': {}}},"
    " 'Loop': {'components': {'Race': {'laps': 2, 'countdownSeconds': 1}, 'Track': {'closed': true,"
    "   'points': [{'x': 0, 'z': 0, 'width': 14}, {'x': 0, 'z': -70, 'width': 14},"
    "     {'x': 45, 'y': 2, 'z': -95, 'width': 14, 'zone': 'dirt'},"
    "     {'x': 85, 'y': 3, 'z': -40, 'width': 14}, {'x': 45, 'z': 35, 'width': 14}]}}},"
    " 'Slick': {'components': {'MeshPrimitive': {'position': [-4, 0, -40]},"
    "   'SurfacePatch': {'surface': 'gravel', 'shape': 'disc', 'radius': 9}}},"
    " 'Boost': {'components': {'MeshPrimitive': {'position': [-2, 0, -20]},"
    "   'Trigger': {'halfWidth': 8, 'respawnSeconds': 1}}},"
    " 'Crate': {'components': {'MeshPrimitive': {'position': [40, 0, -30]},"
    "   'Obstacle': {'halfWidth': 1, 'halfDepth': 2, 'center': [41, -29.5]}}},"
    " 'Cloud': {'components': {'MeshPrimitive': {'position': [40, 30, -30]},"
    "   'Velocity': {'velocity': [0.7, 0, -1.3]}}}}";

static bool rig_is_crowded(const camber_world *world) {
    size_t cars = 0;
    camber_entity car;
    for (uint32_t at = 0; camber_world_next(world, CAMBER_ROLE_CAR, &at, &car);)
        cars++;
    return cars > 48;
}

void rig_open(rig_room *room, camber_world *world) {
    *room = (rig_room){
        .world = world, .source = stream_source_create(), .frame.rules = camber_world_rules(world)};
    ck_assert_ptr_nonnull(room->source);
    stream_source_open(room->source, world, NULL);
}

void rig_close(rig_room *room) {
    stream_source_destroy(room->source);
    camber_world_destroy(room->world);
    camber_frame_free(&room->frame);
    event_log_free(&room->events);
}

static void rig_hear(void *context, const camber_event *event) {
    rig_room *room = context;
    event_log_add(&room->events, event);
    camber_listener source = stream_source_listener(room->source);
    source.hear(source.context, event);
}

void rig_step(rig_room *room, uint32_t ticks) {
    for (; ticks > 0; ticks--) {
        for (uint32_t seat = room->first_bot; seat < camber_world_seats(room->world); seat++)
            room->frame.inputs[seat] = camber_bot_drive(&room->bots[seat], room->world, seat);
        camber_world_step(room->world, &room->frame, &(camber_listener){rig_hear, room});
        stream_source_advance(room->source, &room->frame);
        camber_frame_clear_commands(&room->frame);
    }
}

void rig_join(rig_client *client, rig_room *room, stream_options options) {
    *client = (rig_client){.room = room,
                           .options = options,
                           .subscriber = stream_subscribe(room->source, &options),
                           .events_from = room->events.bytes.size};
    ck_assert_ptr_nonnull(client->subscriber);
    decoder_init(&client->decoder);
}

void rig_leave(rig_client *client) {
    stream_unsubscribe(client->subscriber);
    decoder_free(&client->decoder);
    camber_buffer_free(&client->bytes);
    camber_buffer_free(&client->message);
}

/* Check writes to a file for each assertion that passes, which is too slow for these loops. */
#define RIG_EXPECT(condition, ...)                                                                 \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg(__VA_ARGS__);                                                             \
    } while (0)

camber_value rig_take(rig_client *client, const stream_notes *notes) {
    camber_buffer_clear(&client->bytes);
    camber_buffer_clear(&client->message);
    RIG_EXPECT(stream_take(client->subscriber, notes, &client->bytes), "no snapshot");
    if (client->options.kind == STREAM_DELTA)
        client->room->crowded |= rig_is_crowded(client->room->world);
    camber_error error;
    RIG_EXPECT(pack_read(NULL, client->bytes.data, client->bytes.size, &client->message, &error),
               "%s", error.message);
    return camber_value_in(&client->message);
}

static bool rig_next_owed(rig_client *client, camber_event *event) {
    while (event_log_next(&client->room->events, &client->events_from, event))
        if (event->ring_seat < 0 || client->options.seat < 0 ||
            event->ring_seat == client->options.seat)
            return true;
    return false;
}

void rig_receive(rig_client *client, const stream_notes *notes) {
    camber_value message = rig_take(client, notes);
    camber_error error;
    RIG_EXPECT(decoder_accepts(message), "not a snapshot");
    RIG_EXPECT(decoder_read(&client->decoder, message, &error), "%s", error.message);

    camber_event owed;
    CAMBER_EACH (event, client->decoder.events) {
        RIG_EXPECT(rig_next_owed(client, &owed), "an extra event: %s", fixture_text(event.value));
        size_t size = camber_value_size(owed.body);
        RIG_EXPECT(camber_value_size(event.value) == size &&
                       memcmp(event.value.at, owed.body.at, size) == 0,
                   "got %s for %s", fixture_text(event.value), fixture_text(owed.body));
        client->events++;
    }
    RIG_EXPECT(!rig_next_owed(client, &owed), "a lost event: %s", fixture_text(owed.body));
}

/* These use `got`, `want` and `slack` of their callers. Angles and factors get a tenth of it. */
#define RIG_NEAR(member, share)                                                                    \
    RIG_EXPECT(fabs(got->member - want->member) <= slack * (share), #member " is %.9g, not %.9g",  \
               got->member, want->member)
#define RIG_SAME(member) RIG_EXPECT(got->member == want->member, #member " differs")
#define RIG_TEXT(member)                                                                           \
    RIG_EXPECT(strcmp(got->member, want->member) == 0, "%s is not %s", got->member, want->member)

#define RIG_POSE()                                                                                 \
    RIG_TEXT(id);                                                                                  \
    RIG_EXPECT(hypot(hypot(got->x - want->x, got->y - want->y), got->z - want->z) <= slack,        \
               "%s is out of place", want->id);                                                    \
    RIG_NEAR(yaw, 0.1)

static void rig_check_car(const camber_entity *got, const camber_entity *want, double slack) {
    RIG_SAME(kind);
    RIG_NEAR(speed, 1);
    RIG_NEAR(yaw_rate, 1);
    RIG_SAME(airborne);
    RIG_NEAR(lift, 1);
    RIG_EXPECT(!got->class_name == !want->class_name, "%s has another class", want->id);
    RIG_EXPECT(!strcmp(got->effects ? got->effects : "-", want->effects ? want->effects : "-"),
               "%s has other effects", want->id);
    RIG_SAME(has_handling);
    if (!want->has_handling)
        return;
    RIG_NEAR(handling.grip, 0.1);
    RIG_NEAR(handling.max_speed, 0.1);
    RIG_NEAR(handling.acceleration, 0.1);
    RIG_NEAR(handling.braking, 0.1);
    RIG_NEAR(handling.steer_rate, 0.1);
    RIG_NEAR(handling.drag, 0.1);
}

static void rig_check_footprint(const camber_footprint *got, const camber_footprint *want,
                                double slack) {
    RIG_SAME(enabled);
    RIG_SAME(disc);
    if (want->disc) {
        RIG_NEAR(radius, 1);
    } else {
        RIG_NEAR(half_width, 1);
        RIG_NEAR(half_depth, 1);
    }
}

static void rig_check_entity(unsigned role, const camber_entity *got, const camber_entity *want,
                             double slack) {
    RIG_POSE();
    RIG_TEXT(source);
    RIG_NEAR(along, 1);
    RIG_NEAR(across, 1);
    if (role & (CAMBER_ROLE_CAR | CAMBER_ROLE_PROP)) {
        RIG_NEAR(vx, 1);
        RIG_NEAR(vz, 1);
    }
    if (role == CAMBER_ROLE_CAR) {
        rig_check_car(got, want, slack);
    } else if (role == CAMBER_ROLE_PATCH) {
        RIG_TEXT(surface);
        rig_check_footprint(&got->patch, &want->patch, slack);
    } else if (role == CAMBER_ROLE_TRIGGER) {
        rig_check_footprint(&got->trigger, &want->trigger, slack);
    } else if (role == CAMBER_ROLE_OBSTACLE) {
        RIG_NEAR(obstacle.half_width, 1);
        RIG_NEAR(obstacle.half_depth, 1);
    }
}

/* Whether a crowd's client goes without it, as an entity of that role. */
static bool rig_is_far(const rig_client *client, const camber_entity *entity, unsigned role) {
    const camber_world *world = client->room->world;
    int seat = client->options.seat;
    camber_entity car;
    if (!client->room->crowded || client->options.kind != STREAM_DELTA || seat < 0 ||
        !camber_world_seat_taken(world, (uint32_t)seat) ||
        !camber_world_find(world, camber_world_seat_id(world, (uint32_t)seat), &car))
        return false;
    camber_footprint shape = role == CAMBER_ROLE_PATCH      ? entity->patch
                             : role == CAMBER_ROLE_OBSTACLE ? entity->obstacle
                             : role == CAMBER_ROLE_TRIGGER  ? entity->trigger
                                                            : (camber_footprint){0};
    double size = shape.disc ? shape.radius : shape.half_width + shape.half_depth;
    return hypot(entity->x - car.x, entity->z - car.z) > 300 + size;
}

static void rig_check_entities(const rig_client *client, snapshot_table table, unsigned role,
                               double slack) {
    const snapshot_tables *seen = &client->decoder.snapshot;
    const camber_world *world = client->room->world;
    size_t count = 0;
    camber_entity want;
    for (uint32_t at = 0; camber_world_next(world, role, &at, &want);) {
        if (rig_is_far(client, &want, role))
            continue;
        RIG_EXPECT(count < snapshot_tables_count(seen, table), "%s is missing", want.id);
        if (!camber_scene_about(camber_world_scene(world)).track)
            want.along = want.across = 0;
        if (camber_world_rules(world) == 1)
            want.yaw_rate = want.lift = want.airborne = 0; /* which those do not send */
        rig_check_entity(role, snapshot_tables_at(seen, table, count++), &want, slack);
    }
    RIG_EXPECT(count == snapshot_tables_count(seen, table), "too many %s",
               snapshot_layouts[table].key);
}

static void rig_check_slabs(const snapshot_tables *seen, const camber_world *world, int seat,
                            double slack) {
    size_t count = 0;
    camber_slab slab;
    for (uint64_t at = 0; camber_world_next_slab(world, seat, &at, &slab); count++) {
        RIG_EXPECT(count < snapshot_tables_count(seen, TABLE_SLABS), "%s is missing", slab.id);
        const camber_slab *got = snapshot_tables_at(seen, TABLE_SLABS, count);
        const camber_slab *want = &slab;
        RIG_POSE();
        RIG_SAME(index);
    }
    RIG_EXPECT(count == snapshot_tables_count(seen, TABLE_SLABS), "too many slabs");
}

static void rig_check_standing(const camber_standing *got, const camber_standing *want,
                               double slack) {
    RIG_SAME(position);
    RIG_SAME(laps);
    RIG_SAME(finished);
    RIG_SAME(wrong_way);
    RIG_SAME(eliminated);
    RIG_SAME(scored);
    RIG_NEAR(score, 0.1);
    RIG_NEAR(distance, 1);
    RIG_NEAR(last_lap_seconds, 1e-4);
    RIG_NEAR(best_lap_seconds, 1e-4);
    RIG_NEAR(finish_seconds, 1e-4);
}

static void rig_check_race(const snapshot_tables *seen, const camber_world *world, double slack) {
    camber_race race;
    bool has_race = camber_world_race(world, &race);
    RIG_EXPECT(snapshot_tables_count(seen, TABLE_RACE) == has_race,
               "the race is wrongly there or not");
    if (!has_race)
        return;
    const camber_race *got = snapshot_tables_at(seen, TABLE_RACE, 0);
    const camber_race *want = &race;
    RIG_SAME(phase);
    RIG_SAME(laps);
    RIG_NEAR(seconds, 0.1);
    RIG_NEAR(distance, 1);

    size_t count = 0;
    for (uint32_t seat = 0; seat < camber_world_seats(world); seat++) {
        camber_standing standing;
        if (!camber_world_standing(world, seat, &standing))
            continue;
        count++;
        RIG_EXPECT(standing.position <= snapshot_tables_count(seen, TABLE_STANDINGS),
                   "too few standings");
        const standing_record *entry =
            snapshot_tables_at(seen, TABLE_STANDINGS, standing.position - 1);
        RIG_EXPECT(strcmp(entry->id, camber_world_seat_id(world, seat)) == 0, "out of order");
        rig_check_standing(&entry->standing, &standing, slack);
    }
    RIG_EXPECT(count == snapshot_tables_count(seen, TABLE_STANDINGS), "too many standings");
}

static void rig_check_vars(const rig_client *client) {
    camber_value got = camber_value_in(&client->decoder.snapshot.vars.map);
    const camber_world *world = client->room->world;
    const char *id;
    camber_value own;
    size_t count = 0;
    for (uint32_t at = 0; camber_world_next_vars(world, &at, &id, &own);) {
        camber_entity entity;
        if (camber_world_find(world, id, &entity) && entity.roles &&
            rig_is_far(client, &entity, entity.roles))
            continue;
        count++;
        camber_value seen = camber_get(got, id);
        size_t size = camber_value_size(own);
        RIG_EXPECT(camber_value_size(seen) == size && memcmp(seen.at, own.at, size) == 0,
                   "an entity's vars differ");
    }
    RIG_EXPECT(camber_count(got) == count, "other entities have vars");
}

void rig_check_tables(const rig_client *client) {
    const decoder *end = &client->decoder;
    const camber_world *world = client->room->world;
    bool exact = client->options.kind != STREAM_DELTA;
    double slack = exact ? 0 : 0.01;
    RIG_EXPECT(end->snapshot.tick == camber_world_tick(world), "the tick differs");
    RIG_EXPECT(end->has_hash == exact && !end->desynced, "the hash is missing or was refused");
    RIG_EXPECT(!exact || end->hash == camber_world_hash(world), "the hash differs");
    rig_check_entities(client, TABLE_CARS, CAMBER_ROLE_CAR, slack);
    rig_check_entities(client, TABLE_PATCHES, CAMBER_ROLE_PATCH, slack);
    rig_check_entities(client, TABLE_OBSTACLES, CAMBER_ROLE_OBSTACLE, slack);
    rig_check_entities(client, TABLE_TRIGGERS, CAMBER_ROLE_TRIGGER, slack);
    rig_check_entities(client, TABLE_PROPS, CAMBER_ROLE_PROP, slack);
    rig_check_slabs(&end->snapshot, world, client->options.seat, slack);
    rig_check_race(&end->snapshot, world, slack);
    rig_check_vars(client);
}
